"""Adapt the ranker to a group's decisions, without ever making it worse."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from pipeline.properties import Property
from pipeline.ranking.features import Array
from pipeline.ranking.fitting import Labelled, fit, log_loss, reciprocal_rank
from pipeline.ranking.labelling import Example, label_all
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.scoring import Weights
from pipeline.ranking.survey import Table, survey
from pipeline.ranking.vocabulary import Vocabulary

__all__ = ["Adaptation", "Example", "adapt", "train"]

FOLDS = 4
FROM_GUESSES = 3.0
FROM_SHIPPED = 10.0
FRESH_TO_JUDGE = 20
CLEARLY_WORSE = 0.03

Surveys = Sequence[Mapping[Property, Table]]


class Adaptation(NamedTuple):
    """`held_back` tells the admin why the ranker is still the live one."""

    ranker: Ranker
    held_back: str | None = None


def train(
    examples: Sequence[Example], surveys: Surveys, papers: Mapping[Property, Mapping[str, int]], closed: bool = False
) -> Ranker:
    """A ranker that has seen these examples and nothing else, as the benchmark needs."""
    weights, cues = {}, {}
    for prop, counts in papers.items():
        labelled, cues[prop] = label_all(prop, examples, [tables[prop] for tables in surveys], counts, closed)
        weights[prop] = fit(prop, Weights.unfitted(prop), list(labelled.values()), FROM_GUESSES)
    return Ranker({**Ranker.unfitted().weights, **weights}, cues)


def adapt(live: Ranker, examples: Sequence[Example], vocabulary: Vocabulary, start: Ranker | None = None) -> Adaptation:
    """Always from `start`, the shipped weights, so that a bad stage leaves no trace in the next."""
    start = start or Ranker.shipped()
    surveys = [survey(example.document, vocabulary) for example in examples]
    weights, cues = {}, {}
    ranks: dict[int, list[tuple[float, float]]] = {}
    # The matrices are small, and threads only wait for each other.
    with threadpool_limits(1):
        for prop in Property:
            tables, papers = [tables[prop] for tables in surveys], vocabulary[prop].papers
            labelled, cues[prop] = label_all(prop, examples, tables, papers, closed=False)
            weights[prop], held_out = _adapted(prop, start.weights[prop], labelled)
            for index, paper in labelled.items():
                if examples[index].fresh and paper.right.any():
                    before = reciprocal_rank(live.weights[prop], paper)
                    ranks.setdefault(index, []).append((before, reciprocal_rank(held_out[index], paper)))
    if message := _objection(np.array([np.mean(pairs, axis=0) for pairs in ranks.values()])):
        return Adaptation(live, message)
    return Adaptation(Ranker(weights, cues))


def _adapted(prop: Property, start: Weights, papers: Mapping[int, Labelled]) -> tuple[Weights, dict[int, Weights]]:
    """The new weights, and for each paper those fitted without it. `start` stays unless cross-validation beats it."""
    order = list(papers)
    held_out: dict[int, Weights] = {}
    for fold in range(min(FOLDS, len(order))):
        hidden = set(order[fold::FOLDS])
        weights = fit(prop, start, [papers[index] for index in order if index not in hidden], FROM_SHIPPED)
        held_out |= dict.fromkeys(hidden, weights)

    def gain(measure: Callable[[Weights, Labelled], float]) -> float:
        return sum(measure(held_out[index], paper) - measure(start, paper) for index, paper in papers.items())

    if gain(log_loss) > 0 or gain(reciprocal_rank) < 0:
        return start, dict.fromkeys(papers, start)
    return fit(prop, start, list(papers.values()), FROM_SHIPPED), held_out


def _objection(ranks: Array) -> str | None:
    """`ranks` has a row for each newly finished paper: the live ranker's mean reciprocal rank, and the new one's."""
    if len(ranks) < FRESH_TO_JUDGE:
        return None
    losses = ranks[:, 0] - ranks[:, 1]
    if losses.mean() <= max(CLEARLY_WORSE, 2 * losses.std(ddof=1) / len(losses) ** 0.5):
        return None
    before, after = ranks.mean(axis=0)
    return (
        f"The new ranker was held back: on the {len(ranks)} newly finished papers its mean reciprocal rank is "
        f"{after:.2f} in cross-validation, against {before:.2f} for the live one. The new graph is in use."
    )

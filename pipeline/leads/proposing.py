"""The best leads for one compound or species, or for the whole collection."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from pipeline.graph.neighbours import Node
from pipeline.leads import importance
from pipeline.leads.knowledge import COMPOUND, SPECIES, Link, compound_node, species_node
from pipeline.leads.predicting import Path, Predictor, fingerprints
from pipeline.vectors import Vectors

MOST = 50
COMPOUNDS_TRIED, SPECIES_TRIED = 2000, 400


@dataclass(frozen=True)
class Lead:
    link: Link
    source: str
    value: str
    likelihood: float
    importance: float
    why: tuple[Path, ...]


# A lead before it is explained: its likelihood, its link, and its source's SMILES or species name.
Guess = tuple[float, Link, str]


def for_structure(predictor: Predictor, smiles: str) -> list[Lead]:
    scores = predictor.compound_activities(fingerprints([smiles]))[0]
    return _explained(
        predictor, list(_best(predictor, compound_node(smiles), smiles, predictor.activities, scores, MOST))
    )


def for_species(predictor: Predictor, species: str) -> list[Lead]:
    guesses = sorted(_of_species(predictor, species, MOST), reverse=True)
    # Neither kind may crowd the other out.
    kinds = [
        [guess for guess in guesses if (guess[1].target.kind == COMPOUND) == compounds] for compounds in (False, True)
    ]
    kept = [guess for ours, other in (kinds, kinds[::-1]) for guess in ours[: max(MOST // 2, MOST - len(other))]]
    return _explained(predictor, kept)


def for_collection(predictor: Predictor, each: int = 200) -> list[Lead]:
    """Up to so many of each kind, with at most three for one compound or species."""
    known = predictor.known
    guesses: list[Guess] = []
    # Each source is set against the whole collection, so the time grows with the data only if they are bounded.
    compounds = [node for node in known.newest(COMPOUND) if node in known.smiles][:COMPOUNDS_TRIED]
    scores = predictor.compound_activities(fingerprints([known.smiles[node] for node in compounds]))
    for node, row in zip(compounds, scores, strict=True):
        guesses += _best(predictor, node, known.smiles[node], predictor.activities, row, 3)
    for node in known.newest(SPECIES)[:SPECIES_TRIED]:
        guesses += _of_species(predictor, known.labels[node], 3)
    kinds = {(link.source.kind, link.target.kind) for _, link, _ in guesses}
    best = (nlargest(each, (g for g in guesses if (g[1].source.kind, g[1].target.kind) == kind)) for kind in kinds)
    return _explained(predictor, [guess for some in best for guess in some])


def _of_species(predictor: Predictor, species: str, count: int) -> Iterator[Guess]:
    node = species_node(species)
    yield from _best(predictor, node, species, predictor.activities, predictor.species_activities(species), count)
    yield from _best(predictor, node, species, predictor.compounds, predictor.species_compounds(species), count)


def _best(
    predictor: Predictor, source: Node, query: str, targets: list[Node], scores: Vectors, count: int
) -> Iterator[Guess]:
    """Never what a paper states, nor what one tested and did not find."""
    for column in np.argsort(-scores):
        link = Link(source, targets[column])
        if not (count and scores[column]):
            return
        if not predictor.known.is_settled(link):
            count -= 1
            yield float(scores[column]), link, query


def _explained(predictor: Predictor, guesses: list[Guess]) -> list[Lead]:
    """Importance is a rank among these leads."""
    known, guesses = predictor.known, sorted(guesses, reverse=True)
    weights = importance.importance(importance.components(known.network, [link for _, link, _ in guesses]))
    leads = []
    for (score, link, query), weight in zip(guesses, weights, strict=True):
        if link.source.kind == SPECIES:
            why = predictor.why_species(query, link.target)
        else:
            why = predictor.why_active(fingerprints([query])[0], link.target)
        source, value = known.labels.get(link.source, query), known.labels[link.target]
        leads.append(Lead(link, source, value, round(score, 4), round(float(weight), 3), tuple(why)))
    return leads

"""Train on the links up to a year, and see how well the later ones are foreseen, as Dyport does."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import networkx as nx
import numpy as np
from scipy.stats import rankdata

from pipeline.evaluation.charts import template
from pipeline.graph.neighbours import Node
from pipeline.leads import baselines, importance
from pipeline.leads.knowledge import ACTIVITY, COMPOUND, SPECIES, Knowledge, Link, Report, taxa
from pipeline.leads.predicting import Predictor, fingerprints

NEGATIVES = 10
RESAMPLES = 500
KINDS = {
    (COMPOUND, ACTIVITY): "compound-activity",
    (SPECIES, ACTIVITY): "species-activity",
    (SPECIES, COMPOUND): "species-compound",
}
METHODS = ("natuke", "popularity", "node2vec", "distmult")


@dataclass(frozen=True)
class Figure:
    """ROC AUC, its 95% bootstrap interval over sources, and the AUC of the low, medium and high third by importance."""

    auc: float
    interval: tuple[float, float]
    thirds: tuple[float, ...]


@dataclass(frozen=True)
class Evaluation:
    year: int
    undated: int
    positives: dict[str, int]
    figures: dict[str, dict[str, Figure]]
    table: list[list[object]]

    def html(self) -> str:
        return template("leads.html").render(evaluation=self)

    def text(self) -> str:
        lines = [
            f"Trained up to {self.year}; {self.undated} papers have no year. AUC, 95% interval, thirds by importance:"
        ]
        for kind, figures in self.figures.items():
            lines.append(f"{kind}: {self.positives[kind]} later links")
            row = "  {:11}{:.3f}  {:.2f} to {:.2f}   {:.2f} {:.2f} {:.2f}"
            lines += [
                row.format(name, figure.auc, *figure.interval, *figure.thirds) for name, figure in figures.items()
            ]
        return "\n".join(lines)


def evaluate(
    reports: Sequence[Report],
    year: int,
    extra: Mapping[str, Mapping[str, float]] | None = None,
    methods: Sequence[str] = METHODS,
) -> Evaluation:
    """`extra` adds components of importance, such as citations: by name, a number for each paper."""
    dated = [report for report in reports if report.year]
    past, ever = Knowledge(r for r in dated if (r.year or 0) <= year), Knowledge(dated)
    # Compounds and species may be new. An activity that nobody had tested by then could not have been proposed.
    later = sorted(
        link
        for link in set(ever.papers) - set(past.papers)
        if link.target.kind != ACTIVITY or link.target in past.labels
    )
    if not (past.papers and later):
        raise ValueError(f"This needs records from papers up to {year}, and new links from papers after it.")
    parts = importance.components(past.network, later) | {"mentions": [len(ever.papers[link]) for link in later]}
    for name, by_paper in (extra or {}).items():
        parts[name] = [sum(by_paper.get(paper, 0) for paper in ever.papers[link]) for link in later]
    weights = dict(zip(later, importance.importance(parts), strict=True))

    network = _with_attributes(past, ever)
    scorers = {name: _natuke(past, ever) if name == "natuke" else getattr(baselines, name)(network) for name in methods}
    figures, positives = {}, {}
    for kinds, title in KINDS.items():
        if cases := dict(_cases([link for link in later if (link.source.kind, link.target.kind) == kinds], past, ever)):
            positives[title] = len(cases)
            figures[title] = {name: _figure(cases, scorer, weights) for name, scorer in scorers.items()}
    table: list[list[object]] = [["source", "target", "source_st", "target_st", "origin_db", *parts, "IMP_manh"]]
    for number, (source, target) in enumerate(later):
        numbers = [values[number] for values in parts.values()] + [weights[later[number]]]
        table.append(
            [
                ever.labels[source],
                ever.labels[target],
                str(source.kind),
                str(target.kind),
                "natuke",
                *map(float, numbers),
            ]
        )
    return Evaluation(year, len({report.paper for report in reports if not report.year}), positives, figures, table)


def _cases(links: list[Link], past: Knowledge, ever: Knowledge) -> Iterator[tuple[Link, list[Link]]]:
    """A negative keeps the source. A species' negative compounds are later ones too, or newness would tell."""
    rng = random.Random(0)
    pools = {ACTIVITY: past.nodes(ACTIVITY), COMPOUND: sorted({link.target for link in links})}
    for link in links:
        pool = pools[ACTIVITY if link.target.kind == ACTIVITY else COMPOUND]
        if wrong := [other for target in pool if (other := Link(link.source, target)) not in ever.papers]:
            yield link, rng.sample(wrong, min(NEGATIVES, len(wrong)))


def _with_attributes(past: Knowledge, ever: Knowledge) -> nx.Graph:
    """The baselines' graph. A later compound has its class and a later species its genus, so that they have vectors."""
    network = past.network.copy()
    network.add_nodes_from(ever.labels)
    network.add_edges_from(
        (node, Node("class", name)) for node, names in ever.classes.items() for name in sorted(names)
    )
    for node in ever.nodes(SPECIES):
        network.add_edges_from((node, Node("taxon", name)) for name in taxa(ever.labels[node])[1:3] if name)
    return network


def _natuke(past: Knowledge, ever: Knowledge) -> Callable[[Link], float]:
    predictor, compounds = Predictor(past), ever.nodes(COMPOUND)
    prints = fingerprints([ever.smiles.get(node, "") for node in compounds])
    rows = {node: row for row, node in enumerate(compounds)}

    @cache
    def scores(source: Node, kind: str) -> dict[Node, float]:
        if kind == COMPOUND:
            return dict(zip(compounds, predictor.species_compounds(ever.labels[source], prints), strict=True))
        if source.kind == SPECIES:
            return dict(zip(predictor.activities, predictor.species_activities(ever.labels[source]), strict=True))
        return dict(zip(predictor.activities, predictor.compound_activities(prints[[rows[source]]])[0], strict=True))

    return lambda link: scores(link.source, link.target.kind)[link.target]


def _figure(cases: Mapping[Link, list[Link]], score: Callable[[Link], float], weights: Mapping[Link, float]) -> Figure:
    scored = {link: (score(link), [score(other) for other in wrong]) for link, wrong in cases.items()}

    def auc(links: Sequence[Link]) -> float:
        ranks = rankdata([scored[link][0] for link in links] + [value for link in links for value in scored[link][1]])
        count = len(links)
        return (
            float((ranks[:count].sum() - count * (count + 1) / 2) / (count * (len(ranks) - count)))
            if count
            else float("nan")
        )

    by_source, rng = defaultdict(list), random.Random(0)
    for link in cases:
        by_source[link.source].append(link)
    groups = list(by_source.values())
    resampled = [
        auc([link for group in rng.choices(groups, k=len(groups)) for link in group]) for _ in range(RESAMPLES)
    ]
    order = sorted(cases, key=lambda link: weights[link])
    thirds = tuple(auc(order[part * len(order) // 3 : (part + 1) * len(order) // 3]) for part in range(3))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Figure(auc(order), (float(low), float(high)), thirds)

"""Neighbourhoods to train a ranker on: each from a graph that lacked that paper's own curated edges."""

from collections.abc import Collection, Sequence

from pipeline.graph.building import GraphPaper, build
from pipeline.graph.embedding import tie_order
from pipeline.graph.ephen import ephen
from pipeline.graph.neighbours import Neighbourhood, neighbourhood


def held_out_neighbourhoods(
    papers: Sequence[GraphPaper], keys: Collection[str], folds: int = 5
) -> dict[str, Neighbourhood]:
    """The neighbourhood of each paper in `keys`, as if it had been new."""
    order = sorted(keys, key=tie_order)
    found: dict[str, Neighbourhood] = {}
    for fold in range(min(folds, len(order))):
        hidden = set(order[fold::folds])
        embedding = ephen(build([paper.uncurated() if paper.key in hidden else paper for paper in papers]))
        found |= {p.key: neighbourhood(embedding, embedding[p.node]) for p in papers if p.key in hidden}
    return found

"""EPHEN: spread the papers' text vectors over the graph, each paper pulled back to its own."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from pipeline.graph.building import Graph
from pipeline.graph.embedding import Embedding
from pipeline.graph.neighbours import Node
from pipeline.vectors import Vectors

PULL = 0.85
FIRST_ROUNDS = 30
LATER_ROUNDS = 20
SETTLED = 1e-6


def ephen(graph: Graph, previous: Mapping[Node, Vectors] | None = None, seed: int = 0) -> Embedding:
    """A node's new vector is the mean of its neighbours', weighted by 1/sqrt(their degree).

    Every edge has a paper at one end, so two of the published rounds are one trip out from the papers and back.
    """
    count, text = len(graph.papers), graph.texts
    weights = _weights(graph.adjacency)
    to_papers, to_others = weights[:count, count:], weights[count:, :count]
    # A paper without text has nothing to be pulled to, and is treated like any other node.
    pull = np.float32(PULL) * text.any(axis=1, keepdims=True)

    papers = text
    if previous and count:
        papers = np.array([previous.get(paper.node, start) for paper, start in zip(graph.papers, text, strict=True)])
    for _ in range((LATER_ROUNDS if previous else FIRST_ROUNDS) // 2):
        before, papers = papers, pull * text + (1 - pull) * (to_papers @ (to_others @ papers))
        if np.abs(papers - before).max(initial=0) <= SETTLED * np.abs(papers).max(initial=0):
            break
    return Embedding(graph, np.concatenate([papers, to_others @ papers]), seed)


def fold_in(text: Vectors, neighbours: Vectors, degrees: Sequence[int]) -> Vectors:
    """The vector of a paper that the graph lacks, from its text and its topics' vectors and degrees."""
    if not len(degrees):
        return text
    weights = 1 / np.sqrt(np.array(degrees, np.float32) + 1)
    vector: Vectors = PULL * text + (1 - PULL) * (weights @ neighbours) / weights.sum()
    return vector


def _weights(adjacency: sparse.csr_array) -> sparse.csr_array:
    degrees = np.diff(adjacency.indptr)
    weights = adjacency.copy()
    weights.data = (1 / np.sqrt(degrees[adjacency.indices])).astype(np.float32)
    weights.data /= np.repeat(weights.sum(axis=1), degrees)
    return weights

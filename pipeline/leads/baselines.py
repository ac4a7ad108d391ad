"""Popularity, Node2Vec and DistMult, as scorers of links."""

from collections.abc import Callable

import networkx as nx
import numpy as np
from scipy.special import expit

from pipeline.graph.walks import skip_gram, walk
from pipeline.leads.knowledge import COMPOUND, SPECIES, Link
from pipeline.vectors import unit

Scorer = Callable[[Link], float]
DIMENSIONS = 64


def popularity(network: nx.Graph) -> Scorer:
    """How many sources of this kind the target already has."""
    return lambda link: sum(node.kind == link.source.kind for node in network[link.target])


def node2vec(network: nx.Graph) -> Scorer:
    rows, rng = {node: row for row, node in enumerate(network)}, np.random.default_rng(0)
    walks = walk(nx.to_scipy_sparse_array(network), rng.permutation(np.tile(np.arange(len(rows)), 20)), 10, rng, p=0.5)
    vectors = unit(skip_gram(walks, len(rows), window=5, epochs=3, seed=0, dimensions=DIMENSIONS))
    return lambda link: float(vectors[rows[link.source]] @ vectors[rows[link.target]])


def distmult(network: nx.Graph, epochs: int = 150, rate: float = 0.1) -> Scorer:
    """A relation for each pair of node kinds; logistic loss against targets of the same kind, by Adagrad."""
    rows, rng = {node: row for row, node in enumerate(network)}, np.random.default_rng(0)
    kinds = sorted({node.kind for node in network})
    kind = np.array([kinds.index(node.kind) for node in network])
    directed = (sorted(edge, key=lambda node: (node.kind != SPECIES, node.kind != COMPOUND)) for edge in network.edges)
    heads, tails = np.array([(rows[head], rows[tail]) for head, tail in directed]).T
    by_kind, sizes = np.argsort(kind, kind="stable"), np.bincount(kind)
    vectors = np.concatenate([rng.normal(0.05, 0.1, (len(rows), DIMENSIONS)), np.ones((len(kinds) ** 2, DIMENSIONS))])
    squares = np.full_like(vectors, 1e-8)

    def relation(head: np.ndarray | int, tail: np.ndarray | int) -> np.ndarray:
        return len(rows) + np.minimum(kind[head], kind[tail]) * len(kinds) + np.maximum(kind[head], kind[tail])  # type: ignore[no-any-return]

    for _ in range(epochs):
        wrong = by_kind[(np.cumsum(sizes) - sizes)[kind[tails]] + rng.integers(sizes[kind[tails]])]
        gradient = 0.01 * vectors
        for ends, truth in ((tails, 1), (wrong, 0)):
            triple = (heads, relation(heads, ends), ends)
            h, r, t = (vectors[part] for part in triple)
            error = (expit((h * r * t).sum(axis=1)) - truth)[:, None]
            for part, slope in zip(triple, (r * t, h * t, h * r), strict=True):
                np.add.at(gradient, part, error * slope)
        squares += gradient**2
        vectors -= rate * gradient / np.sqrt(squares)

    def score(link: Link) -> float:
        head, tail = rows[link.source], rows[link.target]
        return float((vectors[head] * vectors[relation(head, tail)] * vectors[tail]).sum())

    return score

"""How much new links matter to a graph, by Dyport's components."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.stats import rankdata

from pipeline.graph.neighbours import Node
from pipeline.leads.knowledge import Link

BETWEENNESS_SOURCES = 100
Components = dict[str, Sequence[float]]


def components(network: nx.Graph, links: Sequence[Link]) -> Components:
    """Those that the graph alone gives. A caller adds others, such as mentions and citations, under their own names."""
    if not links:
        return {}
    rows, known = _matrix(network)
    fresh = dict.fromkeys(node for link in links for node in link if node not in rows)
    rows = rows | {node: row for row, node in enumerate(fresh, len(rows))}
    sources, targets = (np.array([rows[link[end]] for link in links]) for end in (0, 1))
    new = sparse.csr_array((np.ones(len(links)), (sources, targets)), shape=(len(rows), len(rows)))
    new += new.T
    known = known.copy()
    known.resize(new.shape)
    after = known.maximum(new)
    before = after - new
    change = np.abs(_centrality(after) - _centrality(before))
    return {
        "ig": _attribution(after, new, sources, targets),
        "eigenvector": (change[sources] + change[targets]).tolist(),
        "betweenness": _betweenness(after, sources, targets),
        "jaccard": [-similarity for similarity in _second_order_jaccard(before, sources, targets)],
    }


def importance(parts: Mapping[str, Sequence[float]]) -> list[float]:
    """The mean of the percentile ranks."""
    return list(np.mean([rankdata(values) / len(values) for values in parts.values()], axis=0)) if parts else []


@lru_cache(maxsize=1)
def _matrix(network: nx.Graph) -> tuple[dict[Node, int], sparse.csr_array]:
    """Kept for the next question, as making it takes longer than all the components."""
    rows = {node: row for row, node in enumerate(network)}
    return rows, nx.to_scipy_sparse_array(network, dtype=float) if rows else sparse.csr_array((0, 0))


def _betweenness(adjacency: sparse.csr_array, sources: np.ndarray, targets: np.ndarray) -> list[float]:
    """Brandes' count of the shortest paths over each edge, from a sample of nodes at once. networkx takes minutes."""
    starts = np.random.default_rng(0).permutation(adjacency.shape[0])[:BETWEENNESS_SOURCES]
    paths = np.zeros((adjacency.shape[0], len(starts)))
    paths[starts, np.arange(len(starts))] = 1
    depth, level = np.where(paths, 0, -2), 0
    while (onward := (adjacency @ (paths * (depth == level))) * (depth < 0)).any():
        level += 1
        paths, depth = paths + onward, np.where(onward, level, depth)
    load = np.zeros_like(paths)
    for step in range(level, 0, -1):
        carried = (depth == step) * (1 + load) / np.maximum(paths, 1)
        load += (depth == step - 1) * paths * (adjacency @ carried)
    flows = (
        (depth[far] == depth[near] + 1) * paths[near] * (1 + load[far]) / np.maximum(paths[far], 1)
        for near, far in ((sources, targets), (targets, sources))
    )
    return list(np.sum(list(flows), axis=(0, 2)) / len(starts) / max(1, len(paths) - 1))


def _centrality(adjacency: sparse.csr_array) -> np.ndarray:
    vector = np.ones(adjacency.shape[0])
    for _ in range(100):
        vector += adjacency @ vector
        vector /= np.linalg.norm(vector)
    return vector


def _attribution(
    adjacency: sparse.csr_array, new: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> list[float]:
    """Integrated gradients, from the empty graph, of a predictor that scores the new links by their paths of two steps.

    It is quadratic in the edge weights, so the integral is exactly half the gradient at the end.
    """
    scale = 1 / np.sqrt(np.maximum(adjacency.sum(axis=1), 1))
    weights = sparse.csr_array(adjacency.multiply(scale).multiply(scale[:, None]))
    gradient = sum(a[sources].multiply(b[targets]).sum(axis=1) for a, b in ((new, weights), (weights, new)))
    return list(scale[sources] * scale[targets] * gradient)


def _second_order_jaccard(adjacency: sparse.csr_array, sources: np.ndarray, targets: np.ndarray) -> list[float]:
    ours, theirs = ((adjacency[ends] @ adjacency + adjacency[ends] > 0).astype(float) for ends in (sources, targets))
    both = ours.multiply(theirs).sum(axis=1)
    return list(both / np.maximum(ours.sum(axis=1) + theirs.sum(axis=1) - both, 1))

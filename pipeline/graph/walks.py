"""DeepWalk, Node2Vec and Metapath2Vec: random walks, all advanced at once, read by gensim's skip-gram."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipeline.graph.building import Graph
from pipeline.graph.embedding import Embedding
from pipeline.graph.neighbours import PAPER, Node
from pipeline.vectors import Vectors

DIMENSIONS = 512
WALKS_PER_NODE = 80

Rows = NDArray[np.int64]


def walk(adjacency: sparse.csr_array, starts: Rows, length: int, rng: np.random.Generator, p: float = 1) -> Rows:
    """A row for each start that has a neighbour. A step back is 1/p times as likely as any other (p <= 1, q = 1)."""
    degrees = np.diff(adjacency.indptr)
    steps = [starts[degrees[starts] > 0]]
    while len(steps) < length:
        here = steps[-1]
        onward = adjacency.indices[adjacency.indptr[here] + rng.integers(degrees[here])]
        if len(steps) > 1:
            extra = 1 / p - 1
            onward = np.where(rng.random(len(here)) < extra / (degrees[here] + extra), steps[-2], onward)
        steps.append(onward)
    return np.stack(steps, axis=1)


def skip_gram(walks: Rows, nodes: int, window: int, epochs: int, seed: int, dimensions: int = DIMENSIONS) -> Vectors:
    """A vector for each node, zero if no walk met it. One thread, as gensim's results vary between runs with more."""
    from gensim.models import Word2Vec

    vectors = np.zeros((nodes, dimensions), np.float32)
    if walks.size:
        learned = Word2Vec(
            walks.tolist(),
            vector_size=dimensions,
            window=window,
            epochs=epochs,
            sg=1,
            min_count=1,
            workers=1,
            seed=seed,
        ).wv
        vectors[learned.index_to_key] = learned.vectors
    return vectors


def deepwalk(graph: Graph, previous: Mapping[Node, Vectors] | None = None, seed: int = 0, p: float = 1) -> Embedding:
    rng, nodes = np.random.default_rng(seed), len(graph.nodes)
    walks = walk(graph.adjacency, rng.permutation(np.tile(np.arange(nodes), WALKS_PER_NODE)), 10, rng, p)
    return Embedding(graph, skip_gram(walks, nodes, window=5, epochs=3, seed=seed), seed)


def node2vec(graph: Graph, previous: Mapping[Node, Vectors] | None = None, seed: int = 0) -> Embedding:
    return deepwalk(graph, previous, seed, p=0.5)


def metapath_walks(graph: Graph, rng: np.random.Generator, length: int = 100) -> Rows:
    """From each paper, one walk paper-X-paper-X... for each kind of node X."""
    kinds = np.array([node.kind for node in graph.nodes])
    walks = [np.zeros((0, length), np.int64)]
    for kind in sorted(set(kinds) - {PAPER}):
        keep = sparse.diags_array(np.isin(kinds, [PAPER, kind]).astype(np.float32))
        edges = sparse.csr_array(keep @ graph.adjacency @ keep)
        edges.eliminate_zeros()
        walks.append(walk(edges, np.arange(len(graph.papers)), length, rng))
    return rng.permutation(np.concatenate(walks))


def metapath2vec(graph: Graph, previous: Mapping[Node, Vectors] | None = None, seed: int = 0) -> Embedding:
    walks = metapath_walks(graph, np.random.default_rng(seed))
    return Embedding(graph, skip_gram(walks, len(graph.nodes), window=10, epochs=1, seed=seed), seed)

"""What every way of embedding the graph gives, and the exact nearest neighbours in it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Protocol

import numpy as np

from pipeline.graph.building import Graph
from pipeline.graph.neighbours import PAPER, Near, Node
from pipeline.vectors import Vectors, unit


@cache
def tie_order(key: str, seed: int = 0) -> bytes:
    """Ties fall by this hash, which knows nothing of the labels."""
    return hashlib.blake2b(f"{seed} {key}".encode(), digest_size=8).digest()


@dataclass(frozen=True)
class Embedding:
    """A vector for each node of the graph. It is the NumPy form of a NodeIndex."""

    graph: Graph
    vectors: Vectors
    seed: int = 0

    def __getitem__(self, node: Node) -> Vectors:
        vector: Vectors = self.vectors[self.graph.rows[node]]
        return vector

    def nearest(self, kind: str, vector: Vectors, count: int) -> list[Near]:
        keys, similarities = self._similarities(kind, vector[None])
        return [Near(keys[i], float(similarities[0, i])) for i in np.argsort(-similarities[0], kind="stable")[:count]]

    def rank(self, kind: str, papers: Sequence[Node], count: int) -> list[list[str]]:
        """The nearest keys for many papers of the graph at once."""
        keys, similarities = self._similarities(kind, self.vectors[[self.graph.rows[paper] for paper in papers]])
        ranked: list[list[str]] = np.array(keys, object)[np.argsort(-similarities, kind="stable")[:, :count]].tolist()
        return ranked

    def values_of(self, papers: Sequence[str]) -> Mapping[str, Collection[Node]]:
        return {key: self.graph.papers[self.graph.rows[Node(PAPER, key)]].values for key in papers}

    def _similarities(self, kind: str, queries: Vectors) -> tuple[list[str], Vectors]:
        if kind not in self._tables:
            keys = sorted(self._keys[kind], key=lambda key: tie_order(key, self.seed))
            self._tables[kind] = keys, unit(self.vectors[[self.graph.rows[Node(kind, key)] for key in keys]])
        keys, table = self._tables[kind]
        # Rounded, so that values with the same neighbours tie whatever the order of the arithmetic.
        return keys, (unit(queries) @ table.T).round(6)

    @cached_property
    def _tables(self) -> dict[str, tuple[list[str], Vectors]]:
        return {}

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        keys = defaultdict(list, {PAPER: [paper.key for paper in self.graph.papers if paper.values]})
        for kind, key in self.graph.nodes[len(self.graph.papers) :]:
            keys[kind].append(key)
        return keys


class Embedder(Protocol):
    def __call__(self, graph: Graph, previous: Mapping[Node, Vectors] | None, seed: int) -> Embedding:
        """`previous` holds the vectors of the stage before, for methods that can start from them."""

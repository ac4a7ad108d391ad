"""The undirected graph that joins each paper to its topics and its curated values."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx
import numpy as np
from scipy import sparse

from pipeline.graph.neighbours import PAPER, TOPIC, Node
from pipeline.topics.fitting import drop_common
from pipeline.topics.model import Topics
from pipeline.vectors import DIMENSIONS, Vectors


@dataclass(frozen=True)
class GraphPaper:
    """`text` is the sum of the paper's passage vectors, or None for a paper known only from an import."""

    key: str
    text: Vectors | None
    topics: frozenset[int] = frozenset()
    values: frozenset[Node] = frozenset()

    @property
    def node(self) -> Node:
        return Node(PAPER, self.key)

    @cached_property
    def topic_nodes(self) -> list[Node]:
        return [Node(TOPIC, str(topic)) for topic in sorted(self.topics)]

    def uncurated(self) -> "GraphPaper":
        return replace(self, values=frozenset())


@dataclass(frozen=True)
class Graph:
    """Row `i` of each matrix is `nodes[i]`; the papers come first."""

    papers: Sequence[GraphPaper]
    network: nx.Graph

    @cached_property
    def nodes(self) -> list[Node]:
        return list(self.network)

    @cached_property
    def rows(self) -> dict[Node, int]:
        return {node: row for row, node in enumerate(self.nodes)}

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        # Several times quicker than networkx's own conversion, which looks up a weight for every edge.
        rows, neighbours = self.rows, [ends for _, ends in self.network.adjacency()]
        columns = np.array([rows[end] for ends in neighbours for end in ends], np.int32)
        starts = np.cumsum([0, *map(len, neighbours)], dtype=np.int32)
        return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), len(rows)))

    @cached_property
    def texts(self) -> Vectors:
        """A row for each paper, zero where there is no text."""
        blank = np.zeros(DIMENSIONS, np.float32)
        return np.array([blank if p.text is None else p.text for p in self.papers], np.float32).reshape(-1, DIMENSIONS)


def join_topics(
    passages: Iterable[tuple[str, Vectors]], values: Mapping[str, Collection[Node]], topics: Topics
) -> tuple[list[GraphPaper], Topics, dict[str, frozenset[int]]]:
    """Every paper that has passages or values; the topics, less the too common; and each paper's closest of all."""
    texts, closest = {}, {}
    for key, vectors in passages:
        texts[key], closest[key] = vectors.sum(axis=0), topics.closest(vectors)
    topics = drop_common(topics, list(closest.values()))
    papers = [
        GraphPaper(key, texts.get(key), closest.get(key, frozenset()) - topics.dropped, frozenset(values.get(key, ())))
        for key in sorted({*texts, *values})
    ]
    return papers, topics, closest


def build(papers: Sequence[GraphPaper], candidates: Iterable[Node] = ()) -> Graph:
    """Candidates are nodes even when no paper has them."""
    network = nx.Graph()
    network.add_nodes_from(paper.node for paper in papers)
    network.add_nodes_from(candidates)
    for paper in papers:
        node = paper.node
        network.add_edges_from((node, end) for end in [*paper.topic_nodes, *sorted(paper.values)])
    return Graph(papers, network)

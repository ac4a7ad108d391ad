"""What the graph says about one paper, and the one interface through which it is asked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from pipeline.properties import Property
from pipeline.vectors import Vectors

PAPER = "paper"
TOPIC = "topic"


class Node(NamedTuple):
    """`kind` is PAPER, TOPIC, a Property, or the name of a descriptor; `key` of a value is the value itself."""

    kind: str
    key: str


class Near(NamedTuple):
    key: str
    similarity: float


class NodeIndex(Protocol):
    def nearest(self, kind: str, vector: Vectors, count: int) -> list[Near]:
        """Nodes of one kind by falling cosine similarity. Papers are those with curated values."""

    def values_of(self, papers: Sequence[str]) -> Mapping[str, Collection[Node]]:
        """The curated values that these papers were trained with."""


@dataclass(frozen=True)
class SimilarPaper:
    key: str
    similarity: float
    values: frozenset[Node]


@dataclass(frozen=True)
class Neighbourhood:
    """The nearest values of each property and the nearest curated papers, best first. Empty before any training."""

    values: Mapping[Property, Sequence[Near]] = field(default_factory=dict)
    papers: Sequence[SimilarPaper] = ()


def neighbourhood(index: NodeIndex, vector: Vectors, values: int = 50, papers: int = 10) -> Neighbourhood:
    similar = index.nearest(PAPER, vector, papers)
    curated = index.values_of([paper.key for paper in similar])
    return Neighbourhood(
        {prop: index.nearest(prop, vector, values) for prop in Property},
        [SimilarPaper(key, similarity, frozenset(curated[key])) for key, similarity in similar],
    )

"""From a document to its suggestions: the one path that the app, the command line and notebooks take."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from pipeline.graph.ephen import fold_in
from pipeline.graph.neighbours import Neighbourhood, NodeIndex, neighbourhood
from pipeline.mentions.facts import facts
from pipeline.properties import Property
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.suggestions import Suggestion, Suggestions
from pipeline.ranking.vocabulary import Vocabulary
from pipeline.reading.document import Document
from pipeline.topics import encoder
from pipeline.topics.model import Topics
from pipeline.topics.passages import cut
from pipeline.vectors import Vectors


class StageIndex(NodeIndex, Protocol):
    def topic_nodes(self, topics: frozenset[int]) -> tuple[Vectors, Sequence[int]]:
        """The vectors and degrees of those topics that are in the graph."""


@dataclass(frozen=True)
class Model:
    """`Model()` is a new install: the starting weights, and no graph."""

    ranker: Ranker = field(default_factory=Ranker.shipped)
    vocabulary: Vocabulary = field(default_factory=lambda: Vocabulary(()))
    topics: Topics = field(default_factory=Topics.none)
    index: StageIndex | None = None

    def suggest(self, document: Document, passages: Vectors | None = None) -> Suggestions:
        """`passages` are the vectors of the document's passages, if the caller has them already."""
        near = Neighbourhood()
        if self.index:
            passages = encoder.encode([passage.text for passage in cut(document)]) if passages is None else passages
            vector = fold_in(passages.sum(axis=0), *self.index.topic_nodes(self.topics.assign(passages)))
            near = neighbourhood(self.index, vector)
        return self.ranker.suggest(document, self.vocabulary, near)


def as_json(file: str, document: Document, suggestions: Suggestions) -> dict[str, Any]:
    return {
        "file": file,
        "doi": document.doi,
        "title": document.title,
        "year": document.year,
        "suggestions": {
            prop: [_described(prop, s) for s in suggestions.by_property.get(prop, ())] for prop in Property
        },
        "links": [asdict(link) for link in suggestions.links],
        "activity_links": [asdict(link) for link in suggestions.activity_links],
    }


def _described(prop: Property, suggestion: Suggestion) -> dict[str, Any]:
    known = asdict(facts(prop, suggestion.value))
    return asdict(suggestion) | {name: value for name, value in known.items() if value is not None}

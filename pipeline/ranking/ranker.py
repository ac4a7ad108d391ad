"""From a document, a vocabulary and the graph's neighbourhood to ranked suggestions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from pipeline.graph.embedding import tie_order
from pipeline.graph.neighbours import Neighbourhood
from pipeline.properties import Property
from pipeline.ranking.candidates import Candidates, gather
from pipeline.ranking.cues import Cues
from pipeline.ranking.explaining import Explainer
from pipeline.ranking.links import Scored, activity_links, source_links
from pipeline.ranking.scoring import Weights
from pipeline.ranking.suggestions import Suggestions
from pipeline.ranking.survey import Table, survey
from pipeline.ranking.vocabulary import Vocabulary
from pipeline.reading.document import Document

FORMAT = 1
MOST_SUGGESTIONS = 50
SHIPPED = Path(__file__).with_name("weights.json")


class _Header(msgspec.Struct):
    format: int


class _Stored(_Header):
    weights: dict[Property, dict[str, float]]
    cues: dict[Property, Cues]


@dataclass(frozen=True, eq=False)
class Ranker:
    weights: Mapping[Property, Weights]
    cues: Mapping[Property, Cues] = field(default_factory=dict)

    @classmethod
    def unfitted(cls) -> "Ranker":
        """The round guesses of features.toml, where the benchmark starts."""
        return cls({prop: Weights.unfitted(prop) for prop in Property})

    @staticmethod
    @cache
    def shipped() -> "Ranker":
        return Ranker.load(SHIPPED.read_bytes())

    def dump(self) -> bytes:
        weights = {prop: self.weights[prop].by_name(prop) for prop in Property}
        return msgspec.json.format(msgspec.json.encode({"format": FORMAT, "weights": weights, "cues": self.cues}))

    @classmethod
    def load(cls, data: bytes) -> "Ranker":
        """Raises ValueError for anything but a ranker of this format."""
        try:
            if (found := msgspec.json.decode(data, type=_Header).format) != FORMAT:
                raise ValueError(f"This ranker has format {found}; this release reads format {FORMAT}.")
            stored = msgspec.json.decode(data, type=_Stored)
        except msgspec.MsgspecError as error:
            raise ValueError(f"This is not a ranker's file: {error}.") from error
        return cls({prop: Weights.named(prop, stored.weights.get(prop, {})) for prop in Property}, stored.cues)

    def suggest(self, document: Document, vocabulary: Vocabulary, neighbourhood: Neighbourhood) -> Suggestions:
        return self.suggest_from(survey(document, vocabulary), vocabulary, neighbourhood)

    def suggest_from(
        self, tables: Mapping[Property, Table], vocabulary: Vocabulary, neighbourhood: Neighbourhood
    ) -> Suggestions:
        """For a paper that has been surveyed already."""
        by_property, scored = {}, {}
        for prop, table in tables.items():
            candidates, order = self.rank(table, vocabulary[prop].papers, neighbourhood)
            explainer = Explainer(candidates, self.weights[prop])
            by_property[prop] = tuple(explainer.suggestion(*item) for item in order[:MOST_SUGGESTIONS])
            scored[prop] = [Scored(candidates.findings[row], chance) for row, chance in order[:MOST_SUGGESTIONS]]
        text, names = tables[Property.NAME].mentions.text, scored[Property.NAME]
        return Suggestions(
            by_property,
            source_links(text, names, scored[Property.SPECIES]),
            activity_links(text, names, scored[Property.BIOACTIVITY]),
        )

    def rank(
        self, table: Table, papers: Mapping[str, int], neighbourhood: Neighbourhood
    ) -> tuple[Candidates, list[tuple[int, float]]]:
        """The candidates, and each one's row and probability, best first."""
        candidates = gather(table, papers, neighbourhood, self.cues.get(table.prop, Cues()))
        chances = self.weights[table.prop].probabilities(candidates.rows).tolist()
        scores = np.round(candidates.rows @ self.weights[table.prop].values, 9).tolist()
        order = sorted(range(len(chances)), key=lambda row: (-scores[row], tie_order(candidates.findings[row].value)))
        return candidates, [(row, chances[row]) for row in order]

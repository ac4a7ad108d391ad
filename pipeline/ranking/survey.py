"""All that a paper's own text says of each candidate value."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.mentions.activities import find_activities, find_types
from pipeline.mentions.compounds import find_compounds
from pipeline.mentions.finding import Finding
from pipeline.mentions.places import find_places
from pipeline.mentions.species import find_species
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import wordlist
from pipeline.properties import Property
from pipeline.ranking.cues import context_words
from pipeline.ranking.features import Array, Mentions, features
from pipeline.ranking.matching import match
from pipeline.ranking.scoring import Weights
from pipeline.ranking.vocabulary import Vocabulary
from pipeline.reading.document import Document

FINDERS: Mapping[Property, Callable[[Text], list[Finding]]] = {
    Property.NAME: find_compounds,
    Property.BIOACTIVITY: find_activities,
    Property.SPECIES: find_species,
    Property.SITE: find_places,
    Property.TYPE: find_types,
}


@dataclass(frozen=True)
class Table:
    """Row `i` has the features of finding `i`. `areas` has, by column, the weight of each state or country."""

    prop: Property
    mentions: Mentions
    rows: Array
    areas: Mapping[int, Mapping[str, float]]
    words: frozenset[str]

    @property
    def findings(self) -> Sequence[Finding]:
        return self.mentions.findings


def find(text: Text) -> dict[Property, list[Finding]]:
    found = {prop: finder(text) for prop, finder in FINDERS.items()}
    sources = _source_groups(text, found[Property.SPECIES])
    types = wordlist(Property.TYPE)["values"]
    found[Property.TYPE] = [
        replace(finding, traits={**finding.traits, "source": sources.get(types[finding.value].get("group"), 0.0)})
        for finding in found[Property.TYPE]
    ]
    return found


def survey(document: Document, vocabulary: Vocabulary, closed: bool = False) -> dict[Property, Table]:
    """With `closed`, as in the benchmark, the candidates are the vocabulary's terms and no others."""
    text = Text(document)
    tables = {}
    for prop, findings in find(text).items():
        mentions = Mentions(text, match(text, findings, vocabulary[prop], closed))
        areas = _areas(Mentions(text, findings)) if prop == Property.SITE else {}
        tables[prop] = Table(prop, mentions, _rows(prop, mentions), areas, context_words(prop, text))
    return tables


def area_of(site: str) -> str:
    return site.partition(",")[0].rpartition("/")[2]


def _rows(prop: Property, mentions: Mentions) -> Array:
    return np.column_stack([mentions.column(feature) for feature in features(prop)])


def _source_groups(text: Text, species: Sequence[Finding]) -> dict[str, float]:
    """How likely the source is a plant, a microbe... By the unfitted weights, so that type is fitted on its own."""
    chances = Weights.unfitted(Property.SPECIES).probabilities(_rows(Property.SPECIES, Mentions(text, species)))
    total = max(float(chances.sum()), 0.2)
    return {
        group: sum(chance for chance, finding in zip(chances, species, strict=True) if group in finding.traits) / total
        for group in wordlist("species")["groups"]
    }


def _areas(places: Mentions) -> dict[int, dict[str, float]]:
    areas = {}
    for column, feature in enumerate(features(Property.SITE)):
        if feature.measure == "area":
            counts: dict[str, float] = defaultdict(float)
            for owner in places.owners[places.where(feature.subject)]:
                counts[area_of(places.findings[owner].value)] += 1
            most = max(counts.values(), default=1)
            areas[column] = {area: (count / most) ** 0.5 for area, count in counts.items()}
    return areas

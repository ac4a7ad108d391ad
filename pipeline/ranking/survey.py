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
from pipeline.ranking.clues import subject_clues, word_clues
from pipeline.ranking.features import Array, Mentions, features
from pipeline.ranking.matching import match
from pipeline.ranking.scoring import Weights
from pipeline.ranking.vocabulary import Vocabulary
from pipeline.reading.document import Document

LIKELY_SOURCE = 0.2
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
    clues: frozenset[str]

    @property
    def findings(self) -> Sequence[Finding]:
        return self.mentions.findings


def survey(document: Document, vocabulary: Vocabulary, closed: bool = False) -> dict[Property, Table]:
    """With `closed`, as in the benchmark, the candidates are the vocabulary's terms and no others."""
    text = Text(document)
    found = {prop: finder(text) for prop, finder in FINDERS.items()}
    # By the unfitted weights, so that each property is fitted on its own.
    species = found[Property.SPECIES]
    chances = Weights.unfitted(Property.SPECIES).probabilities(_rows(Property.SPECIES, Mentions(text, species)))
    found[Property.TYPE] = [_with_source(finding, species, chances) for finding in found[Property.TYPE]]
    sources = [finding for finding, chance in zip(species, chances, strict=True) if chance >= LIKELY_SOURCE]
    subject = subject_clues(text, sources, found[Property.SITE])
    tables = {}
    for prop, findings in found.items():
        mentions = Mentions(text, match(text, findings, vocabulary[prop], closed))
        areas = _areas(Mentions(text, findings)) if prop == Property.SITE else {}
        clues = word_clues(prop, text) | (subject if prop != Property.SPECIES else frozenset())
        tables[prop] = Table(prop, mentions, _rows(prop, mentions), areas, clues)
    return tables


def area_of(site: str) -> str:
    return site.partition(",")[0].rpartition("/")[2]


def _rows(prop: Property, mentions: Mentions) -> Array:
    return np.column_stack([mentions.column(feature) for feature in features(prop)])


def _with_source(way: Finding, species: Sequence[Finding], chances: Array) -> Finding:
    """With the chance that the source is the kind of organism that this type implies."""
    about = wordlist(Property.TYPE)["values"][way.value]
    share = sum(
        chance for chance, finding in zip(chances, species, strict=True) if about.get("group") in finding.traits
    )
    unknown = max(0.0, LIKELY_SOURCE - float(chances.sum()))
    source = (share + unknown * about.get("when_unknown", 0)) / (float(chances.sum()) + unknown)
    return replace(way, traits={**way.traits, "source": source})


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

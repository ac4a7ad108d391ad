"""Curated papers as rows to fit on, each seen as if it had been new."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from rapidfuzz import fuzz, process

from pipeline.graph.neighbours import Neighbourhood, Node
from pipeline.mentions.gazetteer import NO_TOWN
from pipeline.properties import Property
from pipeline.ranking.candidates import Candidates, gather
from pipeline.ranking.clues import words_of
from pipeline.ranking.cues import WORD_CLUE, Counts, Cues, Lesson, kind_of
from pipeline.ranking.features import Flags
from pipeline.ranking.fitting import Labelled
from pipeline.ranking.resemblance import squeezed
from pipeline.ranking.scoring import Weights
from pipeline.ranking.survey import Table, area_of
from pipeline.ranking.vocabulary import KnownTerm, Terms
from pipeline.reading.document import Document
from pipeline.spelling import without_family

# A rejection was looked at; a value that was merely left alone may not have been.
REJECTION = 2.0
VARIANT = 88
SENTENCES_FOR_CUES = 5
IN_PASSING = 0.02


@dataclass(frozen=True)
class Example:
    """A curated paper. Its neighbourhood comes from a graph that lacked its own edges.

    `unrecorded` values are "true, but not recorded", and count neither way. A `fresh` paper was finished after the
    live stage was trained.
    """

    document: Document
    neighbourhood: Neighbourhood = field(default_factory=Neighbourhood)
    accepted: frozenset[Node] = frozenset()
    rejected: frozenset[Node] = frozenset()
    unrecorded: frozenset[Node] = frozenset()
    accepted_evidence: Mapping[Node, str] = field(default_factory=dict)
    fresh: bool = False


def _values(nodes: Collection[Node], prop: Property) -> list[str]:
    return sorted(key for kind, key in nodes if kind == prop)


def label_all(
    prop: Property,
    examples: Sequence[Example],
    tables: Sequence[Table],
    papers: Mapping[str, int],
    closed: bool = False,
    trained: Collection[int] | None = None,
) -> tuple[dict[int, Labelled], Cues]:
    """The rows of each example that has a decision on this property, by its index; and the cues that they teach.

    `papers` counts the values of the `trained` examples, by default all of them.
    """
    decided = [index for index, example in enumerate(examples) if _values(example.accepted | example.rejected, prop)]
    lessons = {i: _lesson(examples[i], tables[i]) for i in decided if trained is None or i in trained}
    counts = Counts(list(lessons.values()))
    cues, labelled = counts.cues(), {}
    for index in decided:
        example, lesson = examples[index], lessons.get(index)
        own = [value for value in _values(example.accepted, prop) if lesson and value in papers]
        others = {**papers, **{value: max(papers[value] - 1, 0) for value in own}}
        candidates = gather(tables[index], others, example.neighbourhood, counts.without(lesson) if lesson else cues)
        if not closed:
            candidates = _without_own_terms(candidates, {value for value in own if not others[value]})
        labelled[index] = label(candidates, example, closed)
    return labelled, cues


def _lesson(example: Example, table: Table) -> Lesson:
    """An import has no evidence, so the sentences that mention the value stand in, or those on collecting."""
    text, found = table.mentions.text, {finding.value: finding for finding in table.findings}
    subject = frozenset(clue for clue in table.clues if kind_of(clue) != WORD_CLUE)
    evidence = {}
    for value in _values(example.accepted, table.prop):
        mentions = found[value].mentions[:SENTENCES_FOR_CUES] if value in found else ()
        sentences = " ".join(text.raw[slice(*text.sentence_at(mention.start))] for mention in mentions)
        given = example.accepted_evidence.get(Node(table.prop, value))
        words = table.clues if table.prop == Property.SITE and not given else words_of(given or sentences)
        evidence[value] = words | subject
    # A value that is only in passing, as a state is in an address, says little against it where it is stressed.
    chances = zip(found, Weights.unfitted(table.prop).probabilities(table.rows).tolist(), strict=True)
    seemed = {value: chance for value, chance in chances if found[value].mentions and chance >= IN_PASSING}
    seemed |= dict.fromkeys(_values(example.rejected, table.prop), 1.0)
    true = {*evidence, *_values(example.unrecorded, table.prop)}
    return Lesson(table.clues, evidence, {value: chance for value, chance in seemed.items() if value not in true})


def _without_own_terms(candidates: Candidates, own: Collection[str]) -> Candidates:
    """A term that only this paper has was not in the vocabulary when it was new, so only a finder could offer it."""
    kept = [
        row
        for row, finding in enumerate(candidates.findings)
        if finding.value not in own or not {"literal", "inexact", "in part"} & finding.traits.keys()
    ]
    return replace(candidates, findings=[candidates.findings[row] for row in kept], rows=candidates.rows[kept])


def label(candidates: Candidates, example: Example, closed: bool = False) -> Labelled:
    prop, values = candidates.table.prop, [finding.value for finding in candidates.findings]
    accepted, rejected, unrecorded = (
        among(prop, values, _values(nodes, prop), closed)
        for nodes in (example.accepted, example.rejected, example.unrecorded)
    )
    unclear = unrecorded if closed else unrecorded | _variants(prop, values, _values(example.accepted, prop))
    importance = np.where(accepted, 1.0, np.where(rejected & ~unrecorded, REJECTION, 1.0 * ~unclear))
    return Labelled(candidates.rows, accepted.astype(np.float64), importance)


def among(prop: Property, values: Sequence[str], labels: Sequence[str], exactly: bool = False) -> Flags:
    """Which values are one of these labels, in any spelling."""
    if exactly or not labels:
        return np.array([value in labels for value in values], bool)
    terms = Terms(prop, (KnownTerm(prop, value) for value in labels))
    return np.array([bool(terms.same(value) or terms.related(value)) for value in values], bool)


def _variants(prop: Property, values: Sequence[str], labels: Sequence[str]) -> Flags:
    """Values that may be a label in other words, and so are no safe negatives: a town, when the label is its state."""
    if prop == Property.SITE:
        states = {area_of(site) for site in labels if site.startswith(NO_TOWN)}
        return np.array([area_of(value) in states for value in values], bool)
    if prop not in (Property.NAME, Property.SPECIES) or not labels or not values:
        return np.zeros(len(values), bool)
    spellings = [squeezed(without_family(part)) for value in labels for part in value.split(";")]
    likeness = process.cdist([squeezed(without_family(value)) for value in values], spellings, scorer=fuzz.ratio)
    return np.array(likeness.max(axis=1) >= VARIANT, bool)

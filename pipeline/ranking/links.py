"""Which compound came from which species, and what has which activity."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.text import Text
from pipeline.ranking.suggestions import ActivityLink, Link, Outcome
from pipeline.reading.document import Section

LIKELY_NAME = 0.25
LIKELY_SPECIES = 0.03
LIKELY_ACTIVITY = 0.15
# How near the best species another must come to be a source: when named beside a compound, and when not.
NAMED_SOURCE = 0.2
JOINT_SOURCE = 0.8
NOT_RESULTS = (Section.REFERENCES, Section.INTRODUCTION, Section.ACKNOWLEDGEMENT)


class Scored(NamedTuple):
    finding: Finding
    probability: float


def _by_sentence(text: Text, scored: Sequence[Scored]) -> dict[int, list[tuple[Mention, Scored]]]:
    sentences = defaultdict(list)
    for item in scored:
        for mention in item.finding.mentions:
            if "bare" not in mention.marks and text.section_at(mention.start) != Section.REFERENCES:
                sentences[text.sentence_index(mention.start)].append((mention, item))
    return {index: sorted(found, key=lambda pair: pair[0]) for index, found in sentences.items()}


def source_links(text: Text, names: Sequence[Scored], species: Sequence[Scored]) -> tuple[Link, ...]:
    """Both are best first. A compound goes with the sources named beside it, or else with the paper's main one."""
    species = [item for item in species if item.finding.mentions and "in part" not in item.finding.traits]
    if not species or species[0].probability < LIKELY_SPECIES:
        return ()
    best = species[0].probability
    sentences = _by_sentence(text, [item for item in species if item.probability >= NAMED_SOURCE * best])
    main = [item for item in species[:2] if item.probability >= JOINT_SOURCE * best and not _is_genus(item)]
    links = []
    for name, probability in names:
        if probability < LIKELY_NAME or not name.mentions or "inexact" in name.traits:
            continue
        beside = {
            source.finding.value: source
            for mention in name.mentions
            for source in _nearest_group(text, mention, sentences.get(text.sentence_index(mention.start), []))
        }
        for source in beside.values() or main or species[:1]:
            sure = max(source.probability, best if beside else 0)
            links.append(Link(name.value, source.finding.value, round(probability * sure, 4)))
    return tuple(sorted(links, key=lambda link: -link.score))


def _is_genus(species: Scored) -> bool:
    return bool(species.finding.traits.get("genus has species"))


def _nearest_group(text: Text, name: Mention, named: Sequence[tuple[Mention, Scored]]) -> list[Scored]:
    """Species that are listed together count as one source. "X from A" looks forward, "A gave X" back."""
    groups: list[list[tuple[Mention, Scored]]] = []
    for mention, source in named:
        if groups and mention.start - groups[-1][-1][0].end <= len(" L. (Asteraceae) and "):
            groups[-1].append((mention, source))
        else:
            groups.append([(mention, source)])
    if not groups:
        return []
    following = bisect_left([group[0][0].start for group in groups], name.start)
    forward = following < len(groups) and text.has_cue("source of", name.end, groups[following][0][0].start)
    return [source for _, source in groups[following if forward else max(following - 1, 0)]]


def activity_links(text: Text, names: Sequence[Scored], activities: Sequence[Scored]) -> tuple[ActivityLink, ...]:
    """Each clause that reports a result votes for an outcome, for its compounds or else for the extract."""
    subjects = _by_sentence(text, [item for item in names if item.probability >= LIKELY_NAME])
    likely = [item for item in activities if item.probability >= LIKELY_ACTIVITY]
    tested = _by_sentence(text, likely)
    votes: dict[tuple[str | None, str], dict[Outcome, list[float]]] = defaultdict(lambda: defaultdict(list))
    for index in sorted(tested.keys() | subjects.keys()):
        first, last = text.sentence_starts[index : index + 2]
        if text.section_at(first) in NOT_RESULTS or text.has_cue("cited", first, last):
            continue
        named = tested.get(index, [])
        for start, end in _clauses(text, first, last):
            outcome = _outcome(text, start, end)
            here = [item for mention, item in named if start <= mention.start < end] or [item for _, item in named]
            if not here and text.has_cue("activity", start, end):
                here = [item for _, item in tested.get(index - 1, [])] or (likely if len(likely) == 1 else [])
            for name, sure in _subjects(text, start, end, subjects.get(index, [])) if outcome else ():
                for activity in {item.finding.value: item for item in here}.values():
                    assert outcome
                    votes[name, activity.finding.value][outcome].append(sure * activity.probability)
    links = []
    for (name, value), outcomes in votes.items():
        outcome, scores = max(outcomes.items(), key=lambda item: (len(item[1]), item[0] != Outcome.ACTIVE))
        agreement = len(scores) / (sum(map(len, outcomes.values())) + 0.5)
        links.append(ActivityLink(name, value, outcome, round(max(scores) * agreement, 4)))
    return tuple(sorted(links, key=lambda link: -link.score))


def _clauses(text: Text, first: int, last: int) -> list[tuple[int, int]]:
    turns = text.cues["contrast"]
    edges = [first, *turns[bisect_left(turns, first + 1) : bisect_left(turns, last)], last]
    return list(pairwise(edges))


def _outcome(text: Text, start: int, end: int) -> Outcome | None:
    if text.has_cue("inactive", start, end):
        return Outcome.INACTIVE
    if text.has_cue("weak", start, end):
        return Outcome.WEAK
    return Outcome.ACTIVE if text.has_cue("result", start, end) or text.has_cue("potency", start, end) else None


def _subjects(
    text: Text, start: int, end: int, named: Sequence[tuple[Mention, Scored]]
) -> Iterator[tuple[str | None, float]]:
    """A clause that opens with an oil or extract is about that, whatever constituents it goes on to name."""
    compounds = [
        (mention, item)
        for mention, item in named
        if start <= mention.start < end and not text.has_cue("control", max(start, mention.start - 30), mention.start)
    ]
    subject_end = compounds[0][0].start if compounds else end
    if text.has_cue("mixture", start, subject_end) and not text.has_cue("compound", start, subject_end):
        yield None, 1.0
    else:
        yield from {item.finding.value: item.probability for _, item in compounds}.items()

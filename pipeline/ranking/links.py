"""Which compound came from which species, and what has which activity."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.text import Text
from pipeline.ranking.suggestions import ActivityLink, Link, Outcome
from pipeline.reading.document import Section

# A name is linked when its probability is this share of the best name's, within these limits.
NEAR_BEST_NAME = 0.45
LIKELY_NAME = 0.12, 0.4
LIKELY_SPECIES = 0.03
LIKELY_ACTIVITY = 0.15
# How near the best species another must come to be a source: when named beside a compound, and when not.
NAMED_SOURCE = 0.08
JOINT_SOURCE = 0.7
_CITATION = re.compile(r"\[\d[\d, –-]*\] ?[.,;]")
LIST_GAP = len(" L. (Asteraceae) and ")
_AND = re.compile(r"\b(?:and|e|y) (?:comp\w+ )?$")
_IS_ACTIVE = re.compile(r"\b(?:was|were|is|are) (?:\w+ly )?(?:anti\w+(?:al|ic|ry|ve)|\w+(?:toxic|cidal))\b")
NOT_RESULTS = (Section.REFERENCES, Section.INTRODUCTION, Section.ACKNOWLEDGEMENT)


class Scored(NamedTuple):
    finding: Finding
    probability: float


Named = Sequence[tuple[Mention, Scored]]


def _likely(names: Sequence[Scored]) -> list[Scored]:
    lowest, highest = LIKELY_NAME
    floor = min(highest, max(lowest, NEAR_BEST_NAME * max((name.probability for name in names), default=0)))
    stated = [name for name in names if name.finding.mentions and "inexact" not in name.finding.traits]
    return [name for name in stated if name.probability >= (lowest if _is_detected(name.finding) else floor)]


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
    possible = [item for item in species[1:] if item.probability >= NAMED_SOURCE * best and not _is_bystander(item)]
    sentences = _by_sentence(text, [species[0], *possible])
    ours = {
        i: named for i, named in sentences.items() if not text.has_cue("earlier work", *text.sentence_starts[i : i + 2])
    }
    main = [species[0], *(item for item in possible[:2] if item.probability >= JOINT_SOURCE * best)]
    links, names = [], _likely(names)
    starts = sorted(mention.start for name in names for mention in name.finding.mentions)
    for name, probability in names:
        beside = {
            source.finding.value: source
            for mention in name.mentions
            for source in _nearest_group(text, mention, ours.get(text.sentence_index(mention.start), []), starts)
        }
        for source in beside.values() or main:
            sure = max(source.probability, best if beside else 0)
            links.append(Link(name.value, source.finding.value, round(probability * sure, 4)))
    return tuple(sorted(links, key=lambda link: -link.score))


def _is_bystander(species: Scored) -> bool:
    return any(species.finding.traits.get(trait) for trait in ("genus has species", "host", "test organism"))


def _nearest_group(text: Text, name: Mention, named: Named, compounds: Sequence[int]) -> list[Scored]:
    """Species with no compound between them form a group. "X from A" looks forward to one, "A gave X" back."""
    groups = [list(group) for _, group in groupby(named, lambda pair: bisect_left(compounds, pair[0].start))]
    if not groups:
        return []
    following = bisect_left([group[0][0].start for group in groups], name.start)
    forward = following < len(groups) and text.has_cue("source of", name.end, groups[following][0][0].start)
    group = groups[following if forward else max(following - 1, 0)]
    # Of a group, the likeliest species counts, and those listed with it.
    lists = [[group[0][1]]]
    for (before, _), (mention, source) in pairwise(group):
        if mention.start - before.end > LIST_GAP:
            lists.append([])
        lists[-1].append(source)
    return max(lists, key=lambda sources: max(source.probability for source in sources))


def activity_links(text: Text, names: Sequence[Scored], activities: Sequence[Scored]) -> tuple[ActivityLink, ...]:
    """Each clause that reports a result votes for an outcome, for its compounds or else for the extract.

    A clause about one compound outweighs one about many.
    """
    subjects = _by_sentence(text, _likely(names))
    likely = [item for item in activities if item.probability >= LIKELY_ACTIVITY]
    tested = _by_sentence(text, likely)
    votes: dict[tuple[str | None, str], dict[Outcome, float]] = defaultdict(lambda: defaultdict(float))
    chances = {}
    for index in sorted(tested.keys() | subjects.keys()):
        first, last = text.sentence_starts[index : index + 2]
        if text.section_at(first) in NOT_RESULTS or text.has_cue("earlier work", first, last):
            continue
        named = tested.get(index, [])
        for start, end in _clauses(text, first, last, [mention for mention, _ in subjects.get(index, [])]):
            if not (outcome := _outcome(text, start, end)):
                continue
            here = [item for mention, item in named if start <= mention.start < end] or [item for _, item in named]
            if not here and text.has_cue("activity", start, end):
                here = [item for _, item in tested.get(index - 1, [])] or (likely if len(likely) == 1 else [])
            about = dict(_subjects(text, start, end, subjects.get(index, [])))
            for name, sure in about.items():
                for value, chance in {item.finding.value: item.probability for item in here}.items():
                    votes[name, value][outcome] += 1 / len(about) ** 0.5
                    chances[name, value] = sure * chance
    links = []
    for (name, value), outcomes in votes.items():
        outcome, weight = max(outcomes.items(), key=lambda item: (item[1], item[0] != Outcome.ACTIVE))
        agreement = weight / (sum(outcomes.values()) + 0.25)
        links.append(ActivityLink(name, value, outcome, round(chances[name, value] * agreement, 4)))
    return tuple(sorted(links, key=lambda link: -link.score))


def _clauses(text: Text, first: int, last: int, compounds: Sequence[Mention]) -> list[tuple[int, int]]:
    """A sentence turns at "while" or "but", and at an "and" whose compound gets a result of its own."""
    turns = text.cues["contrast"]
    edges = [first, *turns[bisect_left(turns, first + 1) : bisect_left(turns, last)], last]
    for mention in compounds:
        start, end = edges[(place := bisect_right(edges, mention.start)) - 1 :][:2]
        joined = _AND.search(text.raw, start, mention.start)
        if joined and _outcome(text, start, joined.start()) and _outcome(text, mention.end, end):
            edges.insert(place, joined.start())
    return list(pairwise(edges))


def _outcome(text: Text, start: int, end: int) -> Outcome | None:
    if text.has_cue("inactive", start, end):
        return Outcome.INACTIVE
    if text.has_cue("weak", start, end):
        return Outcome.WEAK
    said = (
        text.has_cue("result", start, end)
        or text.has_cue("potency", start, end)
        or _IS_ACTIVE.search(text.raw, start, end)
    )
    return Outcome.ACTIVE if said else None


def _subjects(text: Text, start: int, end: int, named: Named) -> Iterator[tuple[str | None, float]]:
    """A clause that opens with an oil or extract is about that, whatever constituents it goes on to name."""
    compounds = [
        (mention, item)
        for mention, item in named
        if start <= mention.start < end and not text.has_cue("control", max(start, mention.start - 30), mention.start)
    ]
    first = compounds[0][0].start if compounds else end
    mixtures = text.cues["mixture"]
    opening = bisect_left(mixtures, start)
    if text.has_cue("mixture", start, first) and not text.has_cue("compound", start, mixtures[opening]):
        yield None, 1.0
    elif not text.has_cue("surmise", start, end) and not _CITATION.search(text.raw, start, end):
        # A constituent that was only detected has a result of its own only as the clause's subject.
        yield from (
            (item.finding.value, item.probability)
            for mention, item in compounds
            if not _is_detected(item.finding) or not text.has_cue("activity", start, mention.start)
        )


def _is_detected(compound: Finding) -> bool:
    return any("composition" in mention.marks for mention in compound.mentions)

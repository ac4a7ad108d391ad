"""Findings under the group's own names for them, with the known terms that the finders passed over."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from rapidfuzz import fuzz, process

from pipeline.mentions import gazetteer
from pipeline.mentions.activities import is_inhibited
from pipeline.mentions.compounds import name_traits
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.text import Text
from pipeline.properties import Property
from pipeline.ranking.resemblance import squeezed
from pipeline.ranking.vocabulary import INHIBITS, Terms
from pipeline.spelling import without_family

MOST_RESEMBLING = 80
LIKENESS = 75
REWORDED_REACH = 120


def match(text: Text, findings: Sequence[Finding], terms: Terms, closed: bool) -> list[Finding]:
    """With a `closed` list, only its terms are kept, and all of them."""
    by_value: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        best, *others = terms.same(finding.value) or [finding.value]
        by_value[best].append(finding)
        for value in dict.fromkeys([*others, *terms.related(finding.value)]):
            if value != best:
                by_value[value].append(replace(finding, traits={**finding.traits, "in part": 1.0}))
    matched = {value: _merged(value, found) for value, found in by_value.items()}
    if terms.terms:
        matched |= _literal(text, findings, terms, matched)
        matched |= _reworded(text, terms, matched)
        matched |= _resembling(text, findings, terms, matched, closed)
    return [matched[value] for value in terms.papers] if closed else list(matched.values())


def _merged(value: str, findings: Sequence[Finding]) -> Finding:
    main = max(findings, key=lambda finding: ("in part" not in finding.traits, len(finding.mentions)))
    return replace(main, value=value, mentions=tuple(sorted({m for finding in findings for m in finding.mentions})))


def _literal(text: Text, findings: Sequence[Finding], terms: Terms, matched: dict[str, Finding]) -> dict[str, Finding]:
    """Words inside a longer finding don't count: "β-pinene" doesn't mention pinene."""
    spans = sorted((m.start, m.end) for finding in findings for m in finding.mentions)
    starts, reach = [start for start, _ in spans], list(accumulate((end for _, end in spans), max))
    found = defaultdict(set)
    for start, end, value in terms.phrases.find(text.folded):
        index = bisect_right(starts, start)
        inside = index and reach[index - 1] >= end and terms.prop != Property.BIOACTIVITY
        common_noun = terms.prop in (Property.SITE, Property.SPECIES) and text.raw[start].islower()
        if value not in matched and not inside and not common_noun:
            found[value].add(Mention(start, end, ("named", "full")))
    return {
        value: Finding(value, tuple(sorted(mentions)), {**_traits(terms.prop, value), "literal": 1.0})
        for value, mentions in found.items()
    }


def _reworded(text: Text, terms: Terms, matched: dict[str, Finding]) -> dict[str, Finding]:
    """Activities whose words all stand in one sentence: "inhibited the cells' growth" is "Cell growth inhibition"."""
    seen: dict[tuple[str, frozenset[str], int], dict[str, tuple[int, int]]] = defaultdict(dict)
    for start, end, (stem, stems, value) in terms.stems.find(text.folded):
        seen[value, stems, text.sentence_index(start)].setdefault(stem, (start, end))
    found = defaultdict(set)
    for (value, stems, _), spans in seen.items():
        start, end = min(spans.values())[0], max(spans.values())[1]
        said = len(spans) == len(stems) and end - start <= REWORDED_REACH
        if said and value not in matched and (not INHIBITS.search(value) or is_inhibited(text, start, end)):
            found[value].add(Mention(start, end, ("named",)))
    return {value: Finding(value, tuple(sorted(at)), {"literal": 1.0, "reworded": 1.0}) for value, at in found.items()}


def _traits(prop: Property, value: str) -> dict[str, float]:
    """What can be said of a known term without a finding of it."""
    if prop == Property.NAME:
        return {
            trait: size
            for trait, size in name_traits(value.partition(";")[0]).items()
            if trait in ("reagent", "length")
        }
    town = gazetteer.town_of(value) if prop == Property.SITE else None
    return {"size": town.size} if town else {"region": float(value.startswith(gazetteer.NO_TOWN))}


def _resembling(
    text: Text, findings: Sequence[Finding], terms: Terms, matched: dict[str, Finding], closed: bool
) -> dict[str, Finding]:
    """Known names that the paper may have in another form. None of them takes the place of the paper's own.

    Outside a closed list, the paper's form must look misread: a clean "casearin B" is no reason to offer casearin A.
    """
    written = [finding for finding in findings if closed or finding.doubtful or finding.traits.get("listed") == 0]
    if not closed and not written:
        return {}
    spellings, coverage = terms.resemblance.spellings, terms.resemblance.coverage(text.folded)
    rows = [row for row in np.argsort(-coverage, kind="stable") if spellings[row][1] not in matched]
    rows = rows if closed else rows[:MOST_RESEMBLING]
    known = [squeezed(without_family(spellings[row][0])) for row in rows]
    ours = [squeezed(without_family(terms.telling(finding.value))) or "|" for finding in written]
    likeness = process.cdist(known, ["|", *ours], scorer=fuzz.ratio)
    # A short value shares a few runs of letters with any paper.
    by_chance = 0.5 if terms.prop in (Property.SITE, Property.BIOACTIVITY) else 0
    best: dict[str, tuple[float, Finding]] = {}
    for row, scores in zip(rows, likeness, strict=True):
        value, closest = spellings[row][1], int(scores.argmax())
        alike = max(0.0, float(scores[closest] - LIKENESS) / (100 - LIKENESS)) if closest else 0.0
        traits = {
            "inexact": 1.0,
            "missing letters": min(1, float(1 - coverage[row]) / (1 - by_chance)),
            "unlike": 1 - alike,
        }
        if alike > (0 if closed else 0.5):
            twin = written[closest - 1]
            traits["another term"] = float(bool(terms.same(twin.value)))
            finding = replace(twin, value=value, traits={**twin.traits, **traits}, doubtful=True)
        elif closed:
            finding = Finding(value, traits=_traits(terms.prop, value) | traits)
        else:
            continue
        if value not in best or coverage[row] + alike > best[value][0]:
            best[value] = coverage[row] + alike, finding
    return {value: finding for value, (_, finding) in best.items()}

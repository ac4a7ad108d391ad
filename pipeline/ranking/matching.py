"""Findings under the group's own names for them, with the known terms that the finders passed over."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from rapidfuzz import fuzz, process

from pipeline.mentions.compounds import name_traits
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.text import Text
from pipeline.properties import Property
from pipeline.ranking.resemblance import squeezed
from pipeline.ranking.vocabulary import Terms

MOST_RESEMBLING = 80
LIKENESS = 75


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
        if terms.prop == Property.NAME:
            matched |= _resembling(text, findings, terms, matched, closed)
    if closed:
        return [matched.get(value, Finding(value)) for value in terms.papers]
    return list(matched.values())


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
        inside = index and reach[index - 1] >= end and terms.prop in (Property.NAME, Property.SITE)
        common_noun = terms.prop == Property.SITE and text.raw[start].islower()
        if value not in matched and not inside and not common_noun:
            found[value].add(Mention(start, end, ("named", "full")))
    return {
        value: Finding(value, tuple(sorted(mentions)), {**_traits(terms.prop, value), "literal": 1.0})
        for value, mentions in found.items()
    }


def _traits(prop: Property, value: str) -> dict[str, float]:
    return {"reagent": name_traits(value)["reagent"]} if prop == Property.NAME else {}


def _resembling(
    text: Text, findings: Sequence[Finding], terms: Terms, matched: dict[str, Finding], closed: bool
) -> dict[str, Finding]:
    """Known names that the paper may have in another form. None of them takes the place of the paper's own.

    Outside a closed list, the paper's form must look misread: a clean "casearin B" is no reason to offer casearin A.
    """
    if not closed and not any(finding.doubtful for finding in findings):
        return {}
    coverage = terms.resemblance.coverage(text.folded)
    rows = [row for row in np.argsort(-coverage, kind="stable") if terms.spellings[row][1] not in matched]
    rows = rows if closed else rows[:MOST_RESEMBLING]
    written = [finding for finding in findings if closed or finding.doubtful]
    queries = [squeezed(terms.spellings[row][0]) for row in rows]
    likeness = process.cdist(queries, ["", *(squeezed(finding.value) for finding in written)], scorer=fuzz.ratio)
    best: dict[str, tuple[float, Finding]] = {}
    for row, scores in zip(rows, likeness, strict=True):
        value, closest = terms.spellings[row][1], int(scores.argmax())
        alike = max(0.0, float(scores[closest] - LIKENESS) / (100 - LIKENESS)) if closest else 0.0
        traits = {"inexact": 1.0, "missing letters": 1 - float(coverage[row]), "unlike": 1 - alike}
        if alike > (0 if closed else 0.5):
            twin = written[closest - 1]
            traits["another term"] = float(bool(terms.same(twin.value)))
            finding = replace(twin, value=value, traits={**twin.traits, **traits}, doubtful=True)
        elif closed:
            finding = Finding(value, traits=traits)
        else:
            continue
        if value not in best or coverage[row] + alike > best[value][0]:
            best[value] = coverage[row] + alike, finding
    return {value: finding for value, (_, finding) in best.items()}

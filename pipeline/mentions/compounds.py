"""A paper's compounds: each one's names and numbers gathered, with what its name says of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from pipeline.mentions import labels
from pipeline.mentions.chemical_words import (
    CLASS_ENDING,
    SYSTEMATIC,
    WEAK_ENDING,
    Part,
    has_locants,
    part_of,
)
from pipeline.mentions.compound_names import compound_names, open_brackets
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.series import Name
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import is_ordinary, word_set
from pipeline.reading.document import Section
from pipeline.spelling import fold, name_key

ABSTRACT_LENGTH = 4000
COMPOSITION_ROWS = 4
_WORD_START = re.compile(r"[A-Za-z](?=[A-Za-z]{3})")
_LIST_GAP = re.compile(r"(?: ?\([^()]{1,25}\))?(?:[,;]|,? (?:and|e|y|plus)) ")
_MISREAD = re.compile(
    r"[^\w\s,'′’″\"”()\[\]{}+±*→>/:.–—−‐-]|\d[ab]-(?:hydr|acet|ol)|-[ab]-[dl]-|[a-z]\d[a-z]{2}|[a-z][A-Z]{2}"
    # A Greek letter that was lost, and a prime that was printed as a zero: 30,40-dihydroxy.
    r"|^[–—−]|[2-9]0[RS]?,[2-9]0|[,-][4-9]0[RS,-]|N0"
)


def find_compounds(text: Text) -> list[Finding]:
    groups: dict[str, list[Name]] = defaultdict(list)
    for name in _in_company(text, list(compound_names(text))):
        groups[name_key(name.written)].append(name)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for key, names in groups.items():
        for name in names:
            if name.label:
                votes[name.label][key] += 1
    owners = {label: keys.most_common(1)[0][0] for label, keys in votes.items()}
    by_number = defaultdict(list)
    for label, start, end in labels.references(text.folded, owners):
        by_number[owners[label]].append(Mention(start, end, ("by number",)))
    stems = {
        key.rpartition(" ")[0] for key, names in groups.items() if part_of(names[0].written.split()[-1]) == Part.SERIES
    }
    return [
        _finding(
            names,
            by_number[key],
            {
                "owns label": float(any(owners[label] == key for label in _labels(names))),
                "unnumbered": float(len(owners) > 1 and not _labels(names)),
                "stem of series": float(key in stems and not _labels(names)),
                "in short text": float(len(text.raw) < ABSTRACT_LENGTH),
            },
        )
        for key, names in groups.items()
        if any("proper noun" not in name.mention.marks for name in names)
    ]


def _labels(names: Sequence[Name]) -> list[str]:
    return [label for label, _ in Counter(name.label for name in names if name.label).most_common()]


def _finding(names: Sequence[Name], by_number: Sequence[Mention], context: Mapping[str, float]) -> Finding:
    spellings = Counter(name.written for name in names)
    value = max(
        spellings, key=lambda written: (-sum(map(str.isupper, _WORD_START.findall(written))), spellings[written])
    )
    mentions = sorted({*(name.mention for name in names), *by_number})
    traits = {**name_traits(value), **context}
    return Finding(value, tuple(mentions), traits, next(iter(_labels(names)), None), doubtful=bool(traits["misread"]))


def name_traits(name: str) -> dict[str, float]:
    folded = fold(name)
    words = folded.split() or [""]
    bare = re.sub(r"^(?:n|t|tert|iso|\d|[dl])-", "", folded)
    unbalanced = open_brackets(name) != 0
    traits = {
        "reagent": bare in word_set("compounds", "reagents")
        or bool(re.search(r"\[[^\]]*(?:[23]h|1[34]c|15n)", folded)),
        "systematic": has_locants(folded) and bool(SYSTEMATIC.search(folded)),
        "locants": has_locants(folded),
        "series letter": len(words) > 1 and part_of(name.split()[-1]) == Part.SERIES,
        "acid": "acid" in words,
        "everyday word": is_ordinary(folded),
        "short": len(name) < 7,
        "capitalised": name.isalpha() and name[0].isupper(),
        "weak ending": len(words) == 1 and bool(WEAK_ENDING.search(folded)),
        "odd ending": part_of(name) == Part.RARE and len(words) == 1,
        "ends in class": not has_locants(folded)
        and (words[-1] in word_set("compounds", "classes") or CLASS_ENDING.search(folded)),
        "misread": unbalanced or bool(_MISREAD.search(name)),
    }
    return {trait: float(bool(holds)) for trait, holds in traits.items()} | {"length": min(len(name), 40) / 40}


def _in_company(text: Text, names: Sequence[Name]) -> Iterator[Name]:
    """Marks the names that only a comma or an "and" parts from another, and those in a table of constituents."""
    spans = sorted({(name.mention.start, name.mention.end) for name in names})
    joined = {span for a, b in pairwise(spans) if _LIST_GAP.fullmatch(text.raw, a[1], b[0]) for span in (a, b)}
    rows = Counter(text.paragraph_at(start) for start, _ in spans if text.section_at(start) == Section.TABLE)
    tables = {index for index, count in rows.items() if count >= COMPOSITION_ROWS and _is_composition(text, index)}
    for name in names:
        start, end, marks = name.mention
        marks += ("listed",) * ((start, end) in joined) + ("composition",) * (text.paragraph_at(start) in tables)
        yield name._replace(mention=Mention(start, end, marks))


def _is_composition(text: Text, table: int) -> bool:
    """By its heading row or its caption. A table of potencies also has names and percentages."""
    start = text.paragraph_starts[table]
    captioned = table > 0 and text.document.paragraphs[table - 1].section == Section.CAPTION
    heading = text.paragraph_starts[table - captioned], start + 150
    return text.has_cue("composition", *heading) and not text.has_cue("potency", *heading)

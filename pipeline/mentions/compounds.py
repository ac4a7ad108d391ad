"""Compound names: trivial, systematic, in series, and by their numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pipeline.mentions import labels, taxonomy
from pipeline.mentions.chemical_words import (
    CLASS_ENDING,
    SYSTEMATIC,
    WEAK_ENDING,
    Part,
    has_locants,
    is_tail,
    part_of,
)
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.labels import BRACKETED, UNBRACKETED
from pipeline.mentions.series import Name, series
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import is_ordinary, word_set
from pipeline.reading.document import Section
from pipeline.spelling import fold, name_key

ABSTRACT_LENGTH = 4000
COMPOSITION_ROWS = 4
_WORD_START = re.compile(r"[A-Za-z](?=[A-Za-z]{3})")
_CHUNK = re.compile(r"\S+|\n")
_OWN_LABEL = re.compile(
    r"(?<=[a-zA-Z]{2})\([1-9]\d?[a-z]?\)$|(?<=[a-z]{3})[.,]?\[[\d,–-]+\]$|(?<=[a-z]{4})(?<!beta)(?<!alpha)[.,][\d,–-]+$"
)
# In the letters of Part, with "t" for a name that can also be a tail, and "|" for punctuation between words.
_RUN = re.compile(
    r"[MF]{0,6}(?:(?:[NtC]?[MF]{0,3}[IR]A|O[MF]{0,3}I|[NtPR]|K(?=S)|C(?=[MF]{0,3}[Tt]|S)|M[TC])(?:S?[MF]{0,4}(?:[Tt]|IA)){0,4})"
)
_PERCENT = re.compile(r"[ ,(\t|]{1,3}(?:[\d.]+[ \t|]{1,3}){0,3}\d{1,2}[.,]\d{1,2}(?: ?%|\s|$|[ ±])")
# Libraries of mass spectra put the prefix last: Ocimene<(Z)-beta->.
_INVERTED = re.compile(r"(?<=[A-Za-z])<([^<>\s]{1,24}-)>")
_GREEK = re.compile("alpha|beta|α|β")
_SECOND_LOCANT = re.compile(r"\d+'*-(?:di|tri)")
_RANGE = re.compile(r"[(\[]?\d+[,–-][\d,–-]*\d[)\]]?")
_EPITHET = re.compile(r"(?<![A-Za-z])[A-Z]\. [a-z]$")
_INDEFINITE = re.compile(r"\b(?:an?|new|novel|two|three|four|um|uma) (?:[a-z]{4,14}(?:ic|al|ed) )?$")
_NEXT_WORD = re.compile(r"[ -]([a-z]{4,30})")
_GENUS_BEFORE = re.compile(r"\b([A-Z][a-z]{2,20}) $")
_BARE_TAIL = re.compile(r"[a-z]{0,8}yl (?:ester|ether)")
_MID_SENTENCE = re.compile(r"(?:[a-z,;]|[A-Z]\.) $")
_LIST_GAP = re.compile(r"(?: ?\([^()]{1,25}\))?(?:[,;]|,? (?:and|e|y|plus)) ")
_MISREAD = re.compile(
    r"[^\w\s,'′’″\"”()\[\]{}+±*→>/:.–—−‐-]|\d[ab]-(?:hydr|acet|ol)|-[ab]-[dl]-|[a-z]\d[a-z]{2}|[a-z][A-Z]{2}"
    # A Greek letter that was lost, and a prime that was printed as a zero: 30,40-dihydroxy.
    r"|^[–—−]|[2-9]0[RS]?,[2-9]0|[,-][4-9]0[RS,-]|N0"
)


class _Word(NamedTuple):
    start: int
    end: int


def find_compounds(text: Text) -> list[Finding]:
    groups: dict[str, list[Name]] = defaultdict(list)
    for name in _in_company(text, list(_names(text))):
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
    unbalanced = _open_brackets(name) != 0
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


@lru_cache(maxsize=200_000)
def _trimmed(chunk: str) -> tuple[int, int, str]:
    """Where the word is in a chunk of text between spaces, and its letters for _RUN."""
    start, end = 0, len(chunk)
    while start < end and end - start < 300:
        word = chunk[start:end]
        depth = _open_brackets(word)
        if own := _OWN_LABEL.search(word) or _INVERTED.search(word):
            end = start + own.start()
        elif word[-1] in ",;:.!?”†‡*" or (word[-1] in ")]" and depth < 0 and not re.search(r"[)\]]-", word)):
            end -= 1
        elif word[0] in '“‘"=' or (word[0] in "([" and depth > 0 and not word.endswith("-") and word[1:2].isalpha()):
            start += 1
        elif word[0] + word[-1] in ("()", "[]") and not re.search(r"[()\[\]]", word[1:-1]) and len(word) > 7:
            start, end = start + 1, end - 1
        else:
            break
    word = chunk[start:end]
    part: str = part_of(word)
    if part == Part.FRAGMENT and not (word[-1] == "-" or word[0].isalpha() or "," in word or "-" in word[1:]):
        part = "n" if word.isdigit() and len(word) < 3 else Part.OTHER
    elif part == Part.NAME and is_tail(word):
        part = "t"
    return start, end, part


def _words(text: Text) -> tuple[list[_Word], str]:
    words: list[_Word] = []
    parts: list[str] = []
    for chunk in _CHUNK.finditer(text.raw):
        start, end, part = _trimmed(chunk[0])
        if part == Part.OTHER and parts[-1:] == [Part.OTHER]:
            continue
        word = _Word(chunk.start() + start, chunk.start() + end)
        previous = words[-1].end if words else 0
        between = text.raw[previous : word.start]
        # "3, 5-dihydroxy" has a space inside its locants, and "5 beta-ol" after its number.
        if parts[-1:] == ["n"] and between in (" ", ", ") and _continues_locant(text, word, between):
            parts[-1] = Part.FRAGMENT
        elif between != " " and not (
            between == ", " and parts[-1:] == [Part.MODIFIER] and text.raw[previous - 1].isdigit()
        ):
            words.append(word)
            parts.append("|")
        words.append(word)
        parts.append(part)
    return words, "".join(parts)


def _continues_locant(text: Text, word: _Word, between: str) -> bool:
    return bool((_GREEK if between == " " else _SECOND_LOCANT).match(text.folded, word.start))


def _is_range(text: Text, word: _Word) -> bool:
    return bool(_RANGE.fullmatch(text.raw, *word)) and not (
        text.raw[word.end - 1].isdigit() and _GREEK.match(text.folded, word.end + 1)
    )


def _names(text: Text) -> Iterator[Name]:
    words, parts = _words(text)
    for run in _RUN.finditer(parts):
        first, last = run.start(), run.end() - 1
        # A range of numbers before a name is not its locants.
        while parts[first] == Part.FRAGMENT and _is_range(text, words[first]):
            first += 1
        start, end = words[first].start, words[last].end
        if text.section_at(start) == Section.REFERENCES or _is_epithet(text, start, parts[first]):
            continue
        if _BARE_TAIL.fullmatch(text.folded, start, end):
            continue
        start, end = _balanced(text.raw, start, end)
        written = _tidy(text.raw[start:end])
        if inverted := _INVERTED.match(text.raw, end):
            written, end = inverted[1] + written[0].lower() + written[1:], inverted.end()
        plural = written.endswith("s") and parts[last] in "PATKR"
        in_doubt = parts[last] == Part.RARE or (parts[last] in "CK" and first == last)
        members = series(text.raw, written.removesuffix("s") if plural else written, start, end, plural)
        if members and (not in_doubt or members[0].label or (plural and len(members) > 1)):
            yield from members
        elif not plural and parts[first : last + 1] != Part.CLASS:
            name = _single(text, written, start, end)
            tabulated = "percent" in name.mention.marks and text.section_at(start) == Section.TABLE
            if not in_doubt or tabulated or "numbered" in name.mention.marks:
                yield name


def _is_epithet(text: Text, start: int, part: str) -> bool:
    genus = part == Part.RARE and _GENUS_BEFORE.search(text.raw, max(0, start - 22), start)
    return bool(_EPITHET.search(text.raw, max(0, start - 4), start + 1) or (genus and taxonomy.is_genus(genus[1])))


def _open_brackets(name: str) -> int:
    return sum(map(name.count, "([{")) - sum(map(name.count, ")]}"))


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """A bracket that opens inside a name closes after its last word; one before the name is not part of it."""
    if _open_brackets(text[start:end]) <= 0:
        return start, end
    if text[start] in "([" and _open_brackets(text[start + 1 : end]) == 0:
        return start + 1, end
    return start, end + text.startswith((")", "]"), end)


def _single(text: Text, written: str, start: int, end: int) -> Name:
    bracketed = BRACKETED.match(text.raw, end)
    label = bracketed or UNBRACKETED.match(text.raw, end)
    numbers = labels.expand(label[1]) if label else []
    sure = bool(bracketed and "[" not in bracketed[0] and len(numbers) == 1)
    marks = {
        "numbered": sure,
        "number follows": label and not sure,
        "percent": _PERCENT.match(text.raw, bracketed.end() if bracketed and sure else end),
        "indefinite": not label and _INDEFINITE.search(text.folded, max(0, start - 24), start),
        "attributive": (following := _NEXT_WORD.match(text.raw, end))
        and part_of(following[1]) in (Part.CLASS, Part.CLASSES),
        "proper noun": written.istitle() and not sure and _MID_SENTENCE.search(text.raw, max(0, start - 4), start),
    }
    mention = Mention(start, end, tuple(mark for mark, holds in marks.items() if holds))
    return Name(written, mention, numbers[0] if sure or (label and not bracketed) else None)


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


def _tidy(written: str) -> str:
    """Without the spaces that line breaks leave after hyphens and commas."""
    return re.sub(r"(?<=[-‐,]) | (?=-)|^-", "", written).replace("ß", "β")

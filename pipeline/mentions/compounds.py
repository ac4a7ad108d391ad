"""Compound names: trivial, systematic, in series, and by their numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.mentions import labels
from pipeline.mentions.chemical_words import SYSTEMATIC, Part, has_locants, is_tail, listed, part_of
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.labels import AND, BRACKETED, DASH, UNBRACKETED
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import is_ordinary
from pipeline.spelling import fold, name_key

_CHUNK = re.compile(r"\S+|\n")
_OWN_LABEL = re.compile(
    r"(?<=[a-zA-Z]{2})\([1-9]\d?[a-z]?\)$|(?<=[a-z]{3})[.,]?\[[\d,–-]+\]$|(?<=[a-z]{4})[.,][\d,–-]+$"
)
# In the letters of Part, with "t" for a name that can also be a tail, and "|" for punctuation between words.
_RUN = re.compile(
    r"[MF]{0,6}(?:(?:[NtC]?[MF]{0,3}[IR]A|[NtPR]|C(?=[MF]{0,3}[Tt])|M[TC])(?:S?[MF]{0,4}(?:[Tt]|IA)){0,4})"
)
_ROMAN = [
    tens + unit for tens in ("", "X", "XX") for unit in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]
_LETTER = r"(?:[IVX]{2,5}|[A-Z]{1,2}(?=\b|\d)(?:-?\d{1,2}[a-z]?|\(\d\)(?= \())?|[A-Z][a-z]\d)['′]?(?![\w]|\.\s?[a-z]{4}|-[A-Za-z]{3})"
_MEMBER = re.compile(rf"(?: |{AND})({_LETTER})(?:{DASH}({_LETTER}))?")
_PERCENT = re.compile(r"[ ,(\t|]{1,3}(?:[\d.]+[ \t|]{1,3}){0,3}\d{1,2}[.,]\d{1,2}(?: ?%|\s|$|[ ±])")
_MISREAD = re.compile(
    r"[^\w\s,'′’″\"”()\[\]{}+±*→>/:.–—−‐-]|\d[ab]-(?:hydr|acet|ol)|-[ab]-[dl]-|[a-z]\d[a-z]{2}|[a-z][A-Z]{2}"
)


class _Word(NamedTuple):
    start: int
    end: int


class _Name(NamedTuple):
    written: str
    mention: Mention
    label: str | None


def find_compounds(text: Text) -> list[Finding]:
    groups: dict[str, list[_Name]] = defaultdict(list)
    for name in _names(text):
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
    return [
        _finding(names, by_number[key], {n for n in _labels(names) if owners[n] == key})
        for key, names in groups.items()
    ]


def _labels(names: Sequence[_Name]) -> list[str]:
    return [label for label, _ in Counter(name.label for name in names if name.label).most_common()]


def _finding(names: Sequence[_Name], by_number: Sequence[Mention], owned: set[str]) -> Finding:
    spellings = Counter(name.written for name in names)
    value = max(spellings, key=lambda written: (not written.isupper(), not written[0].isupper(), spellings[written]))
    mentions = sorted({*(name.mention for name in names), *by_number})
    traits = {**name_traits(value), "owns label": float(bool(owned))}
    return Finding(value, tuple(mentions), traits, next(iter(_labels(names)), None), doubtful=bool(traits["misread"]))


def name_traits(name: str) -> dict[str, float]:
    folded = fold(name)
    words = folded.split() or [""]
    bare = re.sub(r"^(?:n|t|tert|iso|\d|[dl])-", "", folded)
    unbalanced = sum(map(name.count, "([{")) != sum(map(name.count, ")]}"))
    traits = {
        "reagent": bare in listed("reagents"),
        "systematic": has_locants(folded) and bool(SYSTEMATIC.search(folded)),
        "locants": has_locants(folded),
        "series letter": len(words) > 1 and part_of(name.split()[-1]) == Part.SERIES,
        "acid": "acid" in words,
        "everyday word": is_ordinary(folded),
        "short": len(name) < 7,
        "capitalised": name.isalpha() and name[0].isupper(),
        "weak ending": len(words) == 1 and bool(re.search(r"(?:al|an|on|ate|ane|[aeo]na|ina|o|ila)$", folded)),
        "odd ending": part_of(name) == Part.RARE and len(words) == 1,
        "ends in class": words[-1] in listed("classes") and not has_locants(folded),
        "misread": unbalanced or bool(_MISREAD.search(name)),
    }
    return {trait: float(holds) for trait, holds in traits.items()}


@lru_cache(maxsize=200_000)
def _trimmed(chunk: str) -> tuple[int, int, str]:
    """Where the word is in a chunk of text between spaces, and its letters for _RUN."""
    start, end = 0, len(chunk)
    while start < end and end - start < 300:
        word = chunk[start:end]
        depth = sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))
        if own := _OWN_LABEL.search(word):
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
    words, parts = [], []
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
    return between == " " and text.folded.startswith(("alpha", "beta", "α", "β"), word.start)


def _names(text: Text) -> Iterator[_Name]:
    words, parts = _words(text)
    for run in _RUN.finditer(parts):
        first, last = run.start(), run.end() - 1
        # A range of numbers before a name is not its locants.
        while parts[first] == Part.FRAGMENT and re.fullmatch(r"[(\[]?[\d,–-]*\d[)\]]?", text.raw[slice(*words[first])]):
            first += 1
        start, end = words[first].start, words[last].end
        written = _tidy(text.raw[start:end])
        plural = written.endswith("s") and (parts[last] in "PAT")
        members = list(_series(text, written.removesuffix("s") if plural else written, start, end, plural))
        if members and (parts[last] != Part.RARE or plural or members[0].label or len(members) > 1):
            yield from members
            continue
        label = BRACKETED.match(text.raw, end) or UNBRACKETED.match(text.raw, end)
        numbers = labels.expand(label[1]) if label else []
        sure = bool(label and label.re is BRACKETED and "[" not in label[0] and len(numbers) == 1)
        if plural or (parts[last] == Part.RARE and not sure):
            continue
        marks = {"numbered": sure, "percent": _PERCENT.match(text.raw, label.end() if sure and label else end)}
        marks["number follows"] = bool(label) and not sure
        mention = Mention(start, end, tuple(mark for mark, holds in marks.items() if holds))
        unbracketed = label and label.re is UNBRACKETED
        yield _Name(written, mention, numbers[0] if sure or unbracketed else None)


def _tidy(written: str) -> str:
    """Without the spaces that line breaks leave after hyphens and commas."""
    return re.sub(r"(?<=[-‐,]) | (?=-)", "", written)


def _series(text: Text, stem: str, start: int, end: int, plural: bool) -> Iterator[_Name]:
    """ "casearins A-C (1-3) and F (4)", and also the lone "casearin X"."""
    waiting: list[tuple[str, int]] = []
    found: list[_Name] = []
    position = end
    while (member := _MEMBER.match(text.raw, position)) and (position > end or member[0][0] == " "):
        if position == end and member.start(1) != end + 1:
            break
        if (
            member[1] in ("A", "I")
            and position > end
            and re.match(r" [a-z]{3}", text.raw[member.end() :][:4])
            and not plural
        ):
            break
        waiting += [(letter, member.end()) for letter in _letters(member[1], member[2])]
        position = member.end()
        if label := BRACKETED.match(text.raw, position):
            numbers = labels.expand(label[1])
            paired = numbers if len(numbers) == len(waiting) and "[" not in label[0] else []
            found += _members(stem, start, waiting, paired)
            waiting, position = [], label.end()
    yield from found + _members(stem, start, waiting, [])


def _members(stem: str, start: int, letters: Sequence[tuple[str, int]], numbers: Sequence[str]) -> list[_Name]:
    marks = ("series",) * (len(letters) > 1) + ("numbered",) * bool(numbers)
    return [
        _Name(f"{stem} {letter}", Mention(start, end, marks), numbers[index] if numbers else None)
        for index, (letter, end) in enumerate(letters)
    ]


def _letters(first: str, last: str | None) -> list[str]:
    if not last:
        return [first]
    if first in _ROMAN and last in _ROMAN and (first, last) != ("V", "X"):
        return _ROMAN[_ROMAN.index(first) : _ROMAN.index(last) + 1] or [first, last]
    if len(first) == len(last) == 1 and first < last:
        return [chr(code) for code in range(ord(first), ord(last) + 1)]
    if first[0] == last[0] and first[1:].isdigit() and last[1:].isdigit():
        return [first[0] + number for number in labels.expand(f"{first[1:]}-{last[1:]}")]
    return [first, last]

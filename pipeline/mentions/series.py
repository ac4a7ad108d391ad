"""Compounds that share a name and differ in a letter: "casearins A-C (1-3) and F (4)"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.mentions import labels
from pipeline.mentions.finding import Mention
from pipeline.mentions.labels import AND, BRACKETED, DASH

_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = [tens + unit for tens in ("", "X", "XX") for unit in _UNITS]
# A subscript is "Y(1)" in plain text. Atoms (H-21, O-methyl), and initials before an epithet, are no series letters.
_LETTER = (
    r"(?![HC]-\d|[IE]C50)(?:[IVX]{2,5}|[A-Z]{1,2}(?:-?\d{1,2}[a-z]?|\(\d\d?\))?|[A-Z][a-z]\d)['′]?"
    r"(?![\w(]|\.\s?[a-z]{4}|-[A-Za-z][a-z]{2})"
)
_LETTERED = re.compile(rf"(?: |{AND})({_LETTER})(?:{DASH}({_LETTER}))?")
_NUMBERED = re.compile(rf"(?: |{AND})(\d{{1,2}})(?:{DASH}(\d{{1,2}}))?(?= \([1-9]\d?[a-z]?[-–),])")
_ARTICLE = re.compile(r"[AI] [a-z]{3}")


class Name(NamedTuple):
    """One mention of a compound, and the paper's number for it if that follows."""

    written: str
    mention: Mention
    label: str | None


def series(text: str, stem: str, start: int, end: int, plural: bool) -> list[Name]:
    """The members that follow a name at `text[start:end]`, or the lone one of "casearin X" and "bastadin 8 (1)"."""
    waiting: list[tuple[str, int]] = []
    found: list[Name] = []
    position = end
    pattern = _NUMBERED if _NUMBERED.match(text, end) else _LETTERED
    while member := pattern.match(text, position):
        if member.start(1) != end + 1 if position == end else not plural and _ARTICLE.match(text, member.start(1)):
            break
        first, last = (re.sub(r"[()]", "", letter) for letter in member.groups(""))
        waiting += [(letter, member.end()) for letter in _letters(first, last)]
        position = member.end()
        if label := BRACKETED.match(text, position):
            numbers = labels.expand(label[1])
            found += _members(
                stem, start, waiting, numbers if len(numbers) == len(waiting) and "[" not in label[0] else []
            )
            waiting, position = [], label.end()
    return found + _members(stem, start, waiting, [])


def _members(stem: str, start: int, letters: Sequence[tuple[str, int]], numbers: Sequence[str]) -> list[Name]:
    marks = ("series",) * (len(letters) > 1) + ("numbered",) * bool(numbers)
    return [
        Name(f"{stem} {letter}", Mention(start, end, marks), numbers[index] if numbers else None)
        for index, (letter, end) in enumerate(letters)
    ]


def _letters(first: str, last: str) -> list[str]:
    if not last:
        return [first]
    if first in _ROMAN and last in _ROMAN and (first, last) != ("V", "X"):
        return _ROMAN[_ROMAN.index(first) : _ROMAN.index(last) + 1] or [first, last]
    if len(first) == len(last) == 1 and first < last:
        return [chr(code) for code in range(ord(first), ord(last) + 1)]
    stem = first.rstrip("0123456789")
    low, high = first.removeprefix(stem), last.removeprefix(stem)
    if low.isdigit() and high.isdigit():
        return [stem + number for number in labels.expand(f"{low}-{high}")]
    return [first, last]

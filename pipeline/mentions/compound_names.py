"""The runs of words in a text that make a compound's name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pipeline.mentions import labels, taxonomy
from pipeline.mentions.chemical_words import (
    Part,
    is_tail,
    part_of,
)
from pipeline.mentions.finding import Mention
from pipeline.mentions.labels import BRACKETED, UNBRACKETED
from pipeline.mentions.series import Name, series
from pipeline.mentions.text import Text
from pipeline.reading.document import Section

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


class _Word(NamedTuple):
    start: int
    end: int


@lru_cache(maxsize=200_000)
def _trimmed(chunk: str) -> tuple[int, int, str]:
    """Where the word is in a chunk of text between spaces, and its letters for _RUN."""
    start, end = 0, len(chunk)
    while start < end and end - start < 300:
        word = chunk[start:end]
        depth = open_brackets(word)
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


def compound_names(text: Text) -> Iterator[Name]:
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


def open_brackets(name: str) -> int:
    return sum(map(name.count, "([{")) - sum(map(name.count, ")]}"))


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """A bracket that opens inside a name closes after its last word; one before the name is not part of it."""
    if open_brackets(text[start:end]) <= 0:
        return start, end
    if text[start] in "([" and open_brackets(text[start + 1 : end]) == 0:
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


def _tidy(written: str) -> str:
    """Without the spaces that line breaks leave after hyphens and commas."""
    return re.sub(r"(?<=[-‐,]) | (?=-)|^-", "", written).replace("ß", "β")

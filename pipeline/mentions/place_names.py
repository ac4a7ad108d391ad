"""The words of a text that could name a place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pipeline.mentions import gazetteer
from pipeline.mentions.gazetteer import Place, is_area, place_key
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import is_ordinary, phrases, word_set, wordlist
from pipeline.reading.document import Section

LONGEST_NAME = 6
LONGEST_STATE = len("Rio Grande do Norte") + 2

_LETTERS = r"[^\W\d_]"
# Broken accents and line breaks leave marks and spaces inside a word.
_WORD = rf"[A-ZÀ-Þ]{_LETTERS}{{0,30}}(?:(?:[´˜ˆ¸~'’&%^\ufffd] ?|- ?)[a-zß-ÿ]{{1,20}}){{0,2}}"
_JOINER = "|".join(phrases(wordlist("places")["joiners"]))
_PHRASE = re.compile(rf"(?<!\w){_WORD}(?:[ -](?:(?:{_JOINER}) ){{0,2}}{_WORD}){{0,11}}")
_WORD_PATTERN = re.compile(_WORD)
_SPACED = re.compile(r"[^\s,.;()]{3,}")
_PERSON_BEFORE = re.compile(r"(?:\b[A-Z]\.|\b(?:Dra?|Profa?|Mrs?|Sra?)\.?|\bby|\bpor) ?(?:d[aeo]s? )?$")
_CODE_BEFORE = re.compile(r"[a-zß-ÿ][´)]? ?[-–,/(.]? ?$")

Span = tuple[int, int]


@dataclass(frozen=True)
class PlaceName:
    """Words that could be any of these places; none, for a reserve or a misread town."""

    start: int
    end: int
    key: str
    places: tuple[Place, ...]
    marks: tuple[str, ...] = ()


def place_names(text: Text) -> Iterator[PlaceName]:
    for phrase in _PHRASE.finditer(text.raw):
        if text.section_at(phrase.start()) == Section.REFERENCES and not is_collecting(text, phrase.start()):
            continue
        words = [word.span() for word in _WORD_PATTERN.finditer(text.raw, *phrase.span())]
        collecting = is_collecting(text, phrase.start())
        if collecting and len(words) > 1 and word_set("places", "reserves") & {text.folded[a:b] for a, b in words}:
            yield PlaceName(*phrase.span(), "", (), ("reserve",))
        first = 0
        while first < len(words):
            name, used = _longest(text, words[first : first + LONGEST_NAME])
            if collecting and (state := _misread_state(text, words[first][0], name)):
                yield state
                used = sum(start < state.end for start, _ in words[first:])
            elif name:
                part = _is_part(text, words[:first], words[first + used :], name)
                institute = text.has_cue("institution", phrase.start(), name.start)
                yield replace(name, marks=("part",) * part + ("institute",) * institute + name.marks)
            elif collecting or text.has_cue("nation", words[first][1], words[first][1] + 25):
                yield from _misread(text, words[first : first + 3])
            first += used


def _is_part(text: Text, before: Sequence[Span], after: Sequence[Span], name: PlaceName) -> bool:
    """Of a longer name: the Queiroz of "Luiz de Queiroz", but not the Lavras of "Universidade Federal de Lavras"."""
    if after and text.raw[name.end] == " " and text.folded[slice(*after[0])] not in word_set("places", "place_words"):
        return True
    if not before or text.raw[name.start - 1] != " ":
        return False
    return not (text.has_cue("institution", before[0][0], name.start) or text.has_cue("reserve", *before[-1]))


def is_collecting(text: Text, offset: int) -> bool:
    return text.has_cue("collected", max(0, offset - 200), offset)


def _longest(text: Text, words: Sequence[Span]) -> tuple[PlaceName | None, int]:
    start, first_end = words[0]
    for count in range(len(words), 0, -1):
        end = words[count - 1][1]
        key = place_key(text.folded[start:end])
        generic = key in word_set("places", "not_places") or key in word_set("places", "reserves")
        if len(key) > 2 and not generic and (places := gazetteer.named(key)):
            return PlaceName(start, end, key, places), count
    state = gazetteer.states().get(text.raw[start:first_end])
    if state and _CODE_BEFORE.search(text.raw, max(0, start - 5), start):
        return PlaceName(start, first_end, "", (state,), ("code",)), 1
    return None, 1


def _misread_state(text: Text, start: int, exact: PlaceName | None) -> PlaceName | None:
    """Of several words: "Minis Gerais" is the state, though there is a village called Minis."""
    if exact and any(map(is_area, exact.places)):
        return None
    ends = [word.end() for word in _SPACED.finditer(text.raw, start, start + LONGEST_STATE)]
    for end in reversed(ends[1:]):
        key = place_key(text.folded[start:end])
        if (state := closest(key, list(_states()))) and not (exact and exact.end >= end) and not gazetteer.named(key):
            return PlaceName(start, end, key, (_states()[state],), ("misread",))
    return None


def _misread(text: Text, words: Sequence[Span]) -> Iterator[PlaceName]:
    """Words that no place has, where a place is likely: a misread state, or perhaps a misread town."""
    start, states = words[0][0], _states()
    if follows_person(text, start):
        return
    for _, end in reversed(words):
        key = place_key(text.folded[start:end])
        if len(key) >= 5 and not is_ordinary(key):
            state = closest(key, list(states))
            yield PlaceName(start, end, key, (states[state],) if state else (), ("misread",))
            if state:
                return


@cache
def _states() -> dict[str, Place]:
    return {place_key(state.name): state for state in gazetteer.states().values()}


def closest(key: str, keys: Sequence[str]) -> str | None:
    match = process.extractOne(key, keys, scorer=OSA.distance, score_cutoff=1 if len(key) < 8 else 2)
    return match[0] if match else None


def follows_person(text: Text, start: int) -> bool:
    return bool(_PERSON_BEFORE.search(text.raw, max(0, start - 16), start))

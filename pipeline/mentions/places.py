"""Towns, regions, reserves and coordinates, each settled by the places named after it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pipeline.mentions import gazetteer
from pipeline.mentions.coordinates import find_positions
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.gazetteer import BRAZIL, Kind, Place, place_key
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import is_english, is_ordinary, phrases, wordlist
from pipeline.reading.document import Section

LONGEST_NAME = 6
QUALIFIER_REACH = 45
ADJACENT = 14
COORDINATES_KM = 60
WELL_KNOWN = 100_000
_WORDS = wordlist("places")
_LETTERS = r"[^\W\d_]"
# Broken accents and line breaks leave marks and spaces inside a word.
_WORD = rf"[A-ZÀ-Þ]{_LETTERS}{{0,30}}(?:(?:[´˜ˆ¸~'’&%] ?|- ?)[a-zß-ÿ]{{1,20}}){{0,2}}"
_JOINER = "|".join(phrases(_WORDS["joiners"]))
_PHRASE = re.compile(rf"(?<!\w){_WORD}(?:[ -](?:(?:{_JOINER}) ){{0,2}}{_WORD}){{0,11}}")
_WORD_PATTERN = re.compile(_WORD)
_REGION = "|".join(phrases(_WORDS["region_words"]))
_REGION_BEFORE = re.compile(rf"(?:{_REGION})s? (?:of|d[eoa]l?) $")
_REGION_AFTER = re.compile(rf" (?:{_REGION})\b(?! (?:univ|park))")
_TOWN_BEFORE = re.compile(rf"(?:{'|'.join(phrases(_WORDS['town_words']))}) (?:of|de) $")
_PERSON_BEFORE = re.compile(r"(?:\b[A-Z]\.|\b(?:Dra?|Profa?|Mrs?|Sra?)\.?|\bby|\bpor) ?(?:d[aeo]s? )?$")
_PERSON_AFTER = re.compile(r",? [A-Z]\.|,? et al|,? [A-Z]{1,3}[,;.] [A-Z][a-z]+ [A-Z]{1,3}\b|,? \(?(?:19|20)\d\d")
_CODE_BEFORE = re.compile(r"[a-zß-ÿ][´)]? ?[-–,/(.]? ?$")

Span = tuple[int, int]


@dataclass(frozen=True)
class _Name:
    """Words that could be any of these places; none, for a reserve or a misread town."""

    start: int
    end: int
    key: str
    places: tuple[Place, ...]
    marks: tuple[str, ...] = ()


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(phrases(_WORDS[name]))


def find_places(text: Text) -> list[Finding]:
    names = list(_names(text))
    countries = Counter(
        place.country for name in names for place in name.places if place.kind == Kind.COUNTRY or _is_state(place)
    )
    found: dict[Place, list[Mention]] = defaultdict(list)
    qualifying: set[int] = set()
    for index, name in enumerate(names):
        reach = min(name.end + QUALIFIER_REACH, text.sentence_at(name.start)[1] + 12)
        following = [later for later in names[index + 1 : index + 5] if later.start <= reach]
        for place, marks in _settle(text, name, following, countries, name.start in qualifying):
            found[place].append(Mention(name.start, name.end, (*name.marks, *marks)))
            if "qualified" in marks or (place.kind == Kind.TOWN and not is_ordinary(name.key)):
                qualifying.update(later.start for later in following if _contains(later, place))
    for position in find_positions(text.raw):
        if town := gazetteer.nearest_town(position.latitude, position.longitude, COORDINATES_KM):
            found[town].append(Mention(position.start, position.end, ("coordinates",)))
    return _findings(found, countries)


def _is_state(place: Place) -> bool:
    return place.kind == Kind.REGION and place.country == BRAZIL


def _names(text: Text) -> Iterator[_Name]:
    for phrase in _PHRASE.finditer(text.raw):
        if text.section_at(phrase.start()) == Section.REFERENCES and not _is_collecting(text, phrase.start()):
            continue
        words = [word.span() for word in _WORD_PATTERN.finditer(text.raw, *phrase.span())]
        collecting = _is_collecting(text, phrase.start())
        if collecting and len(words) > 1 and _listed("reserves") & {text.folded[a:b] for a, b in words}:
            yield _Name(*phrase.span(), "", (), ("reserve",))
        first = 0
        while first < len(words):
            name, used = _longest(text, words[first : first + LONGEST_NAME])
            if name:
                part = _is_part(text, words[:first], words[first + used :], name)
                institute = text.has_cue("institution", phrase.start(), name.start)
                yield replace(name, marks=("part",) * part + ("institute",) * institute + name.marks)
            elif collecting or text.has_cue("nation", words[first][1], words[first][1] + 25):
                yield from _misread(text, words[first : first + 3])
            first += used


def _is_part(text: Text, before: Sequence[Span], after: Sequence[Span], name: _Name) -> bool:
    """Of a longer name: the Queiroz of "Luiz de Queiroz", but not the Lavras of "Universidade Federal de Lavras"."""
    if after and text.raw[name.end] == " " and text.folded[slice(*after[0])] not in _listed("place_words"):
        return True
    if not before or text.raw[name.start - 1] != " ":
        return False
    return not (text.has_cue("institution", before[0][0], name.start) or text.has_cue("reserve", *before[-1]))


def _is_collecting(text: Text, offset: int) -> bool:
    return text.has_cue("collected", max(0, offset - 200), offset)


def _longest(text: Text, words: Sequence[Span]) -> tuple[_Name | None, int]:
    start, first_end = words[0]
    for count in range(len(words), 0, -1):
        end = words[count - 1][1]
        key = place_key(text.folded[start:end])
        generic = key in _listed("not_places") or key in _listed("reserves")
        if len(key) > 2 and not generic and (places := gazetteer.named(key)):
            return _Name(start, end, key, places), count
    state = gazetteer.states().get(text.raw[start:first_end])
    if state and _CODE_BEFORE.search(text.raw, max(0, start - 5), start):
        return _Name(start, first_end, "", (state,), ("code",)), 1
    return None, 1


def _misread(text: Text, words: Sequence[Span]) -> Iterator[_Name]:
    """Words that no place has, where a place is likely: a misread state, or perhaps a misread town."""
    start, states = words[0][0], _states()
    if _PERSON_BEFORE.search(text.raw, max(0, start - 16), start):
        return
    for _, end in reversed(words):
        key = place_key(text.folded[start:end])
        if len(key) >= 5 and not is_ordinary(key):
            state = _closest(key, list(states))
            yield _Name(start, end, key, (states[state],) if state else (), ("misread",))
            if state:
                return


@cache
def _states() -> dict[str, Place]:
    return {place_key(state.name): state for state in gazetteer.states().values()}


def _closest(key: str, keys: Sequence[str]) -> str | None:
    match = process.extractOne(key, keys, scorer=OSA.distance, score_cutoff=1 if len(key) < 8 else 2)
    return match[0] if match else None


def _contains(name: _Name, place: Place) -> bool:
    return any(
        other.kind > place.kind and (other.area == place.area if _is_state(other) else other.country == place.country)
        for other in name.places
    )


def _contradicts(name: _Name, town: Place) -> bool:
    """A small town that is followed by another state or country is a namesake that the gazetteer lacks."""
    area = any(place.kind == Kind.COUNTRY or _is_state(place) for place in name.places)
    return area and town.population < WELL_KNOWN and not _contains(name, town)


def _settle(
    text: Text, name: _Name, following: Sequence[_Name], countries: Counter[str], qualifies: bool
) -> Iterator[tuple[Place, tuple[str, ...]]]:
    """The places that a name stands for here, with their marks."""
    following = [later for later in following if later.start >= name.end]
    if not name.places:
        yield from _unlisted(text, name, following, countries)
        return
    before = max(0, name.start - 16)
    called_region = bool(
        _REGION_BEFORE.search(text.folded, before, name.start) or _REGION_AFTER.match(text.folded, name.end)
    )

    called_town = _TOWN_BEFORE.search(text.folded, max(0, name.start - 20), name.start)
    if called_town and (towns := tuple(place for place in name.places if place.kind == Kind.TOWN)):
        name = replace(name, places=towns)

    def support(place: Place) -> tuple[int, bool, int]:
        qualifiers = sum(_contains(later, place) for later in following)
        return qualifiers, countries[place.country] > 0, place.population + WELL_KNOWN * countries[place.country]

    person = _PERSON_BEFORE.search(text.raw, before, name.start) or _PERSON_AFTER.match(text.raw, name.end)
    areas = [place for place in name.places if place.kind != Kind.TOWN]
    area = max(areas, key=lambda p: (p.kind, support(p)[0], _is_state(p), support(p)), default=None)
    town = max((place for place in name.places if place.kind == Kind.TOWN), key=support, default=None)
    if area and area.kind == Kind.REGION and area.country != BRAZIL:
        believable = support(area)[0] or (not person and not is_ordinary(name.key) and support(area)[1])
        twin = town and town.country == area.country and not called_region and not qualifies
        area = area if (believable or called_region) and not twin else None
    if area and ("code" not in name.marks or qualifies or _is_collecting(text, name.start)):
        marks = {"qualifies": qualifies, "qualified": support(area)[0], "called region": called_region}
        yield area, tuple(mark for mark, holds in marks.items() if holds)
    if not town or called_region or (area and (qualifies or area.kind == Kind.COUNTRY or area.country != town.country)):
        return
    if area and _is_state(area) and area.area != town.area:
        return
    qualifiers, country_named, _ = support(town)
    if following and following[0].start - name.end < ADJACENT and _contradicts(following[0], town):
        return
    locative = text.has_cue("locative", max(0, name.start - 6), name.start)
    famous, collecting = town.population >= WELL_KNOWN, _is_collecting(text, name.start)
    distinctive = " " in town.name and len(name.key) > 10 and "part" not in name.marks
    if qualifiers and not (person and not locative and not famous):
        adjacent = following[0].start - name.end < ADJACENT and _contains(following[0], town)
        if adjacent or famous or not is_ordinary(name.key) or (collecting and locative and not is_english(name.key)):
            yield town, ("qualified", *(("adjacent",) * adjacent))
    elif person:
        return
    elif country_named or not countries:
        given = collecting and "part" not in name.marks and (locative or not is_ordinary(name.key))
        if famous or distinctive or (given and not is_english(name.key)):
            yield town, ()
    elif famous and locative and collecting:
        yield town, ()


def _unlisted(
    text: Text, name: _Name, following: Sequence[_Name], countries: Counter[str]
) -> Iterator[tuple[Place, tuple[str, ...]]]:
    areas = [place for later in following for place in later.places if place.kind == Kind.COUNTRY or _is_state(place)]
    if "reserve" in name.marks:
        areas = areas or [place for later in following for place in later.places if countries[place.country]]
        if areas:
            written = gazetteer.without_accents(text.raw[name.start : name.end])
            yield Place(written, Kind.TOWN, areas[0].country, areas[0].area), ("qualified",)
    elif areas and (key := _closest(name.key, gazetteer.town_keys(areas[0].area))):
        yield next(place for place in gazetteer.named(key) if place.area == areas[0].area), ("qualified",)


def _findings(found: dict[Place, list[Mention]], countries: Counter[str]) -> list[Finding]:
    by_value: dict[str, list[Place]] = defaultdict(list)
    for place in found:
        by_value[place.value].append(place)
    most = max(countries.values(), default=1)
    findings = []
    for value, places in by_value.items():
        place, mentions = places[0], sorted({mention for place in places for mention in found[place]})
        traits = {
            Kind(place.kind).name.lower(): 1.0,
            "size": place.size,
            "ordinary word": float(place.kind == Kind.TOWN and is_ordinary(place.name.lower())),
            "country share": countries[place.country] / most,
            "whole of Brazil": float(place.kind == Kind.COUNTRY and place.country == BRAZIL),
        }
        findings.append(Finding(value, tuple(mentions), traits, doubtful=all("misread" in m.marks for m in mentions)))
    return findings

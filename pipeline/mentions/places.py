"""Towns, regions, reserves and coordinates, each settled by the places named after it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pipeline.mentions import gazetteer
from pipeline.mentions.coordinates import find_positions
from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.gazetteer import BRAZIL, Kind, Place, is_area, is_state
from pipeline.mentions.place_names import PlaceName, closest, follows_person, is_collecting, place_names
from pipeline.mentions.reserves import find_reserves
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import is_english, is_ordinary, phrases, wordlist
from pipeline.reading.document import Section

QUALIFIER_REACH = 45
TOWN_REACH = 60
ADJACENT = 14
COORDINATES_KM = 60
WELL_KNOWN = 100_000
_WORDS = wordlist("places")
_REGION = "|".join(phrases(_WORDS["region_words"]))
_REGION_BEFORE = re.compile(rf"(?:{_REGION})s? (?:of|d[eoa]l?) $")
_REGION_AFTER = re.compile(rf" (?:{_REGION})\b(?! (?:univ|park))")
_TOWN_BEFORE = re.compile(rf"(?:{'|'.join(phrases(_WORDS['town_words']))}) (?:of|de) $")
_AT_BEFORE = re.compile(r"\b(?:in|at|near|em|en|village of) $")
_PERSON_AFTER = re.compile(r",? [A-Z]\.|,? et al|,? [A-Z]{1,3}[,;.] [A-Z][a-z]+ [A-Z]{1,3}\b|,? \(?(?:19|20)\d\d")


def find_places(text: Text) -> list[Finding]:
    reserves = [found for found in find_reserves(text.folded) if text.section_at(found[0]) != Section.REFERENCES]
    # The Cipó of "Serra do Cipó" is not the town of that name.
    names = [
        name
        for name in place_names(text)
        if not (name.places and any(start <= name.start < end for start, end, _ in reserves))
    ]
    countries = Counter(place.country for name in names for place in name.places if is_area(place))
    found: dict[Place, list[Mention]] = defaultdict(list)
    qualifying: set[int] = set()
    for index, name in enumerate(names):
        reach = min(name.end + QUALIFIER_REACH, text.sentence_at(name.start)[1] + 12)
        following = [later for later in names[index + 1 : index + 5] if name.end <= later.start <= reach]
        for place, marks in _Setting(text, name, following, countries, name.start in qualifying).places():
            within = ("before town",) * _is_before_town(text, name, following)
            found[place].append(Mention(name.start, name.end, (*name.marks, *marks, *within)))
            if "qualified" in marks or (place.kind == Kind.TOWN and not is_ordinary(name.key)):
                qualifying.update(later.start for later in following if _contains(later, place))
    for start, end, gateway in reserves:
        # Large reserves span several towns, so one that the paper gives itself comes first.
        if not any(end <= name.start < end + TOWN_REACH and _is_town(name) for name in names):
            found[gateway].append(Mention(start, end, ("gateway", "qualified")))
    for position in find_positions(text.raw):
        if town := gazetteer.nearest_town(position.latitude, position.longitude, COORDINATES_KM):
            found[town].append(Mention(position.start, position.end, ("coordinates",)))
    return _findings(found, countries)


def _is_before_town(text: Text, name: PlaceName, following: Sequence[PlaceName]) -> bool:
    """An address runs from the small to the large, so "University of Nairobi, Kisumu" is in Kisumu."""
    return any(text.raw[name.end : later.start] == ", " and _is_town(later) for later in following)


def _is_town(name: PlaceName) -> bool:
    return {place.kind for place in name.places} == {Kind.TOWN} and "part" not in name.marks


def _within(place: Place, area: Place) -> bool:
    return area.area == place.area if is_state(area) else area.country == place.country


def _contains(name: PlaceName, place: Place) -> bool:
    return any(other.kind > place.kind and _within(place, other) for other in name.places)


@dataclass(frozen=True)
class _Setting:
    """A name in its surroundings. It `qualifies` when it is the state or country of a place just before it."""

    text: Text
    name: PlaceName
    following: Sequence[PlaceName]
    countries: Counter[str]
    qualifies: bool

    def places(self) -> Iterator[tuple[Place, tuple[str, ...]]]:
        """What the name stands for here, with marks. "São Paulo, Brazil" is both the state and the city."""
        if not self.name.places:
            yield from self._unlisted()
            return
        town = max((place for place in self.name.places if place.kind == Kind.TOWN), key=self._support, default=None)
        area = None if town and self._follows(_TOWN_BEFORE) else self._area(town)
        if area and ("code" not in self.name.marks or self.qualifies or self._collecting):
            yield area, ("qualifies",) * self.qualifies + ("qualified",) * bool(self._qualifiers(area))
        if not town or self._called_region or self._contradicts(town):
            return
        if area and (self.qualifies or area.kind == Kind.COUNTRY or not _within(town, area)):
            return
        if self._qualifiers(town) and not (self._person and not self._locative and town.population < WELL_KNOWN):
            adjacent = self._adjacent and _contains(self.following[0], town)
            if adjacent or self._believable_when_qualified(town):
                yield town, ("qualified", *("adjacent",) * adjacent)
        elif not self._person and self._believable_alone(town):
            yield town, ()

    def _area(self, town: Place | None) -> Place | None:
        areas = [place for place in self.name.places if place.kind != Kind.TOWN]
        area = max(areas, key=lambda p: (p.kind, self._qualifiers(p), is_state(p), self._support(p)), default=None)
        if not area or area.kind == Kind.COUNTRY or is_state(area) or self._called_region:
            return area
        # Many regions are named after their chief town, and many are spelled like a word or a surname.
        chief_town = town and town.country == area.country and not self.qualifies
        plain = not self._person and not is_ordinary(self.name.key) and self.countries[area.country]
        return area if not chief_town and (self._qualifiers(area) or plain) else None

    def _believable_when_qualified(self, town: Place) -> bool:
        given = self._collecting and self._locative and not is_english(self.name.key)
        return town.population >= WELL_KNOWN or not is_ordinary(self.name.key) or given

    def _believable_alone(self, town: Place) -> bool:
        key, part, famous = self.name.key, "part" in self.name.marks, town.population >= WELL_KNOWN
        if self.countries and not self.countries[town.country]:
            return famous and self._locative and self._collecting
        distinctive = " " in town.name and len(key) > (14 if part else 10)
        given = self._collecting and not part and (self._locative or not is_ordinary(key)) and not is_english(key)
        return famous or distinctive or given

    def _contradicts(self, town: Place) -> bool:
        """A small town that is followed by another state or country is a namesake that the gazetteer lacks."""
        stated = self._adjacent and any(map(is_area, self.following[0].places))
        return stated and town.population < WELL_KNOWN and not _contains(self.following[0], town)

    def _unlisted(self) -> Iterator[tuple[Place, tuple[str, ...]]]:
        """A misread town takes the gazetteer's spelling. A reserve or a village keeps the paper's."""
        later = [place for name in self.following for place in name.places]
        reserve = "reserve" in self.name.marks
        areas = [*filter(is_area, later), *(place for place in later if reserve and self.countries[place.country])]
        if not areas:
            return
        area = areas[0]
        if not reserve and (key := closest(self.name.key, gazetteer.town_keys(area.area))):
            yield next(place for place in gazetteer.named(key) if place.area == area.area), ("qualified",)
        elif reserve or (self._collecting and self._adjacent and self._follows(_AT_BEFORE)):
            written = gazetteer.without_accents(self.text.raw[self.name.start : self.name.end])
            yield Place(written, Kind.TOWN, area.country, area.area), ("qualified", "reserve")

    def _qualifiers(self, place: Place) -> int:
        return sum(_contains(later, place) for later in self.following)

    def _support(self, place: Place) -> tuple[int, bool, int]:
        named = self.countries[place.country]
        return self._qualifiers(place), named > 0, place.population + WELL_KNOWN * named

    def _follows(self, words: re.Pattern[str]) -> bool:
        return bool(words.search(self.text.folded, max(0, self.name.start - 20), self.name.start))

    @property
    def _adjacent(self) -> bool:
        return bool(self.following) and self.following[0].start - self.name.end < ADJACENT

    @property
    def _called_region(self) -> bool:
        return self._follows(_REGION_BEFORE) or bool(_REGION_AFTER.match(self.text.folded, self.name.end))

    @property
    def _collecting(self) -> bool:
        return is_collecting(self.text, self.name.start)

    @property
    def _locative(self) -> bool:
        return self.text.has_cue("locative", self.name.start - len("near the "), self.name.start)

    @property
    def _person(self) -> bool:
        return follows_person(self.text, self.name.start) or bool(_PERSON_AFTER.match(self.text.raw, self.name.end))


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
        guessed = all({"misread", "gateway"} & set(mention.marks) for mention in mentions)
        findings.append(Finding(value, tuple(mentions), traits, doubtful=guessed))
    return findings

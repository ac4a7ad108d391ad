"""What the taxonomy and the gazetteer know of a value."""

import re
from dataclasses import dataclass

from pipeline.mentions import gazetteer, taxonomy
from pipeline.mentions.gazetteer import NO_TOWN, Place, place_key
from pipeline.mentions.reserves import find_reserves
from pipeline.mentions.wordlists import is_ordinary, wordlist
from pipeline.properties import Property
from pipeline.spelling import fold, without_family


@dataclass(frozen=True)
class Facts:
    """`taxon_id` is NCBI's for the species, or for the genus when the value is "Genus sp."."""

    family: str | None = None
    taxon_id: int | None = None
    geonames_id: int | None = None
    latitude: float | None = None
    longitude: float | None = None


def facts(prop: Property, value: str) -> Facts:
    if prop == Property.SPECIES:
        return _of_species(value)
    return _of_site(value) if prop == Property.SITE else Facts()


def prepare() -> None:
    """Build the indexes of places and words if this machine lacks them, so that the first paper needn't wait."""
    gazetteer.named("")
    is_ordinary("")


def starter_values(prop: Property) -> list[str]:
    return list(wordlist(prop)["values"]) if prop in (Property.BIOACTIVITY, Property.TYPE) else []


def _of_species(value: str) -> Facts:
    genus, epithet, *_ = [*re.findall(r"[a-z][a-z-]+", fold(without_family(value))), "sp", "sp"]
    genus = genus.capitalize()
    taxon = taxonomy.taxon(genus if epithet in ("sp", "spp") else f"{genus} {epithet}")
    relative = taxon or taxonomy.taxon(genus)
    stated = re.search(wordlist("species")["family"], value)
    return Facts((relative and relative.family) or (stated and stated[0]) or None, taxon.id if taxon else None)


def _of_site(value: str) -> Facts:
    """A state or country lies in the midst of its towns, and a well-known reserve at its town."""
    if town := gazetteer.town_of(value):
        return Facts(None, None, town.id, *_rounded(town))
    if reserve := next(find_reserves(fold(value)), None):
        return Facts(None, None, None, *_rounded(reserve[2]))
    whole = value.removeprefix(f"{NO_TOWN}/").strip()
    areas = [*gazetteer.named(place_key(whole)), *filter(None, [gazetteer.states().get(whole)])]
    if area := next(filter(gazetteer.is_area, sorted(areas, key=lambda place: -place.kind)), None):
        return Facts(None, None, area.id or None, *_rounded(gazetteer.middle_town(area)))
    return Facts()


def _rounded(place: Place | None) -> tuple[float | None, float | None]:
    return (round(place.latitude, 4), round(place.longitude, 4)) if place else (None, None)

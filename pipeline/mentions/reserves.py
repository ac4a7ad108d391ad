"""Well-known reserves and field stations, each tied to a town of the gazetteer."""

from collections.abc import Iterator
from functools import cache

from pipeline.mentions import gazetteer
from pipeline.mentions.gazetteer import Place
from pipeline.mentions.phrases import Phrases
from pipeline.mentions.wordlists import phrases, wordlist


@cache
def _names() -> Phrases[str]:
    return Phrases((name, town) for town, listing in wordlist("reserves").items() for name in phrases(listing))


def find_reserves(folded: str) -> Iterator[tuple[int, int, Place]]:
    """Where each is named, and its town."""
    return ((start, end, town) for start, end, site in _names().find(folded) if (town := gazetteer.town_of(site)))

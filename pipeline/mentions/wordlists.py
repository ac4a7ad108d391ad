"""Our own word lists, and the ordinary words of English, Portuguese and Spanish."""

import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pipeline.downloads import cache_folder
from pipeline.memo import fingerprint, remembered
from pipeline.spelling import fold

# The spell checker gives this count to the words that it has only from a dictionary, "quercetin" among them.
UNATTESTED = 50


@cache
def wordlist(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words" / f"{name}.toml").read_text(encoding="utf-8"))


def phrases(listing: str) -> list[str]:
    """Lists are written as text with commas, which is kinder to read and edit than an array."""
    return [phrase for part in listing.split(",") if (phrase := part.strip())]


@cache
def word_set(file: str, name: str) -> frozenset[str]:
    return frozenset(phrases(wordlist(file)[name]))


def derived(name: str, layout: object, packages: Iterable[str], make: Callable[[], bytes]) -> bytes:
    """An index that is built once from the data of these packages, and again when they or its layout change."""
    return remembered(cache_folder() / "indexes", f"{name}-{fingerprint(layout, [*map(version, packages)])}", make)


@cache
def ordinary_words(*languages: str) -> frozenset[str]:
    """Folded words of everyday speech."""

    def make() -> bytes:
        from spellchecker import SpellChecker

        counts = [SpellChecker(language).word_frequency.dictionary for language in languages]
        return fold(",".join(word for words in counts for word, count in words.items() if count > UNATTESTED)).encode()

    return frozenset(derived("words", languages, ["pyspellchecker"], make).decode().split(","))


def is_english(word: str) -> bool:
    return word in ordinary_words("en")


def is_ordinary(word: str) -> bool:
    return is_english(word) or word in ordinary_words("pt", "es")

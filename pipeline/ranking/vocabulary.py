"""The values that a group already has, and which of them a mention is."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process

from pipeline.mentions import taxonomy
from pipeline.mentions.activities import INHIBITION, starter_for
from pipeline.mentions.gazetteer import NO_TOWN
from pipeline.mentions.phrases import Phrases
from pipeline.mentions.species import UNNAMED
from pipeline.properties import Property
from pipeline.ranking.resemblance import Resemblance
from pipeline.spelling import fold, name_key, near, term_key, without_family

SHORTEST_PHRASE = 4
_SYNONYMS = re.compile(r";")
_NAME_SYNONYMS = re.compile(r";|(?<=[a-z]{3}), (?=\S)|(?<=[a-z] [A-Z]), ")
_WITH_MORE = re.compile(r"([A-Z][a-z]+ [a-z-]{3,}) [^(]")
INHIBITS = re.compile(r"\binh?i?bi", re.I)
# "Inhibition" and "activity" are said in too many ways to be asked for by their letters.
_STEM = re.compile(r"\b(?!inh?i?bi|activ)([a-z]{3,6})[a-z]*")
_SEVERAL = re.compile(r" ?, ?")


@dataclass(frozen=True)
class KnownTerm:
    """`papers` is the number of training papers that have it."""

    property: Property
    value: str
    synonyms: tuple[str, ...] = ()
    papers: int = 0


class Terms:
    """The known terms of one property. Indexes are built when first needed."""

    def __init__(self, prop: Property, terms: Iterable[KnownTerm]) -> None:
        self.prop = prop
        self.terms = list(terms)
        self.papers = {term.value: term.papers for term in self.terms}

    @cached_property
    def spellings(self) -> list[tuple[str, str]]:
        """Each way of writing a term, with its value. Imported cells join synonyms with semicolons."""
        separator = _NAME_SYNONYMS if self.prop == Property.NAME else _SYNONYMS
        whole = [(text, term.value) for term in self.terms for text in (term.value, *term.synonyms)]
        parts = [(part.strip(), value) for text, value in whole for part in separator.split(text) if part.strip()]
        return list(dict.fromkeys(whole + parts))

    def same(self, text: str) -> list[str]:
        """The terms that this is a spelling of, the closest first."""
        if exact := self._keys.get(self._key(text)):
            return sorted(
                dict.fromkeys(exact), key=lambda value: term_key(self.prop, value) != term_key(self.prop, text)
            )
        if self.prop == Property.NAME:
            return []
        neighbours = self._beginnings.get(self._key(text)[:2], {})
        close = process.extract(self._key(text), neighbours, scorer=fuzz.ratio, score_cutoff=80)
        found = [
            value
            for _, _, (spelling, value) in close
            if near(self.prop, text, spelling) and not self._both_listed(text, spelling)
        ]
        return list(dict.fromkeys(found)) or self._starters.get(text, [])

    def related(self, text: str) -> list[str]:
        """Terms that this stands for in part: cells that hold several values, and synonyms of our activities."""
        return self._parts.get(self._key(text), []) + self._starters.get(text, [])

    @cached_property
    def phrases(self) -> Phrases[str]:
        """The terms as a paper would write them."""
        return Phrases(
            (phrase, value)
            for spelling, value in self.spellings
            if len(phrase := self._as_written(spelling)) >= SHORTEST_PHRASE
        )

    @cached_property
    def stems(self) -> Phrases[tuple[str, frozenset[str], str]]:
        """For activities of several words: how each word begins, with the others and the value."""
        spellings = self.spellings if self.prop == Property.BIOACTIVITY else []
        stemmed = ((frozenset(_STEM.findall(fold(self.telling(text)))), value) for text, value in spellings)
        return Phrases((f"{stem}*", (stem, all_, value)) for all_, value in stemmed if len(all_) > 1 for stem in all_)

    @cached_property
    def resemblance(self) -> Resemblance:
        return Resemblance([(self.telling(text), value) for text, value in self.spellings + self._pieces])

    def telling(self, spelling: str) -> str:
        """The part of a value that a paper would spell out."""
        if self.prop == Property.SITE:
            return "" if spelling.startswith(NO_TOWN) else spelling.partition("/")[0]
        return spelling.lower().removeprefix(INHIBITION.lower()) if self.prop == Property.BIOACTIVITY else spelling

    def _as_written(self, spelling: str) -> str:
        phrase = self.telling(spelling).replace("*", "")
        if self.prop == Property.SPECIES:
            return without_family(phrase).removesuffix(f" {UNNAMED}")
        return phrase + "*" if self.prop == Property.BIOACTIVITY and phrase else phrase

    def _key(self, text: str) -> str:
        return name_key(text) if self.prop == Property.NAME else term_key(self.prop, text)

    def _both_listed(self, a: str, b: str) -> bool:
        return self.prop == Property.SPECIES and all(taxonomy.is_listed(without_family(name)) for name in (a, b))

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        return _grouped((self._key(spelling), value) for spelling, value in self.spellings)

    @cached_property
    def _beginnings(self) -> dict[str, dict[tuple[str, str], str]]:
        keys: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
        for spelling, value in self.spellings:
            keys[self._key(spelling)[:2]][spelling, value] = self._key(spelling)
        return keys

    @cached_property
    def _parts(self) -> dict[str, list[str]]:
        return _grouped((self._key(part), value) for part, value in self._pieces)

    @cached_property
    def _pieces(self) -> list[tuple[str, str]]:
        """The values in a cell that has several, and the binomial of a name with an author or a variety."""
        if self.prop == Property.NAME:
            return []
        pieces = [(part, value) for text, value in self.spellings for part in _SEVERAL.split(text) if part != text]
        if self.prop == Property.SPECIES:
            pieces += [(match[1], value) for text, value in self.spellings if (match := _WITH_MORE.match(text))]
        return [(part, value) for part, value in pieces if self.prop != Property.SITE or "/" in part]

    @cached_property
    def _starters(self) -> dict[str, list[str]]:
        spellings = self.spellings if self.prop == Property.BIOACTIVITY else []
        return _grouped((starter, value) for text, value in spellings if (starter := starter_for(text)))


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in dict.fromkeys(pairs):
        groups[key].append(value)
    return dict(groups)


class Vocabulary:
    """Build it once and use it for many papers."""

    def __init__(self, terms: Iterable[KnownTerm] = ()) -> None:
        known = list(terms)
        self._terms = {prop: Terms(prop, (term for term in known if term.property == prop)) for prop in Property}

    def __getitem__(self, prop: Property) -> Terms:
        return self._terms[prop]

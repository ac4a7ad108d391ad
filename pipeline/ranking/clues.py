"""What a paper has that a cue can be learned for."""

import re
from collections.abc import Sequence

from pipeline.mentions.finding import Finding
from pipeline.mentions.text import Text
from pipeline.properties import Property
from pipeline.spelling import fold, without_family

COLLECTING_REACH = 220
ADDRESSES = 3
_WORD = re.compile(r"[a-z]{4,30}")
_PROPER = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]{3,30}")


def words_of(passage: str) -> frozenset[str]:
    return frozenset(_WORD.findall(fold(passage)))


def subject_clues(text: Text, sources: Sequence[Finding], places: Sequence[Finding]) -> frozenset[str]:
    """The likely source organisms, and the first towns that stand in addresses."""
    species = [without_family(source.value) for source in sources]
    addresses = sorted(
        (mention.start, place.value)
        for place in places
        for mention in place.mentions
        if "town" in place.traits and text.has_cue("institution", max(0, mention.start - 120), mention.start)
    )
    towns = list(dict.fromkeys(town for _, town in addresses))[:ADDRESSES]
    return frozenset(
        [f"species:{name}" for name in species]
        + [f"genus:{name.partition(' ')[0]}" for name in species]
        + [f"authors:{town}" for town in towns]
    )


def word_clues(prop: Property, text: Text) -> frozenset[str]:
    """For a site, the proper names that follow "collected"; for an activity, every word."""
    if prop == Property.SITE:
        # Who identified the material, and where it is kept, come next and say nothing of where it grew.
        passages = (
            text.raw[start : text.next_cue("herbarium", start, start + COLLECTING_REACH)]
            for start in text.cues["collected"]
        )
        return words_of(" ".join(word for passage in passages for word in _PROPER.findall(passage)))
    return words_of(text.folded) if prop == Property.BIOACTIVITY else frozenset()

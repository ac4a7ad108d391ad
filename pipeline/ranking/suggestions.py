"""What is offered for a paper. Everything here survives a round trip through msgspec's JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from pipeline.properties import Property


@dataclass(frozen=True)
class Evidence:
    """`text` is the sentence. The mention is `document.paragraphs[paragraph].text[start:end]`."""

    text: str
    page: int | None
    paragraph: int
    start: int
    end: int


@dataclass(frozen=True)
class Suggestion:
    """`score` is the probability that a curator accepts the value; `doubtful` marks one that looks misread."""

    value: str
    score: float
    evidence: tuple[Evidence, ...] = ()
    similar_papers: tuple[str, ...] = ()
    why: tuple[str, ...] = ()
    label: str | None = None
    host: str | None = None
    doubtful: bool = False


@dataclass(frozen=True)
class Link:
    name: str
    species: str
    score: float


class Outcome(StrEnum):
    ACTIVE = "active"
    WEAK = "weak"
    INACTIVE = "inactive"


@dataclass(frozen=True)
class ActivityLink:
    """`name` is None when the result is the extract's or the oil's."""

    name: str | None
    activity: str
    outcome: Outcome
    score: float


@dataclass(frozen=True)
class Suggestions:
    by_property: Mapping[Property, tuple[Suggestion, ...]] = field(default_factory=dict)
    links: tuple[Link, ...] = ()
    activity_links: tuple[ActivityLink, ...] = ()

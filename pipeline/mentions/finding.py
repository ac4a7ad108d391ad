"""A value that a paper mentions, and where."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Mention(NamedTuple):
    """Offsets are into `Text.raw`. Marks say how the value is written there: "abbreviated", "numbered"..."""

    start: int
    end: int
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Finding:
    """Traits are what is known of the value as a whole, each from 0 to about 1."""

    value: str
    mentions: tuple[Mention, ...] = ()
    traits: Mapping[str, float] = field(default_factory=dict)
    label: str | None = None
    host: str | None = None
    doubtful: bool = False

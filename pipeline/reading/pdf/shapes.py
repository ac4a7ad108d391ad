"""Text on a page. Coordinates are turned so that it reads left to right, and y grows down the page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pipeline.reading.document import Section

ASCENT, DESCENT = 0.8, 0.22
SAME_SIZE = 0.045


class Token(NamedTuple):
    """A word, or the part of one that is in one style."""

    text: str
    x0: float
    x1: float
    baseline: float
    size: float
    italic: bool
    bold: bool
    spaced: bool


class Frame(NamedTuple):
    """The text of a page that runs in one direction, with the matrix that takes it to the page as shown."""

    page: int
    matrix: tuple[float, ...]
    top: float
    height: float
    recognised: bool


class Line:
    def __init__(self, tokens: Sequence[Token], frame: Frame) -> None:
        self.tokens, self.frame = tokens, frame
        self.text = "".join([f" {token.text}" if token.spaced else token.text for token in tokens]).lstrip()
        self.size = commonest((token.size, len(token.text)) for token in tokens)
        self.baseline = next(token.baseline for token in tokens if token.size == self.size)
        self.x0, self.x1 = tokens[0].x0, tokens[-1].x1
        self.y0, self.y1 = self.baseline - ASCENT * self.size, self.baseline + DESCENT * self.size

    @cached_property
    def style(self) -> tuple[bool, bool]:
        """Whether all its words are bold, and whether all are italic."""
        lettered = [
            token for token in self.tokens if token.text[:2].isalpha() and token.text[0].isascii()
        ] or self.tokens
        return all(token.bold for token in lettered), all(token.italic for token in lettered)

    @cached_property
    def tabular(self) -> bool:
        """Wide gaps that justifying does not explain. One after a list's number does not count."""
        gaps = [right.x0 - left.x1 for left, right in pairwise(self.tokens) if right.spaced]
        if gaps and gaps[-1] > 2 * self.size and self.tokens[-1].text[-1].isdigit() and len(gaps) < 3:
            return True
        if max(gaps[1:] if len(self.tokens[0].text) < 8 else gaps, default=0) < self.size:
            return False
        return max(gaps) > 1.8 * median(gaps) or sum(map(str.islower, self.text)) < len(self.text) / 2


@dataclass(eq=False)
class Block:
    """Lines that belong together: a paragraph, or as much of one as a column holds; or a table's rows."""

    lines: list[Line]
    section: Section = Section.FRONT
    heading: bool = False
    footnote: bool = False
    rows: list[list[list[Line]]] | None = None

    def __post_init__(self) -> None:
        self.text = " ".join(line.text for line in self.lines)
        self.size = commonest((line.size, len(line.text)) for line in self.lines)
        self.x0, self.x1 = min(line.x0 for line in self.lines), max(line.x1 for line in self.lines)
        self.y0, self.y1 = min(line.y0 for line in self.lines), max(line.y1 for line in self.lines)
        self.frame = self.lines[0].frame


class Body(NamedTuple):
    """How the paper sets its running text."""

    size: float
    width: float
    leading: float


def commonest(weighted: Iterable[tuple[float, int]]) -> float:
    totals: dict[float, int] = {}
    for value, weight in weighted:
        totals[value] = totals.get(value, 0) + weight
    return max(totals, key=totals.__getitem__)


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= SAME_SIZE * max(one, other)


def overlap(one: Line | Block, other: Line | Block) -> float:
    return min(one.x1, other.x1) - max(one.x0, other.x0)


def measure_body(lines: Sequence[Line]) -> Body:
    """From the first part of the paper, since references in smaller type can outweigh the rest."""
    wordy = [line for line in lines if len(line.text) > 30 and not line.tabular] or list(lines)
    wordy = wordy[: max(60, len(wordy) * 2 // 3)]
    size = commonest((line.size, len(line.text)) for line in wordy)
    running = [line for line in wordy if same_size(line.size, size)]
    steps = Counter(round(below.baseline - above.baseline, 1) for above, below in pairwise(running))
    leading = next((step for step, _ in steps.most_common() if 0.9 * size < step < 3 * size), 1.2 * size)
    return Body(size, median(line.x1 - line.x0 for line in running), leading)

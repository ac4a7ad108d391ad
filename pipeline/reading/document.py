"""What reading a file gives. Everything here survives a round trip through msgspec's JSON."""

from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import msgspec


class UnreadableError(Exception):
    """The message names the cause, in words for the person who sent the file."""


class Section(StrEnum):
    FRONT = "front"
    ABSTRACT = "abstract"
    INTRODUCTION = "introduction"
    METHODS = "methods"
    RESULTS = "results"
    CONCLUSION = "conclusion"
    ACKNOWLEDGEMENT = "acknowledgement"
    REFERENCES = "references"
    CAPTION = "caption"
    TABLE = "table"


class Word(NamedTuple):
    """Where `text[start:end]` of a paragraph is printed: points from the top left of the page as it is shown."""

    start: int
    end: int
    page: int
    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(frozen=True)
class Paragraph:
    """Prose, a heading or a caption; or a table, with a line for each row."""

    text: str
    section: Section
    page: int | None = None
    heading: bool = False
    italics: tuple[tuple[int, int], ...] = ()
    words: tuple[Word, ...] = ()

    def page_at(self, offset: int) -> int | None:
        """A paragraph can run over a page break."""
        return next((word.page for word in self.words if word.end > offset), self.page)


@dataclass(frozen=True)
class Document:
    paragraphs: tuple[Paragraph, ...]
    doi: str | None = None
    title: str | None = None
    year: int | None = None
    journal: str | None = None
    authors: tuple[str, ...] = ()
    page_sizes: tuple[tuple[float, float], ...] = ()


def decode_lightly(text: bytes, boxes_of: Container[int]) -> Document:
    """A document's JSON, with the words of only these paragraphs."""
    fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    paragraphs = msgspec.json.decode(fields["paragraphs"], type=list[dict[str, msgspec.Raw]])
    for number, paragraph in enumerate(paragraphs):
        if number not in boxes_of:
            del paragraph["words"]
    return msgspec.json.decode(msgspec.json.encode({**fields, "paragraphs": paragraphs}), type=Document)

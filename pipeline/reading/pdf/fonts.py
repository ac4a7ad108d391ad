"""What a font's name tells: its style, and which glyphs its codes really stand for."""

import re
from functools import lru_cache
from typing import NamedTuple

import pymupdf

from pipeline.reading.characters import SYMBOL
from pipeline.reading.wording import pattern, table


class Font(NamedTuple):
    italic: bool
    bold: bool
    glyphs: dict[int, int] | None


@lru_cache(maxsize=4_096)
def describe(name: str, flags: int) -> Font:
    known = (entry for entry in table("fonts")["recoded"] if re.search(entry["font"], name))
    glyphs = next((str.maketrans(entry["codes"], entry["glyphs"]) for entry in known), None)
    return Font(
        italic=bool(flags & pymupdf.TEXT_FONT_ITALIC or pattern("fonts", "italic").search(name)),
        bold=bool(flags & pymupdf.TEXT_FONT_BOLD or pattern("fonts", "bold").search(name)),
        glyphs=SYMBOL if pattern("fonts", "symbol").match(name) else glyphs,
    )


def lone_letter(letter: str, following: str) -> str:
    """Nobody changes to a font of its own for the m of "mM"."""
    context, greek = table("fonts")["lone"].get(letter, ("", letter))
    return str(greek) if re.match(context, following) else letter

"""A page's glyphs as lines of words, with their real characters."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pymupdf

from pipeline.reading import characters
from pipeline.reading.pdf import fonts
from pipeline.reading.pdf.shapes import Frame, Line, Token

FLAGS = pymupdf.TEXT_PRESERVE_LIGATURES | pymupdf.TEXT_MEDIABOX_CLIP
ACCENT = re.compile(f"[{''.join(characters.ACCENTS)}]")
ICON = re.compile("^(?:[\ue000-\uf8ff]+|\ufffd{3,})$")
WORD = re.compile(r"\S+")
# For each direction of writing: where in a box the text starts and ends, the axis across it, and their signs.
DIRECTIONS = {(1, 0): (0, 2, 1, 1, 1), (0, -1): (3, 1, 0, -1, 1), (0, 1): (1, 3, 0, 1, -1), (-1, 0): (2, 0, 1, -1, -1)}
LONG_PIECE = 25
LARGE_TYPE = 12

Span = dict[str, Any]
Direction = tuple[int, int]


def read_lines(page: pymupdf.Page, number: int) -> list[list[Line]]:
    """The lines of each direction of writing. Slanted text, such as a watermark, is left out."""
    raw = [line for block in page.get_text("rawdict", flags=FLAGS)["blocks"] for line in block["lines"]]
    spans = [span for line in raw for span in line["spans"]]
    for span in spans:
        span["text"] = "".join([char["c"] for char in span["chars"]])
    wordy = {span["font"] for span in spans if len(span["text"].strip()) > 2}
    pieces: dict[Direction, list[list[Token]]] = defaultdict(list)
    for line in raw:
        dx, dy = line["dir"]
        if max(abs(dx), abs(dy)) > 0.98:
            direction = round(dx), round(dy)
            if direction == (1, 0) and any(ACCENT.search(span["text"]) for span in line["spans"]):
                _attach_accents(line["spans"])
            if tokens := list(_tokens(line["spans"], direction, wordy)):
                pieces[direction].append(tokens)
    return [as_lines(found, _frame(page, number, direction)) for direction, found in pieces.items()]


def as_lines(pieces: list[list[Token]], frame: Frame) -> list[Line]:
    return [Line(tokens, frame) for tokens in _rejoined(pieces)]


def _frame(page: pymupdf.Page, number: int, direction: Direction) -> Frame:
    dx, dy = direction
    matrix = pymupdf.Matrix(dx, dy, -dy, dx, 0, 0) * page.rotation_matrix
    upright = page.rect * ~matrix
    return Frame(number, tuple(matrix), upright.y0, upright.height, recognised=False)


def _tokens(spans: list[Span], direction: Direction, wordy: set[str]) -> Iterator[Token]:
    first, last, across, forward, downward = DIRECTIONS[direction]
    spaced, reached = True, -math.inf
    for index, span in enumerate(spans):
        text, chars, font = span["text"], span["chars"], fonts.describe(span["font"], span["flags"])
        # Type 3 fonts report a size in their own units.
        size = round(span["size"] if span["size"] > 2 else max(2, span["bbox"][across + 2] - span["bbox"][across]), 1)
        if font.glyphs:
            text = text.translate(font.glyphs)
        elif span["font"] not in wordy and not (font.italic or font.bold) and index + 1 < len(spans):
            text = text[:-1] + fonts.lone_letter(text[-1:], spans[index + 1]["text"])
        clean = text.isascii() and text.isprintable()
        for word in WORD.finditer(text):
            start, end = word.span()
            x0, x1 = forward * chars[start]["bbox"][first], forward * chars[end - 1]["bbox"][last]
            # A space that takes no room is an artefact of a ligature or an accent.
            spaced = (spaced or start > 0) and abs(x0 - reached) > 0.04 * size
            if printed := word[0] if clean else ICON.sub("", characters.plain(word[0])):
                baseline = downward * chars[start]["origin"][across]
                yield Token(printed, x0, x1, baseline, size, font.italic, font.bold, spaced)
                spaced, reached = False, -math.inf if printed == "\ufffd" else x1
        spaced = spaced or text[-1:].isspace()


def _attach_accents(spans: list[Span]) -> None:
    """An accent that is a glyph of its own belongs to the letter that it is printed over."""
    chars = [char for span in spans for char in span["chars"]]
    for index, mark in enumerate(chars):
        if mark["c"] in characters.ACCENTS:
            middle = (mark["bbox"][0] + mark["bbox"][2]) / 2
            for char in chars[max(0, index - 3) : index + 4]:
                if char["bbox"][0] <= middle <= char["bbox"][2] and characters.carries(char["c"], mark["c"]):
                    char["c"], mark["c"] = characters.accented(char["c"], mark["c"])[0], ""
                    break
    for span in spans:
        span["chars"] = [char for char in span["chars"] if char["c"]]
        span["text"] = "".join(char["c"] for char in span["chars"])


def _rejoined(pieces: list[list[Token]]) -> list[list[Token]]:
    """MuPDF cuts a line at wide spaces and at some superscripts, and keeps text that is printed over."""
    lines = pieces[:1]
    for piece in pieces[1:]:
        line, start = lines[-1], piece[0]
        size = max(line[-1].size, start.size, line[0].size)
        gap = start.x0 - line[-1].x1
        level = min(abs(start.baseline - token.baseline) for token in (line[0], line[-1])) < 0.55 * size
        if abs(start.x0 - line[0].x0) < 1 and abs(start.baseline - line[0].baseline) < 1:
            lines[-1] = piece
        elif (
            (level or _is_drop_cap(line, start))
            and -1.5 * size < gap
            and (gap < 0.8 * size or not _are_apart(line, piece))
        ):
            line += [start._replace(spaced=gap > 0.12 * size and not _is_drop_cap(line, start)), *piece[1:]]
        else:
            lines.append(piece)
    return lines


def _is_drop_cap(line: list[Token], following: Token) -> bool:
    letter = line[0]
    is_initial = len(line) == len(letter.text) == 1 and letter.text.isupper() and letter.size > 2 * following.size
    return is_initial and 0 < letter.baseline - following.baseline < letter.size


def _are_apart(left: list[Token], right: list[Token]) -> bool:
    """Two long pieces side by side are lines of two columns; small type beside large is a note in the margin."""
    small, large = sorted(max(token.size for token in piece) for piece in (left, right))
    letters = (sum(len(token.text) for token in piece if token.text.isalpha()) for piece in (left, right))
    return min(letters) > LONG_PIECE or (large > 1.5 * small and large > LARGE_TYPE)

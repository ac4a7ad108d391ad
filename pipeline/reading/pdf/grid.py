"""A table's rows and columns, from where its words stand. No ruling lines are needed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from pipeline.reading.pdf.shapes import Line, Token

# In multiples of the type size.
CELL_GAP, SAME_ROW = 0.62, 0.45
HEADER_ROWS = 3
NUMBER = re.compile(r"[<>≤≥~−-]?\s?\d[\d.,\s±%()–-]*[a-z*]{0,3}")

# A cell is the pieces of the lines that it holds.
Row = list[list[Line]]


def rows(lines: Sequence[Line]) -> list[Row]:
    printed = [_pieces(level) for level in _levels(lines)]
    columns = _columns(printed)
    table: list[Row] = []
    for pieces in printed:
        table.append([[] for _ in columns])
        for piece in pieces:
            shared = [min(piece.x1, right) - max(piece.x0, left) for left, right in columns]
            spanned = [index for index, width in enumerate(shared) if width > piece.size]
            table[-1][spanned[0] if spanned else shared.index(max(shared))].append(piece)
    return _unwrapped(table, [pieces[0].baseline for pieces in printed], columns)


def _levels(lines: Sequence[Line]) -> list[list[Line]]:
    levels: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if levels and line.baseline - levels[-1][0].baseline < SAME_ROW * max(line.size, levels[-1][0].size):
            levels[-1].append(line)
        else:
            levels.append([line])
    return levels


def _pieces(level: Sequence[Line]) -> list[Line]:
    size = max(line.size for line in level)
    pieces: list[list[Token]] = []
    for token in (token for line in sorted(level, key=lambda line: line.x0) for token in line.tokens):
        if pieces and (token.x0 - pieces[-1][-1].x1 < CELL_GAP * size or "±" in (token.text, pieces[-1][-1].text)):
            pieces[-1].append(token)
        else:
            pieces.append([token])
    return [Line(piece, level[0].frame) for piece in pieces]


def _columns(printed: Sequence[Sequence[Line]]) -> list[tuple[float, float]]:
    """The fullest rows set the columns. Another row adds a column only where it stands clear of them all."""
    usual = np.percentile([len(pieces) for pieces in printed], 60, method="higher")
    columns: list[tuple[float, float]] = []
    for pieces in sorted(printed, key=lambda pieces: (-len(pieces), sum(piece.x1 - piece.x0 for piece in pieces))):
        for piece in pieces:
            met = [column for column in columns if column[0] < piece.x1 and piece.x0 < column[1]]
            if len(met) == 1 and len(pieces) >= usual:
                columns[columns.index(met[0])] = min(piece.x0, met[0][0]), max(piece.x1, met[0][1])
            elif not met and (len(pieces) > 1 or not columns):
                columns.append((piece.x0, piece.x1))
    return _without_strays(sorted(columns), printed)


def _without_strays(columns: list[tuple[float, float]], printed: Sequence[Sequence[Line]]) -> list[tuple[float, float]]:
    """Two neighbours that no row fills together are one column, aligned in two ways: a header and its numbers."""
    merged = columns[:1]
    for column in columns[1:]:
        filled = [
            [
                {index for index, piece in enumerate(pieces) if left < piece.x1 and piece.x0 < right}
                for left, right in (merged[-1], column)
            ]
            for pieces in printed
        ]
        only_header = any(not any(row[side] for row in filled[HEADER_ROWS:]) for side in (0, 1))
        if not only_header or any(one and other and len(one | other) > 1 for one, other in filled):
            merged.append(column)
        else:
            merged[-1] = merged[-1][0], column[1]
    return merged


def _unwrapped(table: list[Row], baselines: list[float], columns: Sequence[tuple[float, float]]) -> list[Row]:
    """Joins the lines of cells that wrap, whether their row is aligned at its top or at its middle."""
    steps = [below - above for above, below in pairwise(baselines)]
    numeric = [any(NUMBER.fullmatch(piece.text) for cell in row for piece in cell) for row in table]
    pitches = [step for step, pair in zip(steps, pairwise(numeric), strict=True) if all(pair)]
    pitch = median(pitches) if pitches else max(steps, default=0)
    joined, has_numbers = table[:1], numeric[0]
    for index, row in enumerate(table[1:], 1):
        step, filled = steps[index - 1], sum(map(bool, row))
        nearer_next = index < len(steps) and steps[index] < 0.8 * step
        sparse = min(filled, sum(map(bool, table[index - 1]))) < len(columns) or not any(numeric[: index + 1])
        close = step < 0.85 * pitch and sparse and not (numeric[index] and has_numbers)
        wraps = not numeric[index] and filled < len(columns) and step < 1.1 * pitch and _wraps(joined[-1], row, columns)
        size = next(cell[0].size for cell in row if cell)
        interleaved = step < 0.85 * size and not any(
            above and below for above, below in zip(joined[-1], row, strict=True)
        )
        if interleaved or ((close or wraps) and not nearer_next):
            joined[-1] = [above + below for above, below in zip(joined[-1], row, strict=True)]
            has_numbers = has_numbers or numeric[index]
        else:
            joined.append(row)
            has_numbers = numeric[index]
    return joined


def _wraps(above: Row, row: Row, columns: Sequence[tuple[float, float]]) -> bool:
    if all(upper and re.fullmatch(r"\(.*\)", lower[0].text) for upper, lower in zip(above, row, strict=True) if lower):
        return True
    for upper, lower, (left, right) in zip(above, row, columns, strict=True):
        if upper and lower:
            last, first = upper[-1], lower[0]
            no_room = last.x1 - last.x0 + first.tokens[0].x1 - first.x0 > right - left
            if re.search(r"\w[-,]$|\([^)]*$", last.text) or (no_room and re.match(r"[a-z(]", first.text)):
                return True
    return False

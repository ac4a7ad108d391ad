"""Spreadsheets as people save them: CSV with any delimiter and encoding, or a workbook."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

MAX_ROWS = 2_000_000
DELIMITERS = ",;\t|"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class SheetError(Exception):
    """The message names the cause, and the row where there is one."""


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_rows(path: Path) -> list[list[str]]:
    try:
        return parse_rows(path.read_bytes())
    except OSError as error:
        raise SheetError(f"The file can't be opened: {error.strerror}.") from error


def parse_rows(data: bytes) -> list[list[str]]:
    """Every row, empty ones too, so that row numbers are those the user sees."""
    return _bounded(_workbook_rows(data)) if data.startswith(WORKBOOK_SIGNATURES) else split_rows(decode(data))


def split_rows(text: str, delimiters: str = DELIMITERS) -> list[list[str]]:
    delimiter = max(delimiters, key=lambda candidate: _regularity(text[:100_000], candidate))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return _bounded(reader)
    except csv.Error as error:
        raise SheetError(f"Line {reader.line_num}: a quotation mark is unmatched or misplaced ({error}).") from error


def column_key(header: str) -> str:
    """Headers are compared without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", header).casefold()


def read_table(path: Path, required: Collection[str]) -> list[dict[str, str]]:
    return under_header(read_rows(path), required, path.name)


def under_header(rows: Iterable[list[str]], required: Collection[str], name: str) -> list[dict[str, str]]:
    """The non-empty rows under the first row that has the required columns, by column key."""
    rows = iter(rows)
    for row in rows:
        header = [column_key(cell) for cell in row]
        if {column_key(column) for column in required} <= set(header):
            padding = [""] * len(header)
            return [dict(zip(header, cells + padding, strict=False)) for cells in rows if any(cells)]
    raise SheetError(f"{name} has no header row with the columns {', '.join(required)}.")


def _bounded(rows: Iterable[list[str]]) -> list[list[str]]:
    kept = list(islice(rows, MAX_ROWS + 1))
    if len(kept) > MAX_ROWS:
        raise SheetError(f"The sheet has more than {MAX_ROWS:,} rows. Split it.")
    return kept


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts to one width, and that width."""
    widths = Counter(len(row) for row in islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), 200))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _workbook_rows(data: bytes) -> Iterator[list[str]]:
    try:
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False)
        for row in sheet.to_python(skip_empty_area=False, nrows=MAX_ROWS + 1):
            yield [_cell_text(cell) for cell in row]
    except CalamineError as error:
        raise SheetError(f"The workbook can't be read: {error}.") from error


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)


_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?([eE][-+]?\d+)?")


def defuse(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula. `restore` takes it off again."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def csv_chunks(rows: Iterable[Iterable[object]], mark: bool = True) -> Iterator[bytes]:
    """UTF-8 with the mark by which Excel knows it, a few hundred rows at a time."""
    yield "\ufeff".encode() if mark else b""
    rows = iter(rows)
    while some := list(islice(rows, 500)):
        text = io.StringIO()
        # A file's cells repeat, so each is looked at once.
        cells = [list(row) for row in some]
        distinct = (cell for cell in set().union(*cells) if isinstance(cell, str) and not cell[:1].isalnum())
        unsafe: dict[object, Any] = {cell: safe for cell in distinct if (safe := defuse(cell)) != cell}
        csv.writer(text).writerows(map(unsafe.get, row, row) for row in cells)
        yield text.getvalue().encode()

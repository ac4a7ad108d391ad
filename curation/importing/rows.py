"""A spreadsheet's or an RDF file's contents as flat rows."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import PurePath

from curation import columns
from curation.importing import turtle
from curation.refusals import RefusedError
from pipeline import sheets

HEADER_WITHIN = 50
_ALIASES = tomllib.loads(files(__package__).joinpath("headers.toml").read_text(encoding="utf-8"))
_OWN = {sheets.column_key(column): column for column in columns.READ}
_KNOWN = {sheets.column_key(alias): column for column, aliases in _ALIASES.items() for alias in aliases} | _OWN


@dataclass(frozen=True)
class Table:
    """Each row has the place by which the user can find it. `mapping` gives each header's column, or ""."""

    rows: list[tuple[str, columns.Cells]]
    mapping: list[tuple[str, str]] = field(default_factory=list)

    def ignored(self) -> list[str]:
        derived = {sheets.column_key(column) for column in columns.DERIVED}
        return [
            header
            for header, column in self.mapping
            if header and not column and sheets.column_key(header) not in derived
        ]


def read(name: str, data: bytes, chosen: Mapping[int, str] | None = None) -> Table:
    """`chosen` overrules the columns that the headers suggest, by position."""
    if (suffix := PurePath(name).suffix.lower()) in turtle.FORMATS:
        return Table(list(turtle.rows(data, suffix)))
    try:
        return _from_sheet(sheets.parse_rows(data), chosen or {})
    except sheets.SheetError as error:
        raise RefusedError(str(error)) from error


def _from_sheet(rows: list[list[str]], chosen: Mapping[int, str]) -> Table:
    if not any(any(row) for row in rows):
        raise RefusedError("The file is empty.")
    # Title rows may stand above the header, which is the row that names the most columns.
    top = max(rows[:HEADER_WITHIN], key=lambda row: (len(set(_guess(row)) - {""}), sum(map(bool, row))))
    first = rows.index(top)
    names = [chosen.get(position, guess) for position, guess in enumerate(_guess(top))]
    for column in {name for name in names if name and names.count(name) > 1}:
        twins = " and ".join(f"“{header}”" for header, name in zip(top, names, strict=True) if name == column)
        raise RefusedError(f"Row {first + 1}: {twins} would both be the column {column}. Rename or remove one.")

    table = Table([], [(header.strip(), name) for header, name in zip(top, names, strict=True)])
    for number, row in enumerate(rows[first + 1 :], first + 2):
        if any(cell.strip() for cell in row[len(top) :]):
            raise RefusedError(
                f"Row {number} has more cells than the header. A cell with a delimiter in it needs quotes."
            )
        cells = {
            name: text
            for name, cell in zip(names, row, strict=False)
            if name and (text := sheets.restore(cell).strip())
        }
        if cells and row != top:
            table.rows.append((f"Row {number}", cells))
    return table


def _guess(headers: list[str]) -> list[str]:
    """A column's own name wins over another header that could also mean it."""
    keys = [sheets.column_key(header) for header in headers]
    named = {_OWN[key] for key in keys if key in _OWN}
    return [_OWN.get(key) or ("" if _KNOWN.get(key) in named else _KNOWN.get(key, "")) for key in keys]

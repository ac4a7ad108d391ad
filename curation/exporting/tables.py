"""CSV and XLSX: NuBBE's columns first, then ours."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import xlsxwriter

from curation import columns
from curation.exporting import snapshot
from curation.filters import Filter
from curation.importing.cleaning import NUMBERS
from curation.refusals import RefusedError
from pipeline import sheets

_NUMERIC = {*NUMBERS, "taxonId", "geonamesId", "latitude", "longitude"}
_BLANK = dict.fromkeys(columns.ALL, "")


def _rows(wanted: Filter) -> Iterator[Iterable[str]]:
    yield columns.ALL
    for paper in snapshot.papers(wanted):
        yield from ((_BLANK | row).values() for row in paper.rows())


def write_csv(file: BinaryIO, wanted: Filter) -> None:
    file.writelines(sheets.csv_chunks(_rows(wanted)))


def write_xlsx(file: BinaryIO, wanted: Filter) -> None:
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Records")
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(_rows(wanted)):
            for position, cell in enumerate(row):
                if (
                    cell
                    and number
                    and columns.ALL[position] in _NUMERIC
                    and float(f"{float(cell):.16g}") == float(cell)
                ):
                    failed = sheet.write_number(number, position, float(cell))
                else:
                    # A text cell never runs, so only an apostrophe of its own needs another before it.
                    failed = cell and sheet.write_string(
                        number, position, sheets.defuse(cell) if cell[0] == "'" else cell
                    )
                if failed:
                    raise RefusedError(f"Row {number + 1} does not fit in a workbook. Export CSV instead.")

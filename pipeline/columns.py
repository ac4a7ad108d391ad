"""A first guess at what a table's columns hold and which of its rows are data. The curator has the last word."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from pipeline.mentions.activities import find_activities
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import word_set
from pipeline.reading.document import Document, Paragraph, Section
from pipeline.spelling import fold

ROLES = ("name", "label", "percentage", "smiles", "potency", "target")
_WORDS = tomllib.loads(files(__package__).joinpath("columns.toml").read_text(encoding="utf-8"))
_NUMERIC = re.compile(r"[<>≤≥~]?\s*\d[\d.,]*\s*[a-z*%]{0,2}\s*(?:[±(].*)?")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Column:
    """`role` is one of ROLES, or empty for a column that is left out."""

    header: str
    role: str = ""
    measure: str = ""
    unit: str = ""

    @property
    def about(self) -> str:
        """What is left of a potency column's header: the cell line, strain or enzyme, or what was tested on those."""
        rest = self.header.replace(self.measure, "").replace(self.unit, "")
        return re.sub(r"\([\s,;]*\)", "", rest).strip(" ,;/")


def says(group: str, kind: str, text: str) -> str:
    found = re.search(_WORDS[group][kind], text, re.I)
    return found[0] if found else ""


def guess(rows: Rows, caption: str = "") -> tuple[list[Column], set[int]]:
    """The columns, and the numbers of the rows that hold a compound or an extract."""
    titled = any(says("headers", kind, cell) for cell in rows[0] for kind in _WORDS["headers"])
    start = next((number for number, row in enumerate(rows) if any(map(_NUMERIC.fullmatch, row))), int(titled))
    heads, body = rows[:start], rows[start:]
    headers = [" ".join(filter(None, (row[position] for row in heads))) for position in range(len(rows[0]))]
    context = " ".join([*headers, caption])
    roles = [_role(header, [row[position] for row in body], context) for position, header in enumerate(headers)]
    for only in ("name", "label", "target"):
        roles = [role if role != only or roles.index(only) == position else "" for position, role in enumerate(roles)]
    columns = [
        Column(
            header, role, *(says("cells", kind, header) or says("cells", kind, context) for kind in ("measure", "unit"))
        )
        for header, role in zip(headers, roles, strict=True)
    ]
    amounts = [position for position, role in enumerate(roles) if role in ("percentage", "potency")]
    naming = [position for position, role in enumerate(roles) if role in ("name", "label", "target")]

    reagents = word_set("compounds", "reagents")

    def is_data(row: Sequence[str]) -> bool:
        # A row that spans the table has its words in the first column, whatever that otherwise holds.
        name = (row[roles.index("name")] if "name" in roles else "") or row[0]
        skipped = (
            says("rows", "totals", name)
            or says("rows", "controls", name)
            or ("potency" in roles and fold(name) in reagents)
        )
        filled = any(row[position] for position in naming) and (
            not amounts or any(row[position] for position in amounts)
        )
        return filled and not skipped

    return columns, {number for number, row in enumerate(body, start) if is_data(row)}


def activity_in(text: str) -> str:
    """The activity that a caption and its headers name or imply, if there is just one."""
    found = find_activities(Text(Document((Paragraph(text, Section.RESULTS),))))
    specific = [finding.value for finding in found if finding.mentions and finding.value != "Antimicrobial"]
    return specific[0] if len(specific) == 1 else ""


def _role(header: str, cells: Sequence[str], context: str) -> str:
    filled = [cell for cell in cells if re.search(r"\w", cell) and not says("cells", "no number", cell)]
    numbers = sum(bool(_NUMERIC.fullmatch(cell) or says("cells", "trace", cell)) for cell in filled) > len(filled) / 2
    labels = sum(bool(re.fullmatch(r"\d{1,3}[a-z]?", cell)) for cell in filled) > len(filled) / 2
    if not filled or says("headers", "ignored", header):
        return ""
    if says("headers", "smiles", header):
        return "smiles"
    if says("headers", "label", header) or (labels and says("headers", "name", header)):
        return "label"
    if not numbers:
        return "target" if says("headers", "target", header) else "name"
    kinds = (kind for text in (header, context) for kind in ("potency", "percentage") if says("headers", kind, text))
    return next(kinds, "")

"""Records and results from one of a paper's tables, or from a block pasted from a spreadsheet."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from curation import evidence, proposals
from curation.models import Paper, Record, Result, Sample, User
from curation.records import Editor, editing
from curation.refusals import RefusedError
from pipeline import columns, quantities, sheets
from pipeline.reading import tables
from pipeline.reading.document import Document, Section

MAX_CELLS = 20_000
_CAPTION = re.compile("tab|quadro|cuadro", re.I)
_LABELLED = re.compile(r"(.+?)\s+\((\d{1,3}[a-z]?)\)")


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    caption: str = ""
    document: Document | None = None
    paragraph: int = 0

    def place(self, row: int, column: int) -> dict[str, Any]:
        """An entry's evidence field for one cell. A pasted block has none."""
        if self.document is None:
            return {}
        lines = self.document.paragraphs[self.paragraph].text.split("\n")
        start = sum(len(line) + 1 for line in lines[:row]) + sum(
            len(cell) + 1 for cell in lines[row].split("\t")[:column]
        )
        end = start + len(self.rows[row][column])
        return {"evidence": asdict(evidence.within(self.document, self.paragraph, start, end))}


@dataclass(frozen=True)
class Meaning:
    """What the curator says that a column holds. `sample` is a key of `proposals.sample_choices`.

    A potency column is `about` its target. Where the rows are the targets, it is about the compound that was tested
    or, if that is left empty, the extract.
    """

    role: str
    sample: str = ""
    activity: str = ""
    about: str = ""
    measure: str = ""
    unit: str = ""


def tables_of(paper: Paper) -> dict[int, Table]:
    document = paper.reading.document() if paper.file_id else Document(())
    parts = [
        (number, part)
        for number, part in enumerate(document.paragraphs)
        if part.section == Section.TABLE or (part.section == Section.CAPTION and _CAPTION.match(part.text))
    ]
    # Some journals put their captions under the tables.
    under = bool(parts) and parts[0][1].section == Section.TABLE and parts[-1][1].section == Section.CAPTION
    found, caption = {}, ""
    for number, paragraph in parts[::-1] if under else parts:
        if paragraph.section == Section.CAPTION:
            caption = paragraph.text
        elif "\t" in paragraph.text:
            found[number] = Table(tables.cells(paragraph), caption, document, number)
    return dict(sorted(found.items()))


def pasted(text: str) -> Table:
    try:
        # A spreadsheet's clipboard has tabs. Without any it is one column, whose names have commas of their own.
        rows = [[cell.strip() for cell in row] for row in sheets.split_rows(text, "\t") if any(row)]
    except sheets.SheetError as error:
        raise RefusedError(str(error)) from error
    width = max(map(len, rows), default=0)
    if not 0 < width * len(rows) <= MAX_CELLS:
        raise RefusedError(f"Paste a block of 1 to {MAX_CELLS:,} cells.")
    return Table([row + [""] * (width - len(row)) for row in rows])


def enter(
    paper: Paper, table: Table, meanings: Sequence[Meaning], rows: Collection[int], defaults: dict[str, str], by: User
) -> None:
    """`defaults` has the sample, type and presence of the new records. Entering a table twice adds nothing."""
    roles = {meaning.role for meaning in meanings}
    if not (roles & {"name", "label"} or roles >= {"target", "potency"}):
        raise RefusedError("Say which column has the compounds' names or labels, or the targets of the potencies.")
    amounts = [position for position, meaning in enumerate(meanings) if meaning.role in ("percentage", "potency")]
    mark = quantities.decimal_mark([row[position] for row in table.rows for position in amounts])
    with editing(paper, by) as editor:
        for number in sorted(set(rows) & set(range(len(table.rows)))):
            try:
                _Row(editor, table, number, meanings, defaults, mark).enter()
            except (ValueError, RefusedError) as error:
                raise RefusedError(f"Row {number + 1}: {error}") from error


def _named(name: str, label: str = "") -> tuple[str, str]:
    """A compound's name and label, which tables put in either column, or both in one."""
    if labelled := _LABELLED.fullmatch(name):
        return labelled[1], label or labelled[2]
    if re.fullmatch(r"\d{1,3}[a-z]?", name):
        return "", name
    return (label, "") if not name and re.search(r"[^\W\d]{2}", label) else (name, label)


class _Row:
    def __init__(
        self,
        editor: Editor,
        table: Table,
        number: int,
        meanings: Sequence[Meaning],
        defaults: dict[str, str],
        mark: str,
    ) -> None:
        self.editor, self.table, self.number, self.defaults, self.mark = editor, table, number, defaults, mark
        self.cells = list(enumerate(zip(meanings, table.rows[number], strict=True)))
        first = {meaning.role: (position, cell) for position, (meaning, cell) in reversed(self.cells)}
        self.column, name = first.get("name", (0, ""))
        label, self.smiles, self.target = (first.get(role, (0, ""))[1] for role in ("label", "smiles", "target"))
        self.name, self.label = _named(name, label)
        self.is_target = not first.keys() & {"name", "label"}

    def enter(self) -> None:
        if not any(meaning.role in ("percentage", "potency") for _, (meaning, _) in self.cells):
            self._record(self._sample(""))
        for position, (meaning, cell) in self.cells:
            if meaning.role == "percentage":
                self._percentage(meaning, cell)
            elif meaning.role == "potency":
                self._result(meaning, cell, position)

    def _sample(self, key: str) -> Sample | None:
        return proposals.chosen_sample(self.editor, key or self.defaults["sample"])

    def _record(self, sample: Sample | None) -> Record:
        details = {"label": self.label, "type": self.defaults["type"], "presence": self.defaults["presence"]}
        details |= {"smiles": self.smiles} if self.smiles else {}
        if self.name:
            place = {} if self.is_target else self.table.place(self.number, self.column)
            return proposals.record_for(self.editor, self.name, sample, details | place)
        labelled = self.editor.paper.records.filter(label=self.label).exclude(label="").order_by("pk")
        return (
            labelled.filter(sample=sample).first()
            or labelled.first()
            or self.editor.save(Record(), details | {"sample": sample})
        )

    def _percentage(self, meaning: Meaning, cell: str) -> None:
        """A trace is a record with no percentage; a dash or a zero means that the sample lacks the compound."""
        trace, amount = columns.says("cells", "trace", cell), quantities.potency(cell.replace("%", ""), self.mark)
        if amount and amount.value > 100:
            raise ValueError(f"{cell} is not a percentage.")
        if trace or (amount and amount.value):
            share = None if trace or amount is None else amount.value
            record = self._record(self._sample(meaning.sample))
            if record.percentage not in (None, share):
                raise ValueError(
                    f"{record} already has {record.percentage}% in this sample. "
                    "Give each column its own sample, or untick the row."
                )
            self.editor.save(record, {"percentage": share})

    def _result(self, meaning: Meaning, cell: str, position: int) -> None:
        potency = quantities.potency(cell, self.mark)
        if not (potency or columns.says("cells", "inactive", cell)):
            return
        if self.is_target:
            self.name, self.label = _named(meaning.about)
        extract = columns.says("rows", "extracts", self.name) or not (self.name or self.label)
        sample = self._sample(meaning.sample)
        subject: dict[str, Any] = {"sample": sample} if extract else {"record": self._record(sample)}
        # "More than the highest dose" is how tables say that nothing was found.
        inactive = potency is None or (
            potency.relation == ">" and bool(columns.says("cells", "measure", meaning.measure))
        )
        values = subject | {"measure": meaning.measure, "unit": meaning.unit}
        values["target"] = self.target if self.is_target else self.target or meaning.about
        values |= potency._asdict() if potency else {}
        if not any(
            str(r.activity.canonical()).lower() == meaning.activity.lower()
            for r in self.editor.paper.results.filter(**values)
        ):
            outcome = Result.Outcome.INACTIVE if inactive else Result.Outcome.ACTIVE
            place = self.table.place(self.number, position)
            self.editor.save(Result(), values | place | {"activity": meaning.activity, "outcome": outcome})

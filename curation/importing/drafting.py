"""One paper's rows as unsaved samples, records, results and decisions, merged with what the paper has."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from curation import columns
from curation.columns import Cells
from curation.importing import matching
from curation.importing.cleaning import DOI_AS_WRITTEN
from curation.importing.glossary import Glossary
from curation.models import Paper, Record, Result, Sample, Term
from curation.models.records import TERM_FIELDS
from curation.refusals import RefusedError
from pipeline import nubbe, structures
from pipeline.cells import is_placeholder, values_in
from pipeline.properties import Property

FILLED = ("name", "label", "comment", "code", "percentage", "smiles")
FOLLOWS_STRUCTURE = ("inchikey", "formula", "pattern", "morgan")
RESULT_DETAILS = ("outcome", "target", "measure", "relation", "value", "unit")


@dataclass
class Line:
    place: str
    cells: Cells
    error: str = ""
    doubts: list[str] = field(default_factory=list)
    new: bool = False

    def state(self) -> str:
        return "wrong" if self.error else "doubtful" if self.doubts else "new" if self.new else "known"


class PaperDraft:
    """An import only adds: it fills what is blank, and never overrules a stored value or a curator's rejection."""

    def __init__(
        self,
        stored: Paper | None,
        lines: list[Line],
        glossary: Glossary,
        identify: Callable[[str], structures.Structure],
        describe: Callable[[str], dict[str, str]] | None,
        taken_ids: set[str],
    ) -> None:
        self.glossary, self.identify, self.describe, self.taken_ids = glossary, identify, describe, taken_ids
        self.lines, self.paper = lines, stored or Paper(uid=lines[0].cells.get("paperId") or uuid.uuid4())
        self.samples: list[Sample] = list(stored.samples.all()) if stored else []
        self.records: list[Record] = list(stored.records.all()) if stored else []
        self.results: list[Result] = list(stored.results.all()) if stored else []
        self.decided = {note.term_id: note.accepted for note in stored.annotations.all()} if stored else {}
        self.accepted: dict[tuple[str, str], tuple[Term, dict[str, Any] | None]] = {}
        self.changed: set[Record] = set()
        self.parents: list[tuple[Record, Record]] = []
        self._link_stored()
        self._describe_paper()

        of_records: dict[object, tuple[Record, list[Line]]] = {}
        for line in lines:
            try:
                self._take(line, of_records)
            except RefusedError as error:
                line.error = str(error)
        self._merge(list(of_records.values()))

    def _link_stored(self) -> None:
        samples, records = {s.pk: s for s in self.samples}, {r.pk: r for r in self.records}
        for record in self.records:
            record.sample = samples.get(record.sample_id or 0)
        self._results: dict[uuid.UUID, list[Result]] = defaultdict(list)
        for result in self.results:
            self._results[(records.get(result.record_id or 0) or samples[result.sample_id or 0]).uid].append(result)

    def _describe_paper(self) -> None:
        cells = {column: text for line in reversed(self.lines) for column, text in line.cells.items()}
        paper = self.paper
        paper.doi = paper.doi or cells.get("doi", "")
        paper.title, paper.journal = paper.title or cells.get("title", ""), paper.journal or cells.get("journal", "")
        paper.year = paper.year or int(cells.get("year", 0)) or None
        paper.authors = paper.authors or [name.strip() for name in cells.get("authors", "").split(";") if name.strip()]

    def _take(self, line: Line, of_records: dict[object, tuple[Record, list[Line]]]) -> None:
        cells, kind = line.cells, line.cells["rowKind"]
        stated = self._stated(cells)
        if rejected := [str(term) for term in stated if self.decided.get(term.pk) is False]:
            line.doubts.append(f"A curator rejected {rejected[0]} for this paper, so the row is left out.")
            return
        evidence = _evidence(cells, columns.PROVENANCE) if kind == columns.FACT else None
        for term in (term for term in stated if term.pk not in self.decided):
            key = term.property, term.key
            line.new |= key not in self.accepted
            self.accepted[key] = term, evidence or self.accepted.get(key, (term, None))[1]
        if kind == columns.RECORD:
            same = tuple(cells.get(column) for column in _TELLS_RECORDS_APART)
            key_of_record = cells.get("recordId") or same
            if key_of_record not in of_records:
                of_records[key_of_record] = self._record(line), []
            of_records[key_of_record][1].append(line)
        elif kind != columns.FACT:
            if (sample := self._kept(self._sample(cells), line)) is None:
                raise RefusedError("It names no species or site.")
            self._add_results(line, sample=sample)

    def _stated(self, cells: Cells) -> list[Term]:
        """What the row says that the paper has. An activity that was tested and not found is not among that."""
        whole = "paperId" in cells and cells["rowKind"] == columns.FACT
        found = [
            term
            for prop, column in nubbe.PROPERTY_COLUMNS.items()
            if prop != Property.BIOACTIVITY
            for term in self.glossary.terms_in(prop, cells.get(column, ""), whole)
        ]
        active = cells.get("outcome") != Result.Outcome.INACTIVE
        return found + [term for term, _ in self._activities(cells, whole) if active]

    def _activities(self, cells: Cells, whole: bool = False) -> list[tuple[Term, str]]:
        cell, whole = cells.get("testedActivity") or cells.get("bioActivity", ""), whole or "testedActivity" in cells
        written = [cell] if whole else [value for _, value in values_in(Property.BIOACTIVITY, cell)]
        return list(zip(self.glossary.terms_in(Property.BIOACTIVITY, cell, whole), written, strict=False))

    def _set_terms(self, entry: Sample | Record, cells: Cells, fields: Mapping[str, str]) -> None:
        for column, name in fields.items():
            found = self.glossary.terms_in(TERM_FIELDS[name], cell := cells.get(column, ""))
            setattr(entry, name, found[0] if found else None)
            if cell != (found[0].value if found else ""):
                entry.wording[name] = cell

    def _sample(self, cells: Cells) -> Sample | None:
        if not cells.keys() & {*columns.SAMPLE_TERMS, *columns.SAMPLE_TEXTS}:
            return None
        sample = Sample(**{name: cells.get(column, "") for column, name in columns.SAMPLE_TEXTS.items()})
        self._set_terms(sample, cells, columns.SAMPLE_TERMS)
        return sample

    def _kept(self, draft: Sample | None, line: Line) -> Sample | None:
        fields = (*columns.SAMPLE_TERMS.values(), *columns.SAMPLE_TEXTS.values())
        for sample in self.samples if draft else ():
            if all(matching.cell(sample, name) == matching.cell(draft, name) for name in fields):
                return sample
        if draft:
            self.samples.append(draft)
            line.new = True
        return draft

    def _record(self, line: Line) -> Record:
        cells = line.cells
        record = Record(
            sample=self._sample(cells),
            presence=cells.get("presence", Record.Presence.ISOLATED),
            percentage=float(cells["percentage"]) if "percentage" in cells else None,
            descriptors={name: cells[name] for name in nubbe.DESCRIPTORS if name in cells},
            evidence=_evidence(cells, columns.PROVENANCE),
            smiles=cells.get("smile", ""),
            **{name: cells.get(column, "") for column, name in columns.RECORD_TEXTS.items()},
        )
        if "recordId" in cells and cells["recordId"] not in self.taken_ids:
            record.uid = uuid.UUID(cells["recordId"])
            self.taken_ids.add(cells["recordId"])
        self._set_terms(record, cells, columns.RECORD_TERMS)
        if cells.get(DOI_AS_WRITTEN, self.paper.doi) != self.paper.doi:
            record.wording["doi"] = cells[DOI_AS_WRITTEN]
        try:
            if record.smiles:
                found = self.identify(record.smiles)
                record.smiles = found.smiles if record.smiles.startswith("InChI=") else record.smiles
                record.descriptors = self.describe(found.smiles) if self.describe else record.descriptors
                for name in FOLLOWS_STRUCTURE:
                    setattr(record, name, getattr(found, name))
        except ValueError:
            line.doubts.append("RDKit can't read its structure, which is kept as text.")
        return record

    def _merge(self, drafts: list[tuple[Record, list[Line]]]) -> None:
        by_id = {}
        for (draft, lines), stored in zip(
            drafts, matching.match([draft for draft, _ in drafts], self.records), strict=True
        ):
            record = by_id[lines[0].cells.get("recordId")] = stored or draft
            if stored:
                self._fill(stored, draft, lines[0])
            else:
                draft.sample = self._kept(draft.sample, lines[0])
                self.records.append(draft)
            for line in lines:
                line.new |= not stored
                self._add_classes(line, record)
                self._add_results(line, record=record)
        for _, lines in drafts:
            cells = lines[0].cells
            if "recordId" in cells and cells.get("parentId", "") in by_id and not by_id[cells["recordId"]].pk:
                self.parents.append((by_id[cells["recordId"]], by_id[cells["parentId"]]))

    def _fill(self, stored: Record, draft: Record, line: Line) -> None:
        blank = [
            name for name in FILLED if getattr(stored, name) in (None, "") and getattr(draft, name) not in (None, "")
        ]
        blank += FOLLOWS_STRUCTURE if "smiles" in blank else ()
        blank += ["descriptors"] if draft.descriptors and not stored.descriptors else []
        for name in blank:
            setattr(stored, name, getattr(draft, name))
            stored.wording |= {name: draft.wording[name]} if name in draft.wording else {}
            self._touch(stored, line)
        if draft.name and matching.name(draft) != matching.name(stored):
            line.doubts.append(f"This structure is already recorded as {stored}, and keeps that name.")
        if draft.percentage not in (None, stored.percentage):
            line.doubts.append(f"{stored} already has the percentage {stored.percentage}, and keeps it.")

    def _touch(self, record: Record, line: Line) -> None:
        line.new = True
        if record.pk:
            self.changed.add(record)

    def _add_classes(self, line: Line, record: Record) -> None:
        for written in line.cells.get("molType", "").split(";"):
            if not is_placeholder(name := columns.class_name(written.strip())) and name not in record.classes:
                record.classes.append(name)
                self._touch(record, line)

    def _add_results(self, line: Line, record: Record | None = None, sample: Sample | None = None) -> None:
        cells, subject = line.cells, record or sample
        if subject and not subject.pk and "bioActivity" in cells and is_placeholder(cells["bioActivity"]):
            subject.wording["activity"] = cells["bioActivity"]
        earlier = self._results[subject.uid] if subject else []
        for activity, written in self._activities(cells):
            result = Result(
                record=record,
                sample=sample,
                activity=activity,
                wording={} if written == activity.value else {"activity": written},
                outcome=cells.get("outcome", Result.Outcome.ACTIVE),
                relation=cells.get("relation", ""),
                value=float(cells["value"]) if "value" in cells else None,
                evidence=_evidence(cells, columns.RESULT_PROVENANCE),
                **{name: cells.get(column, "") for column, name in columns.RESULT_TEXTS.items()},
            )
            # A bare activity says nothing that a stored result of that activity does not.
            compared = RESULT_DETAILS if cells.keys() & set(RESULT_DETAILS) else ()
            same = (other for other in earlier if other.activity.canonical().key == activity.key)
            if not any(all(getattr(other, name) == getattr(result, name) for name in compared) for other in same):
                earlier.append(result)
                self.results.append(result)
                line.new = True


_TELLS_RECORDS_APART = ("smile", "label", "code", *columns.RECORD_TERMS, *columns.SAMPLE_TERMS, *columns.SAMPLE_TEXTS)


def _evidence(cells: Cells, names: Mapping[str, str]) -> dict[str, Any] | None:
    found = {
        key: int(cells[column]) if key == "page" else cells[column] for column, key in names.items() if column in cells
    }
    return {"text": ""} | found if found else None

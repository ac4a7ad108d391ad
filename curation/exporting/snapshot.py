"""The curated data as cells, a few papers at a time, so that memory stays flat."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Any

import msgspec
from django.db.models import F, Func, QuerySet, TextField, Value
from django.db.models.functions import Cast

from curation import columns
from curation.columns import Cells
from curation.filters import Filter
from curation.models import Annotation, Paper, Record, Result, Sample, Term
from curation.models.records import TERM_FIELDS
from pipeline import nubbe
from pipeline.cells import values_in
from pipeline.properties import Property
from pipeline.quantities import written
from pipeline.reading.doi import normalise
from pipeline.spelling import term_key

PAPERS_AT_A_TIME = 200
TERMS_KEPT = 30_000
_SHARED = ("pk", "paper_id", "wording", "evidence", "by__username")
_JSON = ("wording", "evidence", "descriptors")

Row = dict[str, Any]


@dataclass
class Part:
    """A sample, record, result or accepted value."""

    uid: str
    cells: Cells
    provenance: Cells
    sample: "Part | None" = None
    classes: list[str] = field(default_factory=list)
    results: list["Part"] = field(default_factory=list)
    in_use: bool = False


@dataclass
class PaperData:
    cells: Cells
    samples: list[Part] = field(default_factory=list)
    records: list[Part] = field(default_factory=list)
    facts: list[Part] = field(default_factory=list)

    def rows(self) -> Iterator[Cells]:
        """A row for each record, activity and class; then the extracts' results, and what is in no record."""
        for record in self.records:
            sampled = record.sample.cells if record.sample else {}
            # The record's own bioActivity is an imported "N/A", which has a row like any other.
            bare: list[Cells] = [{}] if record.cells["bioActivity"] or not record.results else []
            for result, name in product([*bare, *map(_flat, record.results)], record.classes or [""]):
                row = {**self.cells, **sampled, **record.cells, **record.provenance, **result}
                row["molType"], row["rowKind"] = name and columns.class_iri(name), columns.RECORD
                yield row
        for sample in self.samples:
            yield from (
                self.cells | sample.cells | _flat(result) | {"rowKind": columns.EXTRACT} for result in sample.results
            )
            if not (sample.in_use or sample.results):
                yield self.cells | sample.cells | {"rowKind": columns.SAMPLE}
        yield from (self.cells | fact.cells | fact.provenance | {"rowKind": columns.FACT} for fact in self.facts)


def papers(wanted: Filter, every_fact: bool = False) -> Iterator[PaperData]:
    """With a filter, only the records that it finds; without, also all that is in no record.

    `every_fact` adds the accepted values that records already state.
    """
    records = wanted.records() if wanted else Record.objects.all()
    chosen = Paper.objects.filter(pk__in=records.values("paper")) if wanted else Paper.objects.exported()
    kept = set(records.values_list("pk", flat=True)) if wanted else None
    ids = list(chosen.order_by("pk").values_list("pk", flat=True))
    terms: dict[int, Row] = {}
    for start in range(0, len(ids), PAPERS_AT_A_TIME):
        terms = terms if len(terms) < TERMS_KEPT else {}
        yield from _Batch(ids[start : start + PAPERS_AT_A_TIME], kept, every_fact, terms).papers.values()


def _flat(result: Part) -> Cells:
    return result.cells | dict(zip(columns.RESULT_PROVENANCE, result.provenance.values(), strict=True))


class _Batch:
    def __init__(self, ids: list[int], kept: set[int] | None, every_fact: bool, terms: dict[int, Row]) -> None:
        """`terms` are those that earlier batches fetched, and this one adds to them."""
        self.papers = {
            paper.pk: PaperData(_paper_cells(paper)) for paper in Paper.objects.filter(pk__in=ids).order_by("pk")
        }
        samples = _rows(Sample.objects, ids, "species_id", "site_id", "host_id", *columns.SAMPLE_TEXTS.values())
        own = ("sample_id", "name_id", "type_id", "parent_id", "presence", "percentage", "classes", "descriptors")
        records = _rows(Record.objects, ids, *own, "smiles", "inchikey", "formula", *columns.RECORD_TEXTS.values())
        results = _rows(Result.objects, ids, "record_id", "sample_id", "activity_id", *columns.RESULT[1:])
        made = ("decision__evidence", "decision__by__username", _date("decision__created"))
        notes = list(Annotation.objects.filter(paper__in=ids, accepted=True).values_list("paper", "term", *made))

        termed = ((samples, "species_id site_id host_id"), (records, "name_id type_id"), (results, "activity_id"))
        used = {row[name] for rows, names in termed for name in names.split() for row in rows}
        terms |= _standing_terms({*used, *(note[1] for note in notes)} - terms.keys())
        self.terms = terms
        self.evidence = {(paper, self.terms[term]["identity"]): evidence for paper, term, evidence, *_ in notes}
        self.uids = {row["pk"]: row["uid_text"] for row in records}
        self.stated: dict[int, set[tuple[str, str]]] = defaultdict(set)

        sample_parts = {row["pk"]: self._sample(row) for row in samples}
        record_parts = {
            row["pk"]: self._record(row, sample_parts) for row in records if kept is None or row["pk"] in kept
        }
        for row in results:
            if subject := record_parts.get(row["record_id"]) or (kept is None and sample_parts.get(row["sample_id"])):
                subject.results.append(self._result(row))
        for row in samples:
            if kept is None or sample_parts[row["pk"]].in_use:
                self.papers[row["paper_id"]].samples.append(sample_parts[row["pk"]])
        facts = [(self.terms[term], paper, made) for paper, term, *made in notes if kept is None]
        facts = [fact for fact in facts if every_fact or fact[0]["identity"] not in self.stated[fact[1]]]
        for term, paper, provenance in sorted(facts, key=lambda fact: fact[0]["identity"]):
            cells = {nubbe.PROPERTY_COLUMNS[term["property"]]: term["value"]}
            self.papers[paper].facts.append(Part(str(term["uid"]), cells, _provenance(*provenance)))

    def _cell(self, row: Row, name: str, states: bool = True) -> str:
        term, wording = self.terms.get(row[f"{name}_id"]), row["wording"].get(name)
        if term and states:
            self.stated[row["paper_id"]].add(term["identity"])
        if wording and states:
            self.stated[row["paper_id"]].update(_keys_in(TERM_FIELDS[name], wording))
        return str(wording or (term["value"] if term else ""))

    def _part(self, row: Row, cells: Cells, main: str) -> Part:
        """An entry with no sentence of its own has that of its main value."""
        term = self.terms.get(row[f"{main}_id"])
        evidence = row["evidence"] or (term and self.evidence.get((row["paper_id"], term["identity"])))
        return Part(row["uid_text"], cells, _provenance(evidence, row["by__username"], row["date"]))

    def _sample(self, row: Row) -> Part:
        species, site = self.terms.get(row["species_id"], {}), self.terms.get(row["site_id"], {})
        cells = {column: self._cell(row, name, name != "host") for column, name in columns.SAMPLE_TERMS.items()}
        cells |= {column: row[name] for column, name in columns.SAMPLE_TEXTS.items()}
        cells |= {"family": species.get("family", ""), "taxonId": written(species.get("taxon_id"))}
        cells |= {"geonamesId": written(site.get("geonames_id"))}
        return self._part(row, cells | {name: written(site.get(name)) for name in ("latitude", "longitude")}, "species")

    def _record(self, row: Row, samples: Mapping[int, Part]) -> Part:
        cells = {column: self._cell(row, name) for column, name in columns.RECORD_TERMS.items()}
        cells |= {name: row[name] for name in (*columns.RECORD_TEXTS, "presence", "inchikey", "formula")} | row[
            "descriptors"
        ]
        cells |= {
            "smile": row["smiles"],
            "bioActivity": row["wording"].get("activity", ""),
            "percentage": written(row["percentage"]),
            "recordId": row["uid_text"],
            "parentId": self.uids.get(row["parent_id"], ""),
        }
        doi = row["wording"].get("doi")
        if doi and str(normalise(doi)).lower() == self.papers[row["paper_id"]].cells["doi"].lower():
            cells["doi"] = doi
        record = self._part(row, cells, "name")
        record.classes, record.sample = row["classes"], samples.get(row["sample_id"])
        if record.sample:
            record.sample.in_use = True
        self.papers[row["paper_id"]].records.append(record)
        return record

    def _result(self, row: Row) -> Part:
        found = row["outcome"] != Result.Outcome.INACTIVE
        activity = self._cell(row, "activity", found)
        cells = {name: row[name] for name in columns.RESULT[1:]} | {
            "testedActivity": activity,
            "value": written(row["value"]),
        }
        return self._part(row, cells | {"bioActivity": activity if found and row["record_id"] else ""}, "activity")


def _date(field: str) -> Func:
    """Written by Postgres, like the ids: parsing and printing them here would take a quarter of an export's time."""
    return Func(F(field), Value('YYYY-MM-DD"T"HH24:MI:SS"+00:00"'), function="to_char", output_field=TextField())


def _rows(entries: Any, papers: list[int], *fields: str) -> list[Row]:
    chosen: QuerySet[Any] = entries.filter(paper__in=papers).order_by("pk")
    as_text = [name for name in (*_SHARED, *fields) if name in _JSON]
    plain = [name for name in (*_SHARED, *fields) if name not in _JSON]
    texts = {f"{name}_text": Cast(name, TextField()) for name in ("uid", *as_text)}
    rows = list(chosen.values(*plain, **texts, date=_date("modified")))
    for name in as_text:
        # One call for the whole column is much quicker than Django's for each cell.
        column = msgspec.json.decode(f"[{','.join(row[f'{name}_text'] or 'null' for row in rows)}]")
        for row, decoded in zip(rows, column, strict=True):
            row[name] = decoded
    return rows


def _standing_terms(ids: set[Any]) -> dict[int, Row]:
    fields = "pk root_id uid property value key family taxon_id geonames_id latitude longitude".split()  # noqa: SIM905

    def fetch(some: set[Any]) -> dict[int, Row]:
        rows = Term.objects.filter(pk__in=some - {None}).values(*fields)
        return {row["pk"]: {**row, "identity": (row["property"], row["key"])} for row in rows}

    found = fetch(ids)
    roots = fetch({row["root_id"] for row in found.values()})
    return {pk: roots.get(row["root_id"], row) for pk, row in found.items()}


@lru_cache(maxsize=10_000)
def _keys_in(prop: Property, cell: str) -> list[tuple[str, str]]:
    return [(kind, term_key(kind, value)) for kind, value in [(prop, cell), *values_in(prop, cell)]]


def _paper_cells(paper: Paper) -> Cells:
    details = {"authors": "; ".join(paper.authors), "year": written(paper.year), "paperId": str(paper.uid)}
    return {"doi": paper.doi, "title": paper.title, "journal": paper.journal} | details


def _provenance(evidence: Row | None, curator: str | None, when: str) -> Cells:
    """What was imported keeps the curator and date that it came with, until someone here changes it."""
    if not evidence:
        return {"evidence": "", "page": "", "curator": curator or "", "date": when}
    return {
        "evidence": evidence.get("text", "").strip(),
        "page": written(evidence.get("page")),
        "curator": curator or evidence.get("curator", ""),
        "date": (not curator and evidence.get("date")) or when,
    }

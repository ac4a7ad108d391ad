"""Editing samples, records and results. Using a value in one accepts it for the paper."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, TypeVar

from django.db.models import Q

from curation import annotations, evidence, history, offers, review, terms, turns
from curation.batches import Batch, batch
from curation.models import Paper, Record, Result, Sample, Term, User, Verdict
from curation.models.records import TERM_FIELDS
from curation.refusals import ConflictError, RefusedError
from pipeline import structures

Entry = TypeVar("Entry", Sample, Record, Result)

UNTOLD = {"id", "uid", "paper", "version", "modified", "evidence", "wording", "pattern", "morgan", "inchikey", "by"}


def closed_to(paper: Paper, user: User) -> str:
    """Why this person can't edit the paper's records now, if she can't."""
    if not user.curates:
        return "Viewers can't edit records."
    if annotations.is_blind(paper) or annotations.disputes(paper):
        return "This paper is curated twice. Its records are entered once its values are settled."
    return (
        "A reviewer enters the records of a paper that was curated twice." if paper.double and not user.reviews else ""
    )


class Editor:
    def __init__(self, step: Batch) -> None:
        self.step, self.paper, self.by = step, step.paper, step.by
        self.offer = offers.newest(self.paper)

    def save(self, entry: Entry, values: Mapping[str, Any], version: int | None = None) -> Entry:
        """Terms are given as text. `version` is that of the stored entry that the user was looking at."""
        if entry.pk:
            entry = self._current(entry)
        values = {f: self._term(f, value) if f in TERM_FIELDS else value for f, value in values.items()}
        changed = {field: value for field, value in values.items() if _now(entry, field) != value}
        if entry.pk and not changed:
            return entry
        if entry.pk and version is not None and version != entry.version:
            raise ConflictError(f"Someone else has just changed {entry}. Open the tab again to see their version.")
        edits = [
            f"{field} from “{_shown(_now(entry, field))}” to “{_shown(value)}”" for field, value in changed.items()
        ]
        for field, value in changed.items():
            setattr(entry, field, value)
            entry.wording.pop(field, None)
        if isinstance(entry, Record):
            _complete_structure(entry, changed)
        if isinstance(entry, Result) and "value" in changed and "evidence" not in values:
            entry.evidence = evidence.of_number(self.paper, entry.value)
        _check(entry)
        self._accept_terms(entry)
        if entry.pk:
            history.record(self.paper, self.by, f"changed the {_kind(entry)} {entry}: {'; '.join(edits)}")
        else:
            entry.paper = self.paper
            history.record(self.paper, self.by, f"added the {_kind(entry)} {entry}")
        entry.by, entry.version = self.by, entry.version + 1
        entry.save()
        return entry

    def sample_like(self, values: Mapping[str, str]) -> Sample:
        """The paper's sample with just these details, made if there is none."""
        fields = {name: self._term(name, text) if name in TERM_FIELDS else text for name, text in values.items()}
        return self.paper.samples.filter(**fields).first() or self.save(Sample(), values)

    def delete(self, entry: Entry, version: int) -> None:
        """What it held stays in the paper's history."""
        entry = self._current(entry)
        if entry.version != version:
            raise ConflictError(f"Someone else has just changed {entry}. Open the tab again to see their version.")
        if isinstance(entry, Sample) and (entry.records.exists() or entry.results.exists()):
            raise RefusedError(f"{entry} still has records or results. Move or delete those first.")
        if isinstance(entry, Record):
            for result in entry.results.all():
                self.delete(result, result.version)
        own = [field.name for field in entry._meta.fields if field.name not in UNTOLD]
        held = "; ".join(f"{field}: {getattr(entry, field)}" for field in own if getattr(entry, field))
        history.record(self.paper, self.by, f"deleted the {_kind(entry)} {entry} ({held})")
        entry.delete()

    def _current(self, entry: Entry) -> Entry:
        if current := type(entry).objects.filter(pk=entry.pk, paper=self.paper).first():
            return current
        raise ConflictError(f"Someone else has just deleted that {_kind(entry)}.")

    def _term(self, field: str, text: str) -> Term | None:
        return terms.obtain(TERM_FIELDS[field], text) if text.strip() else None

    def _accept_terms(self, entry: Entry) -> None:
        if isinstance(entry, Result) and entry.outcome == Result.Outcome.INACTIVE:
            return
        for field, prop in TERM_FIELDS.items():
            term = _now(entry, field) if field != "host" and hasattr(entry, field) else None
            if term and self.step.verdict_on(prop, term) != Verdict.ACCEPT:
                details = review.offered_with(self.offer, term) or {"evidence": entry.evidence}
                self.step.decide(prop, term, Verdict.ACCEPT, **details)


@contextmanager
def editing(paper: Paper, by: User) -> Iterator[Editor]:
    """All that is saved inside is saved together, or not at all."""
    with batch(paper, by) as step:
        if reason := closed_to(paper, by):
            raise RefusedError(reason)
        yield Editor(step)
        turns.worked_on(paper, by)


def _kind(entry: Entry) -> str:
    return str(entry._meta.verbose_name)


def _shown(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def _now(entry: Entry, field: str) -> Any:
    if field in TERM_FIELDS:
        return getattr(entry, field).canonical() if getattr(entry, f"{field}_id") else None
    return getattr(entry, field)


def _check(entry: Entry) -> None:
    if isinstance(entry, Sample) and not (entry.species_id or entry.site_id):
        raise RefusedError("A sample needs a species or a site.")
    if isinstance(entry, Record) and not (entry.name_id or entry.label or entry.smiles):
        raise RefusedError("A record needs a name, a label or a structure.")
    if isinstance(entry, Record) and entry.pk and entry.parent_id == entry.pk:
        raise RefusedError("A compound can't be its own parent.")
    if isinstance(entry, Result) and not (entry.activity_id and bool(entry.record_id) != bool(entry.sample_id)):
        raise RefusedError("A result needs an activity, and the compound or extract that was tested.")


def _complete_structure(record: Record, changed: Mapping[str, Any]) -> None:
    if record.name and "name" in changed and not record.smiles:
        named = Record.objects.filter(Q(name=record.name) | Q(name__root=record.name), paper__demo=False)
        known = dict(named.exclude(inchikey="").values_list("inchikey", "smiles"))
        record.smiles = known.popitem()[1] if len(known) == 1 else ""
    elif "smiles" not in changed:
        return
    try:
        found = structures.identify(record.smiles) if record.smiles.strip() else structures.Structure()
    except ValueError as error:
        raise RefusedError(str(error)) from error
    if found.inchikey != record.inchikey:
        record.descriptors = structures.descriptors(found.smiles) if found.smiles else {}
    for field, value in asdict(found).items():
        setattr(record, field, value)

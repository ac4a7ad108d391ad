"""Saving an import: all of it, or nothing."""

from collections.abc import Mapping

from django.db import connection, transaction

from curation import annotations, files, locks, terms
from curation.importing import planning, rows
from curation.importing.drafting import FILLED, FOLLOWS_STRUCTURE
from curation.models import Annotation, Decision, Import, Paper, Record, Result, Sample, Term, User, Verdict
from curation.refusals import RefusedError

ERRORS_TOLD = 20
BATCH = 1000


@transaction.atomic
def load(name: str, data: bytes, by: User | None = None, chosen: Mapping[int, str] | None = None) -> str:
    """Returns an account of what was done."""
    locks.hold(locks.Lock.VOCABULARY)
    table = rows.read(name, data, chosen)
    checksum = files.checksum(data + repr(table.mapping).encode())
    if earlier := Import.objects.filter(checksum=checksum).first():
        # Otherwise it would bring back what curators have corrected or deleted since.
        return f"This file was loaded on {earlier.created:%Y-%m-%d}, so nothing was changed."
    plan = planning.plan(table, lock=True)
    if errors := [f"{line.place}: {line.error}" for line in plan.lines if line.error]:
        more = [f"…and {len(errors) - ERRORS_TOLD} more."] if errors[ERRORS_TOLD:] else []
        raise RefusedError("\n".join(["Nothing was loaded.", *errors[:ERRORS_TOLD], *more]))
    account = f"{plan.new_records()} new records, on {len(plan.papers)} papers."
    _save(plan, Import.objects.create(name=name, checksum=checksum, by=by))
    doubts = {doubt: line.place for line in reversed(plan.lines) for doubt in line.doubts}
    ignored = [f"Columns not read: {', '.join(table.ignored())}."] if table.ignored() else []
    return "\n".join([account, *ignored, *(f"{place}: {doubt}" for doubt, place in reversed(doubts.items()))])


def _save(plan: planning.Plan, source: Import) -> None:
    _save_terms(plan.glossary.new)
    _save_terms(plan.glossary.synonyms)
    drafts = [draft for draft in plan.papers if any(line.new for line in draft.lines)]
    for draft in drafts:
        draft.paper.imported = True
    details = ["doi", "title", "journal", "year", "authors", "imported"]
    Paper.objects.bulk_update([draft.paper for draft in plan.papers if draft.paper.pk], details, BATCH)
    Paper.objects.bulk_create([draft.paper for draft in plan.papers if not draft.paper.pk], BATCH)

    for model, kind in ((Sample, "samples"), (Record, "records"), (Result, "results")):
        entries = [(entry, draft.paper) for draft in drafts for entry in getattr(draft, kind) if not entry.pk]
        for entry, paper in entries:
            entry.paper, entry.source = paper, source
        model.objects.bulk_create([entry for entry, _ in entries], BATCH)
    changed = [record for draft in drafts for record in draft.changed]
    for derivative, parent in (pair for draft in drafts for pair in draft.parents):
        derivative.parent = parent
        changed.append(derivative)
    for record in changed:
        record.version += 1
    filled = [*FILLED, *FOLLOWS_STRUCTURE, "descriptors", "classes", "wording", "parent", "version"]
    Record.objects.bulk_update(changed, filled, 200)

    made = {"verdict": Verdict.ACCEPT, "source": source, "settles": True}
    Decision.objects.bulk_create(
        [
            Decision(paper=draft.paper, property=term.property, term=term, evidence=evidence, **made)
            for draft in drafts
            for term, evidence in draft.accepted.values()
        ],
        BATCH,
    )
    for draft in drafts:
        annotations.derive(draft.paper)
    terms.describe_later()
    if len(plan.lines) >= BATCH:
        # Until Postgres has counted the new rows, it plans every filter and export for empty tables.
        tables = ", ".join(
            model._meta.db_table for model in (Paper, Term, Sample, Record, Result, Decision, Annotation)
        )
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")


def _save_terms(drafts: list[Term]) -> None:
    """A curator may have made the same term meanwhile; the draft then takes its id."""
    Term.objects.bulk_create(
        drafts, BATCH, update_conflicts=True, unique_fields=["key", "property"], update_fields=["described"]
    )

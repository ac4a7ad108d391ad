"""A paper's identity and details."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import F

from curation import annotations, history
from curation.models import Assignment, Decision, Event, Paper, Record, Result, Sample, StageNode, Upload, User
from curation.refusals import ConflictError, RefusedError


def by_key(keys: Collection[str]) -> dict[str, Paper]:
    """The pipeline knows a paper by its id, as text."""
    return {str(paper.pk): paper for paper in Paper.objects.filter(pk__in=keys).select_related("file")}


def for_doi(doi: str) -> Paper:
    """The paper with this DOI, made if there is none. Without a DOI, always a new one."""
    if not doi:
        return Paper.objects.create()
    Paper.objects.bulk_create([Paper(doi=doi)], ignore_conflicts=True)
    return Paper.objects.with_doi(doi).get()


@transaction.atomic
def set_doi(paper: Paper, doi: str) -> None:
    """Records that were imported under this DOI, and are waiting for their file, join this paper."""
    paper.lock()
    if other := Paper.objects.with_doi(doi).exclude(pk=paper.pk).select_for_update().first():
        if other.file_id or paper.demo:
            raise RefusedError(f"{doi} is already the DOI of “{other}”.")
        for model in (Decision, Sample, Record, Result, Event, Upload):
            model.objects.filter(paper=other).update(paper=paper)
        Assignment.objects.filter(paper=other).delete()
        StageNode.objects.filter(paper=other).update(paper=paper)
        paper.imported |= other.imported
        other.delete()
        annotations.derive(paper)
    paper.doi = doi
    paper.save()


@transaction.atomic
def edit(paper: Paper, details: Mapping[str, object], version: int, by: User) -> None:
    paper.lock()
    changed = {field: value for field, value in details.items() if getattr(paper, field) != value}
    if not changed:
        return
    if paper.version != version:
        raise ConflictError("Someone else has just changed these details. Open the tab again to see theirs.")
    for field, value in changed.items():
        history.record(paper, by, f"changed the {field} from “{getattr(paper, field) or ''}” to “{value or ''}”")
    if "doi" in changed:
        set_doi(paper, str(changed.pop("doi")))
    Paper.objects.filter(pk=paper.pk).update(**changed, version=F("version") + 1)
    paper.refresh_from_db()


@transaction.atomic
def flag(paper: Paper, new: str, by: User) -> None:
    paper.lock()
    if paper.flag != new:
        paper.flag = new
        paper.save()
        history.record(paper, by, f"flagged it: {paper.get_flag_display().lower()}" if new else "removed the flag")

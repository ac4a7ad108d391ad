"""Taking files in. They are safely stored before anything tries to read them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db import transaction

from curation import files, history, jobs, papers
from curation.models import Job, Paper, Upload, User
from curation.refusals import RefusedError
from pipeline.reading import limits
from pipeline.reading.document import UnreadableError
from pipeline.reading.sources import Source


@dataclass(frozen=True)
class Receipt:
    """Either an upload, which may be an earlier one of the same file, or the reason why there is none."""

    name: str
    upload: Upload | None = None
    new: bool = False
    error: str = ""


def receive_all(sources: Iterable[Source], by: User | None = None) -> Iterator[Receipt]:
    for source in sources:
        try:
            yield receive(source.name, source.read(), source.doi, by)
        except (UnreadableError, RefusedError) as error:
            yield Receipt(source.name, error=str(error))


@transaction.atomic
def receive(name: str, data: bytes, doi: str | None = None, by: User | None = None, demo: bool = False) -> Receipt:
    """The same file twice is one upload. Sending a file that failed tries it again."""
    details = _stored(name, data) | {"given_doi": doi, "by": by, "demo": demo}
    earlier = Upload.objects.exclude(state=Upload.State.SUPPLEMENT)
    upload, new = earlier.get_or_create(sha256=files.checksum(data), defaults=details)
    if new or upload.state == Upload.State.FAILED:
        read_again(upload, doi)
        return Receipt(name, upload, new=True)
    if doi and upload.paper and not upload.paper.doi:
        papers.set_doi(upload.paper, doi)
    return Receipt(name, upload)


@transaction.atomic
def read_again(upload: Upload, doi: str | None) -> None:
    """For a file that failed, or that was taken for another copy of a paper and is not one."""
    if Upload.objects.filter(pk=upload.pk, state__in=["queued", "failed", "duplicate"]).update(
        state=Upload.State.QUEUED, error="", paper=None, given_doi=doi
    ):
        Job.objects.filter(kind=Job.Kind.READ, subject=upload.pk, state=Job.State.FAILED).delete()
        jobs.enqueue(Job.Kind.READ, upload.pk)
        upload.refresh_from_db()


@transaction.atomic
def attach(paper: Paper, name: str, data: bytes, by: User) -> None:
    """Keep a supplementary file of any kind with its paper."""
    identity = {"paper": paper, "state": Upload.State.SUPPLEMENT, "sha256": files.checksum(data)}
    paper.lock()
    if Upload.objects.get_or_create(**identity, defaults=_stored(name, data) | {"by": by, "demo": paper.demo})[1]:
        history.record(paper, by, f"attached {name}")


def keep_as_supplement(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk, state=Upload.State.DUPLICATE).update(state=Upload.State.SUPPLEMENT)


@transaction.atomic
def dismiss(upload: Upload) -> None:
    if Upload.objects.filter(pk=upload.pk, state__in=[Upload.State.FAILED, Upload.State.DUPLICATE]).delete()[0]:
        Job.objects.filter(kind=Job.Kind.READ, subject=upload.pk).delete()


def _stored(name: str, data: bytes) -> dict[str, object]:
    try:
        limits.check_size(len(data), limits.MAX_BYTES)
    except UnreadableError as error:
        raise RefusedError(str(error)) from error
    printable = "".join(character for character in name if character.isprintable())
    return {"name": printable or "unnamed", "size": len(data), "stored": files.store("papers", data)}

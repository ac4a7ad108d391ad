"""Whether the files, the model files and the database agree."""

import zlib
from collections.abc import Iterator

import msgspec
from django.core.files.storage import default_storage
from django.db import DatabaseError, transaction

from curation import annotations, files
from curation.models import Paper, Reading, Stage, Upload


def damage() -> Iterator[str]:
    """One sentence for each fault."""
    try:
        yield from _files()
        yield from _papers()
    except DatabaseError as error:
        yield f"The database is damaged: {error}"


def _files() -> Iterator[str]:
    owners = dict(Upload.objects.values_list("stored", "name"))
    for stage in Stage.objects.all():
        owners |= {stage.topics_file: f"the topics of {stage}", stage.ranker_file: f"the ranker of {stage}"}
    for name, owner in owners.items():
        try:
            with default_storage.open(name) as file:
                if files.checksum_of(file) != files.checksum_in(name):
                    yield f"{name} ({owner}) does not match its checksum."
        except OSError as error:
            yield f"{name} ({owner}) can't be opened: {error.strerror or 'it is missing'}."


def _papers() -> Iterator[str]:
    for paper in Paper.objects.order_by("pk").iterator():
        with transaction.atomic():
            paper.lock()
            derived = {(term, decision.pk) for (_, term), decision in annotations.official(paper).items() if term}
            stored = set(paper.annotations.values_list("term", "decision"))
        if derived != stored:
            yield f"The annotations of “{paper}” do not follow from its decisions."
        try:
            if paper.file_id:
                paper.reading.document()
        except (Reading.DoesNotExist, zlib.error, msgspec.MsgspecError):
            yield f"The text of “{paper}” is missing or damaged."

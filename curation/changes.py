"""Whether the curated data has changed, for things that are worked out from all of it."""

from django.db.models import Count, Max

from curation import files
from curation.models import Decision, Event, Import, Paper, Term


def version() -> str:
    """Every change adds a decision, an event, an import, a DOI or a paper's file, or touches a term."""
    marks = [model.objects.aggregate(Count("pk"), Max("created")) for model in (Decision, Event, Import)]
    marks += [
        Paper.objects.aggregate(Count("file"), Count("doi", distinct=True)),
        Term.objects.aggregate(Max("modified")),
    ]
    return files.checksum(repr(marks).encode())[:16]

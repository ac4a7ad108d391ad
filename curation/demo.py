"""A few fictional papers to try the product on."""

from collections.abc import Iterator
from importlib.resources import files

from django.db import transaction

from curation import intake
from curation.models import Decision, Paper, StageNode, Term, Upload, User


def sources() -> Iterator[tuple[str, bytes]]:
    for paper in sorted(files("curation").joinpath("demo_papers").iterdir(), key=str):
        yield paper.name, paper.read_bytes()


def add(by: User) -> None:
    for name, data in sources():
        intake.receive(name, data, by=by, demo=True)


@transaction.atomic
def remove() -> None:
    """With them go the values that only they had, so that no fiction is suggested for a real paper."""
    theirs = list(Decision.objects.filter(paper__demo=True).exclude(term=None).values_list("term", flat=True))
    uploads = list(Upload.objects.filter(demo=True).values_list("pk", flat=True))
    Decision.objects.filter(paper__demo=True).delete()
    Paper.objects.filter(demo=True).delete()
    Upload.objects.filter(pk__in=uploads).delete()
    alone = Term.objects.filter(pk__in=theirs, decisions=None, annotations=None)
    StageNode.objects.filter(term__in=alone).delete()

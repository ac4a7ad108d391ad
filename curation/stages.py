"""Which stage is live, and asking for the next one."""

from functools import lru_cache

from django.db import transaction
from django.db.models import QuerySet

from curation import files, jobs, locks
from curation.models import Job, Stage, StageNode, User
from pipeline.graph.neighbours import PAPER
from pipeline.topics.model import Topics


def live() -> Stage | None:
    return Stage.objects.filter(live=True).first()


def request_retrain(by: User | None = None) -> Job:
    return jobs.enqueue(Job.Kind.RETRAIN, by=by)


@transaction.atomic
def make_live(stage: Stage) -> None:
    """Also the way back to an earlier stage. Papers that it lacks are folded in."""
    locks.hold(locks.Lock.LIVE_STAGE)
    Stage.objects.filter(live=True).update(live=False)
    Stage.objects.filter(pk=stage.pk).update(live=True)
    jobs.enqueue(Job.Kind.REFRESH)


@lru_cache(maxsize=2)
def topics_in(file: str) -> Topics:
    return Topics.load(files.fetch(file))


def trained_nodes(stage: Stage | None) -> QuerySet[StageNode]:
    """The papers whose curated values the stage learned."""
    return StageNode.objects.filter(stage=stage, kind=PAPER).exclude(terms=[])

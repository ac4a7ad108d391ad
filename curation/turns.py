"""Who curates which paper, and when it is finished."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from curation import annotations, history, jobs
from curation.models import Assignment, Job, Paper, User
from curation.refusals import RefusedError

HELD_WHILE_OPEN = timedelta(minutes=30)
HELD_ONCE_BEGUN = timedelta(days=7)
# An open page reports every 20 seconds, so a longer gap is time away from the paper.
LONGEST_PAUSE = timedelta(seconds=60)
ORDERS = {User.Order.INFORMATIVE: "-uncertainty", User.Order.EASY: "uncertainty", User.Order.DATE: "file_id"}


def _taken() -> Q:
    return Q(finished__isnull=False) | Q(held_until__gt=timezone.now())


def others_on(paper: Paper, user: User) -> list[User]:
    holders = paper.assignments.filter(_taken(), finished=None).exclude(user=user)
    return [turn.user for turn in holders.select_related("user")]


def _has_room(paper: Paper, user: User) -> bool:
    return paper.assignments.filter(_taken()).exclude(user=user).count() < (2 if paper.double else 1)


def next_paper(user: User) -> Paper | None:
    """Her own unfinished paper, or else the first in her order that has room for her. Skipped ones come last."""
    turns = Assignment.objects.filter(paper=OuterRef("pk"))
    others = turns.filter(_taken()).exclude(user=user).values("paper").annotate(count=Count("pk")).values("count")
    mine = turns.filter(user=user)
    queue = (
        Paper.objects.waiting()
        .filter(flag="")
        .exclude(Exists(mine.exclude(finished=None)))
        .alias(others=Coalesce(Subquery(others), 0))
        .filter(Q(others=0) | Q(others=1, double=True))
        .alias(begun=Exists(mine.filter(held_until__gt=timezone.now() + HELD_WHILE_OPEN)))
        .alias(skipped=Subquery(mine.filter(skipped=True).values("seen")))
    )
    for paper in queue.order_by(
        "-begun", F("skipped").asc(nulls_first=True), ORDERS[User.Order(user.queue_order)], "pk"
    )[:50]:
        if attend(paper, user, served=True):
            return paper
    return None


@transaction.atomic
def attend(paper: Paper, user: User, served: bool = False) -> bool:
    """Note that she has the paper open, and hold it for her if there is room. Returns whether it is held.

    Merely looking at a paper that is curated twice takes neither of its places.
    """
    paper.lock()
    wanted = served or not paper.double or paper.assignments.filter(_taken(), user=user).exists()
    held = wanted and _has_room(paper, user)
    _note(paper, user, HELD_WHILE_OPEN if held else timedelta())
    return held


def worked_on(paper: Paper, user: User) -> None:
    _note(paper, user, HELD_ONCE_BEGUN)
    if paper.double:
        _conclude(paper)


def skip(paper: Paper, user: User) -> None:
    """Leave the paper to someone else."""
    paper.assignments.filter(user=user, finished=None).update(held_until=timezone.now(), skipped=True)


@transaction.atomic
def finish(paper: Paper, user: User) -> None:
    paper.lock()
    curators = annotations.finishers(paper)
    if user not in curators and not (paper.double and len(curators) >= 2):
        _note(paper, user, timedelta())
        paper.assignments.filter(user=user).update(finished=timezone.now())
        history.record(paper, user, "marked it done")
        annotations.derive(paper)
        _conclude(paper)


@transaction.atomic
def reopen(paper: Paper, user: User) -> None:
    paper.lock()
    if paper.double and not annotations.is_blind(paper):
        raise RefusedError("Both curators have seen each other's decisions. A reviewer can still change the values.")
    turns = paper.assignments.filter(user=user) if paper.double else paper.assignments.all()
    if turns.exclude(finished=None).update(finished=None, held_until=timezone.now()):
        history.record(paper, user, "reopened it")
        _note(paper, user, HELD_ONCE_BEGUN)
        _conclude(paper)


@transaction.atomic
def set_double(paper: Paper, double: bool, by: User) -> None:
    paper.lock()
    if paper.double == double:
        return
    if paper.imported or paper.records.exists() or paper.samples.exists():
        raise RefusedError("This paper already has records, which would give its values away.")
    if paper.decisions.values("by").distinct().count() > 1 or len(annotations.finishers(paper)) > 1:
        raise RefusedError("Two people have already worked on this paper.")
    if not paper.decisions.filter(by=by).exists():
        skip(paper, by)  # Asking for it is not volunteering.
    paper.double = double
    paper.save()
    history.record(paper, by, "asked for double curation" if double else "called off double curation")
    annotations.derive(paper)
    _conclude(paper)


def _note(paper: Paper, user: User, hold: timedelta) -> None:
    now = timezone.now()
    turn, _ = Assignment.objects.get_or_create(paper=paper, user=user, defaults={"held_until": now, "seen": now})
    if now - turn.seen <= LONGEST_PAUSE and not turn.finished:
        turn.seconds += int(now.timestamp()) - int(turn.seen.timestamp())
    turn.seen, turn.held_until = now, max(turn.held_until, now + hold)
    turn.skipped &= hold != HELD_ONCE_BEGUN
    turn.save()


def _conclude(paper: Paper) -> None:
    done = len(annotations.finishers(paper)) >= (2 if paper.double else 1) and not annotations.disputes(paper)
    if done != bool(paper.finished):
        paper.finished = timezone.now() if done else None
        paper.save(update_fields=["finished"])
        jobs.enqueue(Job.Kind.RELATE, paper.pk)

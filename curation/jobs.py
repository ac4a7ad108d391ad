"""Owed work. A job is claimed with a Postgres lock, which its holder loses by dying, so it can always be taken up."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

import redis
from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from curation.models import Job, Upload, User
from curation.refusals import RefusedError

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
PAPERS, TRAINING = QUEUES = "papers", "training"
# Named, not imported, so that the web process never loads what they need.
HANDLERS = {
    Job.Kind.READ: (PAPERS, "curation.processing.read_upload"),
    Job.Kind.SUGGEST: (PAPERS, "curation.processing.suggest_again"),
    Job.Kind.DESCRIBE: (PAPERS, "curation.describing.describe_new_terms"),
    Job.Kind.RETRAIN: (TRAINING, "curation.training.retrain"),
    Job.Kind.REFRESH: (TRAINING, "curation.processing.renew_waiting"),
    Job.Kind.COMPARE: (TRAINING, "curation.comparing.compare"),
    Job.Kind.DEFINE: (TRAINING, "curation.defining.propose_definitions"),
    Job.Kind.RELATE: (TRAINING, "curation.relating.relate"),
    Job.Kind.LEADS: (TRAINING, "curation.leads.find"),
}


def process_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def broker() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2, retry=None)


def queue_of(kind: str) -> str:
    return HANDLERS[Job.Kind(kind)][0]


def unfinished(queue: str | None = None) -> QuerySet[Job]:
    kinds = [kind for kind in Job.Kind if queue in (None, queue_of(kind))]
    return Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING], kind__in=kinds).order_by("pk")


@transaction.atomic
def enqueue(kind: Job.Kind, subject: int = 0, by: User | None = None) -> Job:
    """Asking again for work that has not begun changes nothing. The row lock keeps it from beginning before commit."""
    waiting = Job.objects.select_for_update()
    job, new = waiting.get_or_create(kind=kind, subject=subject, state=Job.State.QUEUED, defaults={"by": by})
    if new:
        transaction.on_commit(lambda: _wake(job))
    return job


@transaction.atomic
def retry(job: Job) -> None:
    if Job.objects.filter(pk=job.pk, state=Job.State.FAILED).delete()[0]:
        _upload_of(job).update(state=Upload.State.QUEUED, error="")
        enqueue(Job.Kind(job.kind), job.subject, job.by)


def report(job: Job, step: str, progress: float) -> None:
    Job.objects.filter(pk=job.pk).update(step=step, progress=progress)


def run(pk: int) -> bool:
    """Do the job, unless it is finished or someone else is at it. Returns whether this call took it."""
    job = unfinished().filter(pk=pk).first()
    if job is None:
        return False
    with _claim(job) as claimed:
        started = {"state": Job.State.RUNNING, "attempts": F("attempts") + 1, "worker": process_name()}
        if not claimed or not unfinished().filter(pk=pk).update(**started):
            return False
        job.refresh_from_db()
        error = _attempt(job)
        with transaction.atomic():
            Job.objects.filter(pk=pk).update(state=Job.State.FAILED if error else Job.State.DONE, error=error)
            if error:
                _upload_of(job).update(state=Upload.State.FAILED, error=error)
        return True


def work_off(jobs: QuerySet[Job], waiting: Callable[[], object] = lambda: None) -> None:
    """Return once these jobs are finished, doing here those that no worker has taken."""
    while pks := list(jobs.filter(pk__in=unfinished()).order_by("pk").values_list("pk", flat=True)[:50]):
        if not any(run(pk) for pk in pks):
            time.sleep(0.1)
        waiting()


def sweep(queue: str) -> None:
    """With no message left in the queue, a job that nobody holds has been lost: wake a worker for it again."""
    with broker() as client:
        if client.llen(queue):
            return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT classid::int, objid::int FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2"
            " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        )
        held = set(cursor.fetchall())
    for job in unfinished(queue)[:500]:
        if _lock_key(job) not in held:
            _wake(job)
    Job.objects.filter(state=Job.State.DONE, created__lt=timezone.now() - timedelta(days=7)).delete()


def _attempt(job: Job) -> str:
    if job.attempts > MAX_ATTEMPTS:
        return f"Its worker stopped in the middle of it {MAX_ATTEMPTS} times."
    try:
        import_string(HANDLERS[Job.Kind(job.kind)][1])(job)
    except (OperationalError, InterfaceError):
        raise  # Not this job's fault: it stays owed, and the sweeper brings it back.
    except RefusedError as error:
        return str(error)
    except Exception as error:
        log.exception("Job %s (%s) failed", job.pk, job)
        return f"{type(error).__name__}: {error}"
    return ""


def _upload_of(job: Job) -> QuerySet[Upload]:
    return Upload.objects.filter(pk__in=[job.subject] if job.kind == Job.Kind.READ else [], paper=None)


def _lock_key(job: Job) -> tuple[int, int]:
    return list(Job.Kind).index(Job.Kind(job.kind)) + 1, job.subject


@contextmanager
def _claim(job: Job) -> Iterator[bool]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", _lock_key(job))
        claimed = cursor.fetchone()[0]
    try:
        yield claimed
    finally:
        if claimed:
            with suppress(DatabaseError, InterfaceError), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s, %s)", _lock_key(job))


def _wake(job: Job) -> None:
    from natuke_web.celery import app

    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as channel:
            app.send_task("run_job", [job.pk], queue=queue_of(job.kind), connection=channel, ignore_result=True)
    except Exception as error:
        log.warning("Redis did not take job %s (%s); the sweeper will send it again", job.pk, error)

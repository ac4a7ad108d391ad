"""Whether the database, Redis and the workers are alive."""

import logging
import time
from datetime import timedelta

import redis
from django.db import DatabaseError, close_old_connections
from django.db.models import QuerySet
from django.db.models.functions import Now

from curation import jobs
from curation.models import Worker

log = logging.getLogger(__name__)
BEAT = 2
SILENCE = timedelta(seconds=10)


def workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=Now() - SILENCE).order_by("queue", "name")


def has_worker(queue: str) -> bool:
    return workers().filter(queue=queue).exists()


def health() -> dict[str, bool]:
    answers = {"database": False, "redis": False, "worker": False}
    try:
        answers |= {"worker": has_worker(jobs.PAPERS), "database": True}
        with jobs.broker() as client:
            answers["redis"] = bool(client.ping())
    except (DatabaseError, redis.RedisError) as error:
        log.warning("Not healthy: %s", error)
    return answers


def keep_beating(queue: str) -> None:
    while True:
        try:
            close_old_connections()
            Worker.objects.update_or_create(name=jobs.process_name(), defaults={"queue": queue, "seen": Now()})
            Worker.objects.filter(seen__lt=Now() - 10 * SILENCE).delete()
            jobs.sweep(queue)
        except Exception as error:
            log.warning("Missed a heartbeat: %s", error)
        time.sleep(BEAT)

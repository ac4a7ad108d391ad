"""Celery's side of the jobs."""

import threading
from typing import Any

from celery.signals import worker_ready
from django.db import close_old_connections

from curation import heartbeat, jobs
from natuke_web.celery import app


@app.task(name="run_job")  # type: ignore[untyped-decorator]
def run_job(pk: int) -> None:
    close_old_connections()
    jobs.run(pk)


@worker_ready.connect  # type: ignore[untyped-decorator]
def begin(**details: Any) -> None:
    [queue] = app.amqp.queues.consume_from
    threading.Thread(target=heartbeat.keep_beating, args=[queue], daemon=True).start()
    if queue == jobs.PAPERS:
        from curation import processing

        processing.warm_up()

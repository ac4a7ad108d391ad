import socket
from argparse import ArgumentParser
from typing import Any

from curation import heartbeat, jobs
from curation.management.base import Base
from natuke_web import supervisor


class Command(Base):
    help = "Run workers without the web server, as on a second machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=jobs.QUEUES, help="default: a worker for each")
        parser.add_argument("--check", action="store_true", help="only say, by the exit status, whether one runs here")

    def handle(self, *args: Any, queue: str | None, check: bool, **options: Any) -> None:
        if check:
            if not heartbeat.workers().filter(name__startswith=f"{socket.gethostname()}:").exists():
                self.fail(socket.gethostname(), "No worker is running on this machine.")
            return
        supervisor.fetch_models()
        with supervisor.Supervisor(
            {name: supervisor.worker(name) for name in jobs.QUEUES if queue in (None, name)}
        ) as workers:
            workers.revive()
            self.tell("Working. Ctrl-C stops it.")
            workers.watch()

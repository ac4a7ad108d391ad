import ipaddress
import os
import socket
import time
import urllib.request
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock, Timeout

from curation import jobs, team
from curation.management.base import Base
from curation.models import User, Worker
from natuke_web import home, supervisor

FIRST_PORT = 8000
PATIENCE = 180


class Command(Base):
    help = "Start everything and print its URL. Ctrl-C stops it all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help=f"default: the first free one from {FIRST_PORT}")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
        parser.add_argument("--no-workers", action="store_true", help="only the web server; run `worker` elsewhere")

    def handle(self, *args: Any, port: int | None, host: str, no_workers: bool, **options: Any) -> None:
        run = home.folder("run")
        try:
            lock = FileLock(run / "up.lock").acquire(timeout=0)
        except Timeout:
            self.tell("NatUKE is already running in this home.")
            time.sleep(1)  # One that has only just started has yet to write its URL.
            self.stdout.write((run / "url").read_text())
            return
        with lock:
            supervisor.end_orphans(run / "children.json")
            host = socket.gethostbyname(host) if ":" not in host else host
            address, port = ipaddress.ip_address(host), _free_port(host, port)
            name = "127.0.0.1" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
            local = f"http://{name}:{port}"
            # Listening everywhere with no stated URL, it can't know the names by which others reach it.
            os.environ["NATUKE_HOSTS"] = "*" if address.is_unspecified and not settings.PUBLIC_URL else name
            os.environ["NATUKE_BEYOND_LOOPBACK"] = str(not address.is_loopback)
            url = f"{settings.PUBLIC_URL or local}/"
            (run / "url").write_text(url)

            commands = {"web": supervisor.web_server(host, port)}
            if not no_workers:
                supervisor.fetch_models()
                commands |= {queue: supervisor.worker(queue) for queue in jobs.QUEUES}
                Worker.objects.all().delete()  # Those still alive are back with their next heartbeat.
            with supervisor.Supervisor(commands, run / "children.json") as processes:
                deadline = time.monotonic() + PATIENCE
                while not _answers(local + ("/static/icon.svg" if no_workers else "/healthz")):
                    if time.monotonic() > deadline:
                        raise CommandError(f"NatUKE did not start. Its logs are in {home.folder('logs')}.")
                    processes.revive()
                    time.sleep(0.2)
                self.stdout.write(f"NatUKE is running at {url}")
                if not User.objects.exists():
                    needs_key = settings.PUBLIC_URL or not address.is_loopback
                    say = self.stdout.write if needs_key else self.tell
                    say(f"Create the admin account at {url}setup/?key={team.setup_key()}")
                self.stdout.flush()
                self.tell(f"Its data is in {home.path()}. Ctrl-C stops it.")
                processes.watch()


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted is not None else range(FIRST_PORT, FIRST_PORT + 100):
        with suppress(OSError, OverflowError), socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    raise CommandError(f"Port {wanted or FIRST_PORT} of {host} is in use or not allowed. Choose another with --port.")


def _answers(url: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(urllib.request.Request(url, headers={"X-Forwarded-Proto": "https"}), timeout=5):
            return True
    except OSError:
        return False

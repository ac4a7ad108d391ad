"""Keep the web server and the workers running, and leave nothing behind."""

import json
import logging
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from natuke_web import home, services

log = logging.getLogger(__name__)
GRACE = 3


def web_server(host: str, port: int) -> list[str]:
    options = f"--interface wsgi --workers 2 --blocking-threads 6 --respawn-failed-workers --port {port}"
    return [sys.executable, "-P", "-m", "granian", *options.split(), "--host", host, "natuke_web.wsgi:application"]


def worker(queue: str) -> list[str]:
    options = (
        f"--pool solo --queues {queue} --hostname {queue}@%h --without-gossip --without-mingle --without-heartbeat"
    )
    celery = [sys.executable, "-P", "-m", "celery", "--quiet", "--app", "natuke_web.celery"]
    # On a laptop, a curator's click comes before any paper.
    return ["nice", "-n", "15", *celery, "worker", *options.split()]


class Supervisor:
    """Its children stay in its process group, so that killing the group kills them too."""

    def __init__(self, commands: Mapping[str, list[str]], record: Path | None = None) -> None:
        self.commands, self.record = commands, record
        self.children: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> "Supervisor":
        return self

    def __exit__(self, *error: object) -> None:
        _end(psutil.Process().children())

    def revive(self) -> None:
        """Start whatever is not running."""
        try:
            services.start()
        except home.HomeError as error:
            log.error("%s", error)
        for name, command in self.commands.items():
            if name in self.children:
                if self.children[name].poll() is None:
                    continue
                log.warning("The %s process stopped, and is being started again. See %s", name, _log(name))
            with _log(name).open("ab") as output:
                self.children[name] = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            self._note_children()

    def watch(self) -> None:
        while True:
            time.sleep(1)
            self.revive()

    def _note_children(self) -> None:
        with suppress(psutil.Error, OSError):
            if self.record:
                self.record.write_text(json.dumps([(p.pid, p.create_time()) for p in psutil.Process().children()]))


def end_orphans(record: Path) -> None:
    """Stop what a supervisor that was killed outright left running. The start time tells a reused id apart."""
    with suppress(OSError, ValueError):
        for pid, started in json.loads(record.read_text()):
            with suppress(psutil.Error):
                if (process := psutil.Process(pid)).create_time() == started:
                    _end([process])


def _log(name: str) -> Path:
    return home.folder("logs") / f"{name}.log"


def _end(children: list[psutil.Process]) -> None:
    family = list(children)
    for child in children:
        with suppress(psutil.Error):
            family += child.children(recursive=True)
            child.terminate()
    psutil.wait_procs(children, GRACE)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(children, GRACE)


def fetch_models() -> None:
    """Everything that the workers download, so that after the first start all works offline."""
    from pipeline.mentions import facts
    from pipeline.reading import ocr
    from pipeline.topics import encoder

    try:
        encoder.prepare()
        ocr.prepare()
        facts.prepare()
    except Exception as error:
        raise home.HomeError(f"The first start needs the internet, to fetch its models: {error}") from error

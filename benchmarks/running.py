"""The natuke command, as the benchmarks start and time it."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.timing import show

NATUKE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def command(name: str, *arguments: object, home: Path | None = None) -> None:
    environment, quiet = os.environ | ({"NATUKE_HOME": str(home)} if home else {}), subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen([*NATUKE, *map(str, arguments)], stdout=quiet, stderr=quiet, env=environment)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{name} failed")
    show(f"{name} ({peak / 2**20:.0f} MB)", [time.perf_counter() - started])


@contextmanager
def server() -> Iterator[str]:
    started = time.perf_counter()
    with subprocess.Popen([*NATUKE, "up", "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[-1] if process.stdout else ""
            show("up", [time.perf_counter() - started])
            time.sleep(10)  # The workers load their models.
            yield url
        finally:
            process.terminate()

"""Call a function in a long-lived process of its own, which is killed if it takes too much time or memory."""

import math
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

T = TypeVar("T")
MEMORY = 3 * 2**30
GRACE = 5


class StoppedError(Exception):
    """The message completes "It ...": crashed, took too long, or needed too much memory."""


class Isolated:
    """Calls take turns. The process is started on first use, and again after it has been killed."""

    def __init__(self, memory: int = MEMORY) -> None:
        self.memory = memory
        self._turn = threading.Lock()
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        with self._turn:
            try:
                succeeded, outcome = self._exchange(seconds, (seconds, function, arguments))
            except BaseException:
                self.stop()
                raise
        if not succeeded:
            raise outcome
        return outcome  # type: ignore[no-any-return]

    def stop(self) -> None:
        if self._child:
            process, pipe = self._child
            self._child = None
            process.kill()
            process.wait()
            pipe.close()

    def _exchange(self, seconds: float, request: object) -> Any:
        if self._child is None or self._child[0].poll() is not None:
            ours, theirs = socket.socketpair()
            with theirs:
                command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
                started = subprocess.Popen(command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL, stdout=2)
            self._child = started, Connection(ours.detach())
        process, pipe = self._child
        deadline = time.monotonic() + seconds
        try:
            pipe.send(request)
            while not pipe.poll(0.05):
                if time.monotonic() > deadline:
                    raise StoppedError(f"took more than {seconds:.0f} seconds")
                if psutil.Process(process.pid).memory_info().rss > self.memory:
                    raise StoppedError(f"needed more than {self.memory / 2**30:.1f} GB of memory")
            return pipe.recv()
        except (EOFError, OSError, psutil.Error) as error:
            raise StoppedError("crashed") from error


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _serve(pipe: Connection) -> None:
    # A request to stop is for the parent. Dying of it here would look like the fault of the file in hand.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_leave_with, args=[os.getppid()], daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            seconds, function, arguments = pipe.recv()
            # If the parent is killed while a library hangs here and holds the interpreter, only the kernel can end it.
            signal.alarm(math.ceil(seconds) + GRACE)
            try:
                pipe.send((True, function(*arguments)))
            except Exception as error:
                pipe.send((False, error))
            signal.alarm(0)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))

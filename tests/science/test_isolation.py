import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from pipeline import guarded
from pipeline.isolation import Isolated, StoppedError
from pipeline.reading.document import UnreadableError
from tests import writing
from tests.installation import eventually


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("seconds", "call", "cause"),
    [(60, (os.abort,), "crashed"), (0.5, (time.sleep, 60), "took more than"), (60, (os.urandom, 2**30), "memory")],
)
def test_a_call_that_crashes_hangs_or_swells_is_stopped_and_the_next_one_works(seconds, call, cause):
    process = Isolated(memory=100 * 2**20)
    with pytest.raises(StoppedError, match=cause):
        process.call(seconds, *call)
    assert process.call(60, len, "abc") == 3
    process.stop()


def test_a_file_that_outlasts_its_time_fails_with_that_reason(monkeypatch):
    monkeypatch.setattr(guarded, "_reader", Isolated())
    monkeypatch.setattr(guarded, "SECONDS", 0)
    with pytest.raises(UnreadableError, match="Reading this file took more than"):
        guarded.read(writing.pdf(), "slow.pdf")


def test_a_request_to_stop_does_not_look_like_a_crash():
    process = Isolated()
    assert process.call(60, signal.raise_signal, signal.SIGTERM) is None
    process.stop()


def test_a_call_that_holds_the_interpreter_ends_even_if_its_parent_is_killed():
    code = "import os; from pipeline.isolation import Isolated; child = Isolated(); print(child.call(60, os.getpid), flush=True)"
    with subprocess.Popen(
        [sys.executable, "-c", f"{code}; child.call(6, sum, range(10**15))"], stdout=subprocess.PIPE
    ) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        idle = child.cpu_times().user
        eventually(lambda: parent.poll() is not None or child.cpu_times().user > idle + 0.1)
        parent.kill()
    eventually(lambda: has_ended(child))

import os
import time

import pytest

from pipeline import guarded
from pipeline.isolation import Isolated, StoppedError
from pipeline.reading.document import UnreadableError
from tests import writing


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

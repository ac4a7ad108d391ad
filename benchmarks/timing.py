"""Timing calls, and printing what was found."""

import time
from collections.abc import Callable, Sequence

import numpy as np


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def show(name: str, times: Sequence[float]) -> None:
    if len(times) == 1:
        print(f"{name:48}{times[0]:9.2f} s", flush=True)
    else:
        median, high = np.percentile(times, [50, 95]) * 1000
        print(f"{name:48}{median:7.0f} ms median, {high:.0f} ms at the 95th percentile ({len(times)} runs)", flush=True)

"""Which papers the shipped weights were fitted on, so that no figure is ever measured on those."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pipeline.reading.doi import normalise

FITTED_ON = Path(__file__).with_name("fitted_on.txt")


def remember(dois: Iterable[str]) -> None:
    FITTED_ON.write_text("".join(f"{digest}\n" for digest in sorted(map(_digest, dois))))


def was_fitted_on(doi: str) -> bool:
    return _digest(doi) in _digests()


def _digest(doi: str) -> str:
    return hashlib.sha256((normalise(doi) or doi).lower().encode()).hexdigest()[:12]


@cache
def _digests() -> frozenset[str]:
    return frozenset(FITTED_ON.read_text().split())

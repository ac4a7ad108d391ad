"""Run methods over a study's cells."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from pipeline.evaluation.methods import METHODS
from pipeline.evaluation.protocol import Cell, Method, Rankings, Study
from pipeline.memo import code_version, fingerprint, remembered


@dataclass(frozen=True)
class Outcome:
    method: str
    cell: Cell
    rankings: Rankings
    seconds: float


def chains(study: Study, folds: int | None = None) -> list[list[Cell]]:
    """The stages of each property and fold, which run in order because each may start from the last."""
    kept = sorted({cell.fold for cell in study.splits})[:folds]
    stages = defaultdict(list)
    for cell in sorted(study.splits):
        if cell.fold in kept:
            stages[cell.fold, cell.property].append(cell)
    return [stages[key] for key in sorted(stages)]


def run(
    study: Study,
    methods: Sequence[str],
    folds: int | None = None,
    seed: int = 0,
    resume_in: Path | None = None,
    advance: Callable[[int], object] = lambda cells: None,
) -> Iterator[Outcome]:
    """With `resume_in`, finished chains are kept there, and reused while the code, data and seed are the same."""
    inputs = fingerprint(code_version(), seed, study.documents, [(p.key, p.values) for p in study.papers])
    for name in methods:
        method = METHODS[name]()
        for chain in chains(study, folds):
            work = partial(_run_chain, study, name, method, chain, seed)
            key = fingerprint(inputs, name, [(cell, study.splits[cell]) for cell in chain])
            yield from msgspec.json.decode(
                remembered(resume_in, key, work) if resume_in else work(), type=list[Outcome]
            )
            advance(len(chain))


def _run_chain(study: Study, name: str, method: Method, chain: Sequence[Cell], seed: int) -> bytes:
    outcomes = []
    for cell in chain:
        trial, started = study.trial(cell, seed), time.perf_counter()
        outcomes.append(Outcome(name, cell, method.rank(trial), time.perf_counter() - started))
    return msgspec.json.encode(outcomes)

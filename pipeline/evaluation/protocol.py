"""Which papers are tested when, and all that a method may know of them."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from pipeline.graph.building import GraphPaper
from pipeline.properties import Property
from pipeline.reading.document import Document

RANKS = 50
FOLDS = 10
TRAINING_SHARES = (0.2, 0.4, 0.6, 0.8)


class Cell(NamedTuple):
    property: Property
    fold: int
    stage: int


Pairs = Sequence[tuple[str, str]]
Rankings = dict[str, list[str]]


@dataclass(frozen=True)
class Trial:
    """One cell as a method sees it: the papers in `tests` have lost all their curated values."""

    cell: Cell
    papers: Sequence[GraphPaper]
    tests: Sequence[str]
    candidates: Mapping[Property, Sequence[str]]
    documents: Mapping[str, Document]
    seed: int


class Method(Protocol):
    """One is made for each run, and given the stages of each property and fold in order."""

    def rank(self, trial: Trial) -> Rankings:
        """For each test paper, up to RANKS candidates of the cell's property, best first."""


@dataclass(frozen=True)
class Study:
    """Curated papers, and the (paper, value) pairs to test in each cell."""

    papers: Sequence[GraphPaper]
    documents: Mapping[str, Document]
    splits: Mapping[Cell, Pairs]
    published: Mapping[tuple[str, str, int], Mapping[int, float]] = field(default_factory=dict)

    @cached_property
    def candidates(self) -> dict[Property, list[str]]:
        values = {node for paper in self.papers for node in paper.values}
        return {prop: sorted(key for kind, key in values if kind == prop) for prop in Property}

    def trial(self, cell: Cell, seed: int) -> Trial:
        tests = {key for key, _ in self.splits[cell]}
        papers = [paper.uncurated() if paper.key in tests else paper for paper in self.papers]
        return Trial(cell, papers, sorted(tests), self.candidates, self.documents, seed)


def make_splits(papers: Sequence[GraphPaper], seed: int) -> dict[Cell, Pairs]:
    """Each fold shuffles the papers that have text, and each stage moves the next fifth of them into training."""
    splits: dict[Cell, list[tuple[str, str]]] = defaultdict(list)
    for fold in range(FOLDS):
        order = sorted((p for p in papers if p.values and p.text is not None), key=lambda paper: paper.key)
        random.Random(f"{seed} {fold}").shuffle(order)
        for stage, share in enumerate(TRAINING_SHARES, 1):
            for paper in order[min(round(share * len(order)), len(order) - 1) :]:
                for kind, value in sorted(paper.values):
                    if kind in tuple(Property):
                        splits[Cell(Property(kind), fold, stage)].append((paper.key, value))
    return dict(splits)

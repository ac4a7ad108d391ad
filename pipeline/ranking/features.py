"""The signs that the ranker weighs. They are written in features.toml, which also explains their notation."""

import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.mentions.finding import Finding
from pipeline.mentions.text import REACH, Text
from pipeline.properties import Property

Array = NDArray[np.float64]
Flags = NDArray[np.bool_]

JUST_BEFORE = 24
CLOSE = 70
AROUND = 300
OPENING = 2000


class Feature(NamedTuple):
    name: str
    start: float
    why: str

    @property
    def measure(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def subject(self) -> str:
        return self.name.partition(" ")[2]


@cache
def features(prop: Property) -> list[Feature]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Feature(name, start, "".join(why)) for name, (start, *why) in (table["all"] | table[prop]).items()]


class Mentions:
    """All the mentions of these findings, as arrays."""

    def __init__(self, text: Text, findings: Sequence[Finding]) -> None:
        self.text, self.findings = text, findings
        self.all = [mention for finding in findings for mention in finding.mentions]
        self.owners = np.repeat(np.arange(len(findings)), [len(finding.mentions) for finding in findings])
        self.starts = np.array([mention.start for mention in self.all], np.int64)
        self.ends = np.array([mention.end for mention in self.all], np.int64)
        self._atoms: dict[str, Flags] = {}

    def where(self, condition: str) -> Flags:
        flags = np.ones(len(self.all), bool)
        for atom in filter(None, condition.split(" & ")):
            name = atom.removeprefix("!")
            if name not in self._atoms:
                self._atoms[name] = self._atom(*name.split(":"))
            flags &= self._atoms[name] != atom.startswith("!")
        return flags

    def column(self, feature: Feature) -> Array:
        """The feature's value for each finding. Those of the graph are filled in later."""
        size = len(self.findings)
        if feature.measure == "is":
            return np.array([finding.traits.get(feature.subject, 0.0) for finding in self.findings], np.float64)
        if feature.measure in ("graph", "area", "bias"):
            return np.full(size, float(feature.measure == "bias"))
        flags = self.where(feature.subject)
        counts: Array = np.bincount(self.owners[flags], minlength=size).astype(np.float64)
        totals = np.bincount(self.owners, minlength=size).astype(np.float64)
        match feature.measure:
            case "any":
                return np.minimum(counts, 1)
            case "count":
                return np.log1p(counts)
            case "share":
                return counts / (totals + 1)
            case "most":
                return counts / (float(counts.max(initial=0)) + 1)
            case "first":
                firsts = np.full(size, np.inf)
                np.minimum.at(firsts, self.owners[flags], self.starts[flags])
                return np.where(np.isfinite(firsts), 1 / (1 + np.searchsorted(np.sort(firsts), firsts)), 0.0)
        raise ValueError(f"features.toml has an unknown measure: {feature.name}")

    @cached_property
    def _sentences(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        edges = np.array(self.text.sentence_starts)
        index = np.searchsorted(edges, self.starts, "right")
        return np.maximum(edges[index - 1], self.starts - REACH), np.minimum(edges[index], self.ends + REACH)

    @cached_property
    def _sections(self) -> NDArray[np.str_]:
        sections = np.array([str(paragraph.section) for paragraph in self.text.document.paragraphs], np.str_)
        return sections[np.searchsorted(self.text.paragraph_starts, self.starts, "right") - 1]

    def _atom(self, kind: str, word: str) -> Flags:
        if kind == "is":
            return np.array([word in mention.marks for mention in self.all], bool)
        if kind == "in":
            if word not in ("title", "opening"):
                return np.equal(self._sections, word)
            start, end = self.text.title
            return (self.starts >= start) & (self.starts < (end if word == "title" else start + OPENING))
        first, last = self._sentences
        low, high = {
            "with": (first, last),
            "earlier": (first, self.starts),
            "before": (np.maximum(first, self.starts - CLOSE), self.starts),
            "just": (np.maximum(first, self.starts - JUST_BEFORE), self.starts),
            "after": (self.ends, np.minimum(last, self.ends + CLOSE)),
            "next": (self.ends, np.minimum(last, self.ends + JUST_BEFORE)),
            "around": (self.starts - AROUND, self.ends + AROUND),
        }[kind]
        cues = np.array(self.text.cues[word], np.int64)
        return np.less(np.searchsorted(cues, low), np.searchsorted(cues, high))

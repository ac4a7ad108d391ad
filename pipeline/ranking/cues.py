"""What curated papers teach about single values.

A clue is something that a paper has: a word, its source species, its authors' town. It becomes a cue for a value
when papers with the clue have that value more often than others do: a reserve means a town, an assay an activity.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

WEAKEST = 0.15
MOST_WORDS = 40
WORD_CLUE = "word"


@dataclass(frozen=True)
class Cues:
    """For each value: the strength of each clue, and on how many papers it seemed right and was not accepted."""

    strengths: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    passed_over: Mapping[str, float] = field(default_factory=dict)

    def strongest(self, clues: Collection[str]) -> dict[tuple[str, str], tuple[float, str]]:
        """By kind of clue and value, the best cue among these clues."""
        best: dict[tuple[str, str], tuple[float, str]] = {}
        for value, strengths in self.strengths.items():
            for clue, strength in strengths.items():
                if clue in clues:
                    key = kind_of(clue), value
                    best[key] = max(best.get(key, (0, "")), (strength, clue))
        return best


def kind_of(clue: str) -> str:
    """A clue is "kind:name", or a plain word."""
    return clue.partition(":")[0] if ":" in clue else WORD_CLUE


class Lesson(NamedTuple):
    """One paper: its clues, those that came with each accepted value, and how likely each other value seemed."""

    clues: frozenset[str]
    evidence: Mapping[str, frozenset[str]]
    passed_over: Mapping[str, float]


class Counts:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.size = len(lessons)
        self.papers = Counter(value for lesson in lessons for value in lesson.evidence)
        self.passed_over: dict[str, float] = defaultdict(float)
        self.holding = Counter(clue for lesson in lessons for clue in lesson.clues)
        self.taught: dict[str, Counter[str]] = defaultdict(Counter)
        self.agreeing: dict[str, Counter[str]] = defaultdict(Counter)
        for lesson in lessons:
            for value, chance in lesson.passed_over.items():
                self.passed_over[value] += chance
            for value, clues in lesson.evidence.items():
                self.taught[value].update(clues & lesson.clues)
        for lesson in lessons:
            for value in lesson.evidence:
                self.agreeing[value].update(lesson.clues & self.taught[value].keys())

    def cues(self) -> Cues:
        strengths = {}
        for value, clues in self.taught.items():
            found = {clue: round(self._strength(value, clue, 0, 0), 3) for clue in sorted(clues)}
            strengths[value] = _kept(found)
        return Cues(strengths, {value: round(papers, 2) for value, papers in sorted(self.passed_over.items())})

    def without(self, lesson: Lesson) -> Cues:
        """The cues for one of the papers counted, as the other papers would have taught them."""
        strengths = {}
        for value, clues in self.taught.items():
            own, agreed = lesson.evidence.get(value, frozenset()), int(value in lesson.evidence)
            shared = sorted(clue for clue in lesson.clues & clues.keys() if clues[clue] > (clue in own))
            strengths[value] = _kept({clue: self._strength(value, clue, 1, agreed) for clue in shared})
        others = {value: max(0, self.passed_over[value] - chance) for value, chance in lesson.passed_over.items()}
        return Cues(strengths, self.passed_over | others)

    def _strength(self, value: str, clue: str, left_out: int, agreed: int) -> float:
        """How much likelier the value is on papers with the clue than on all papers."""
        with_clue = (self.agreeing[value][clue] - agreed) / (self.holding[clue] - left_out + 2)
        return with_clue - (self.papers[value] - agreed) / (self.size - left_out + 4)


def _kept(strengths: Mapping[str, float]) -> dict[str, float]:
    strong = sorted((clue for clue in strengths if strengths[clue] >= WEAKEST), key=lambda clue: -strengths[clue])
    surplus = set([clue for clue in strong if kind_of(clue) == WORD_CLUE][MOST_WORDS:])
    return {clue: strengths[clue] for clue in strong if clue not in surplus}

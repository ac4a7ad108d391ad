"""Words learned from accepted evidence: a reserve that means a town, an assay that means an activity."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from pipeline.mentions.text import WORD, Text
from pipeline.properties import Property
from pipeline.spelling import fold

LEARNED = (Property.BIOACTIVITY, Property.SITE, Property.TYPE)
WEAKEST = 0.2
MOST_PER_VALUE = 40
COLLECTING_REACH = 220
_PROPER = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]{3,30}")

# For each value, how strongly each word speaks for it.
Cues = Mapping[str, Mapping[str, float]]


class Lesson(NamedTuple):
    """One paper: its context words, and the words of the evidence for each of its accepted values."""

    words: frozenset[str]
    evidence: Mapping[str, frozenset[str]]


def words_of(passage: str) -> frozenset[str]:
    return frozenset(WORD.findall(fold(passage)))


def context_words(prop: Property, text: Text) -> frozenset[str]:
    """Where cues are looked for: for a site, the proper names that follow "collected"; else the whole paper."""
    if prop == Property.SITE:
        passages = (text.raw[start : start + COLLECTING_REACH] for start in text.cues["collected"])
        return words_of(" ".join(word for passage in passages for word in _PROPER.findall(passage)))
    return text.words if prop in LEARNED else frozenset()


class Counts:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.size = len(lessons)
        self.papers = Counter(value for lesson in lessons for value in lesson.evidence)
        self.taught: dict[str, Counter[str]] = defaultdict(Counter)
        self.agreeing: dict[str, Counter[str]] = defaultdict(Counter)
        self.holding = Counter(word for lesson in lessons for word in lesson.words)
        for lesson in lessons:
            for value, words in lesson.evidence.items():
                self.taught[value].update(words & lesson.words)
        for lesson in lessons:
            for value in lesson.evidence:
                self.agreeing[value].update(lesson.words & self.taught[value].keys())

    def cues(self) -> dict[str, dict[str, float]]:
        found = {}
        for value, words in self.taught.items():
            strengths = {word: round(self._strength(value, word, 0, 0), 3) for word in sorted(words)}
            best = sorted(strengths, key=lambda word: -strengths[word])[:MOST_PER_VALUE]
            found[value] = {word: strengths[word] for word in best if strengths[word] >= WEAKEST}
        return found

    def without(self, lesson: Lesson) -> dict[str, dict[str, float]]:
        """The cues in one of the papers counted, as the other papers would have taught them."""
        found = {}
        for value, words in self.taught.items():
            own = lesson.evidence.get(value, frozenset())
            strengths = {
                word: self._strength(value, word, 1, int(value in lesson.evidence))
                for word in lesson.words & words.keys()
                if words[word] > (word in own)
            }
            found[value] = {word: strength for word, strength in strengths.items() if strength >= WEAKEST}
        return found

    def _strength(self, value: str, word: str, left_out: int, agreed: int) -> float:
        """How much likelier the value is on papers with the word than on all papers."""
        with_word = (self.agreeing[value][word] - agreed) / (self.holding[word] - left_out + 2)
        return with_word - (self.papers[value] - agreed) / (self.size - left_out + 4)


def strongest(cues: Cues, words: Collection[str]) -> dict[str, tuple[float, str]]:
    """For each value that has a cue among these words, the best one."""
    present = {value: [(s, word) for word, s in taught.items() if word in words] for value, taught in cues.items()}
    return {value: max(found) for value, found in present.items() if found}

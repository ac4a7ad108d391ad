"""Find many phrases in a text in one pass."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick

from pipeline.spelling import fold

Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    """A phrase matches whole words; with a star at its end, or its start, the word may go on there."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        meanings = defaultdict(list)
        for phrase, meaning in entries:
            if stem := fold(phrase).strip("*").replace("-", " "):
                meanings[stem].append((phrase.startswith("*"), phrase.endswith("*"), meaning))
        self._meanings = list(meanings.values())
        self._automaton = AhoCorasick(list(meanings))

    def find(self, folded: str) -> Iterator[tuple[int, int, Meaning]]:
        """Spans reach to the end of their last word."""
        text = folded.replace("-", " ") + " "
        for index, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            starts = not (text[start].isalnum() and text[start - 1].isalnum())
            ends = not (text[end - 1].isalnum() and text[end].isalnum())
            for open_start, open_end, meaning in self._meanings[index]:
                if (starts or open_start) and (ends or open_end):
                    stop = end
                    while not ends and stop < end + 20 and text[stop].isalpha():
                        stop += 1
                    yield start, stop, meaning

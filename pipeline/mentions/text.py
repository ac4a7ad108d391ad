"""A paper as one string, with its sentences, sections and cue words."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate

from pipeline.mentions.phrases import Phrases
from pipeline.mentions.wordlists import phrases, wordlist
from pipeline.reading import imprint, sentences
from pipeline.reading.document import Document, Section
from pipeline.spelling import fold

# Tables and badly read pages make endless sentences, in which far words say nothing of each other.
REACH = 300
TITLE_LENGTH = 150
LONGEST_TITLE = 300
OPENING = 1500
SUBJECT_REACH = 35


@cache
def _cues() -> Phrases[str]:
    return Phrases((phrase, cue) for cue, listing in wordlist("cues").items() for phrase in phrases(listing))


class Text:
    """`raw` has a line for each paragraph and table row; `folded` is the same, character for character."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.raw = "\n".join(paragraph.text for paragraph in document.paragraphs)
        self.folded = fold(self.raw)
        self.paragraph_starts = [0, *accumulate(len(p.text) + 1 for p in document.paragraphs)][:-1]

    @cached_property
    def sentence_starts(self) -> list[int]:
        starts, offset = {0}, 0
        for line in self.raw.split("\n"):
            starts.add(offset)
            starts.update(offset + start for start, _ in sentences.spans(line))
            offset += len(line) + 1
        return [*sorted(starts), offset]

    @cached_property
    def cues(self) -> dict[str, list[int]]:
        """Where the words of each list in cues.toml start."""
        found = defaultdict(set)
        for start, _, cue in _cues().find(self.folded):
            found[cue].add(start)
        cues = {cue: sorted(found[cue]) for cue in wordlist("cues")}
        # Fractions, data and cells are collected too.
        cues["collected"] = [
            at for at in cues["collected"] if not _any_between(cues["sampling"], at - SUBJECT_REACH, at + SUBJECT_REACH)
        ]
        return cues

    @cached_property
    def title(self) -> tuple[int, int]:
        """Where no title was read, the words that stand in its place."""
        title = fold(self.document.title or next(imprint.headings(self.raw[:OPENING]), ""))[:LONGEST_TITLE]
        start = self.folded.find(title[:40]) if title else -1
        return (start, start + len(title)) if start >= 0 else (0, TITLE_LENGTH)

    @cached_property
    def _italic_edges(self) -> list[int]:
        paragraphs = zip(self.paragraph_starts, self.document.paragraphs, strict=True)
        return [offset + edge for offset, paragraph in paragraphs for span in paragraph.italics for edge in span]

    def is_italic(self, offset: int) -> bool:
        return bisect_right(self._italic_edges, offset) % 2 == 1

    def paragraph_at(self, offset: int) -> int:
        return bisect_right(self.paragraph_starts, offset) - 1

    def section_at(self, offset: int) -> Section:
        return self.document.paragraphs[self.paragraph_at(offset)].section

    def sentence_index(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset) - 1

    def sentence_at(self, offset: int) -> tuple[int, int]:
        index = self.sentence_index(offset)
        return max(self.sentence_starts[index], offset - REACH), min(self.sentence_starts[index + 1], offset + REACH)

    def has_cue(self, cue: str, start: int, end: int) -> bool:
        return _any_between(self.cues[cue], start, end)

    def next_cue(self, cue: str, start: int, end: int) -> int:
        """Where the first word of this list is between these offsets, or else `end`."""
        return min([end, *self.cues[cue][bisect_left(self.cues[cue], start) :][:1]])


def _any_between(offsets: Sequence[int], start: int, end: int) -> bool:
    return bisect_left(offsets, start) < bisect_left(offsets, end)

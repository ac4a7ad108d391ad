"""The authors' keywords, then the phrases of the title and abstract that the paper keeps returning to."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from pipeline.reading.document import Document, Section
from pipeline.reading.wording import pattern, words

COUNT = 12
LONGEST = 3
SUMMARY_LENGTH = 4_000
TITLE_WEIGHT = 2.0
TOKEN = re.compile(r"\w[\w′'-]*\w|\S")
SUBJECT = (Section.ABSTRACT, Section.INTRODUCTION, Section.RESULTS, Section.CONCLUSION)


def find(document: Document) -> tuple[str, ...]:
    return _distinct([*stated(document), *ranked(document)])


def stated(document: Document) -> list[str]:
    for paragraph in document.paragraphs:
        if label := pattern("layout", "keywords").match(paragraph.text):
            listed = paragraph.text[label.end() :].lstrip(" :.–—-")
            parts = (
                part.strip(" .")
                for part in re.split(r"[;·•|]" if re.search("[;·•|]", listed) else r",\s|\s[–-]\s", listed)
            )
            return [part for part in parts if 1 < len(part) < 60 and len(part.split()) < 6]
    return []


def ranked(document: Document) -> tuple[str, ...]:
    prose = [p.text for p in document.paragraphs if p.section in SUBJECT and not p.heading]
    text, title = " . ".join(prose), document.title or ""
    in_title = {phrase.lower() for phrase in _phrases(title)}
    # The title comes last, since its capitals are not the words' own.
    written = {phrase.lower(): phrase for phrase in reversed([*_phrases(text[:SUMMARY_LENGTH]), *_phrases(title)])}
    counts = Counter(phrase.lower() for phrase in _phrases(text))

    def score(phrase: str) -> float:
        length = 1.0 if " " not in phrase else 2.0
        return math.log(counts[phrase] + 0.5) * length * (TITLE_WEIGHT if phrase in in_title else 1)

    return _distinct([written[phrase] for phrase in sorted(written, key=score, reverse=True)])


def _phrases(text: str) -> Iterator[str]:
    """Runs of content words, and their parts."""
    dull = words("words", "stop") | words("words", "dull")
    run: list[str] = []
    for token in TOKEN.findall(text):
        if len(token) < 3 or token.lower() in dull or not token[-2:].isalpha():
            run = []
            continue
        run = [*run[1 - LONGEST :], token]
        if not token.endswith(("ed", "ly")) or token.endswith(("eed", "fly")):
            yield from (" ".join(run[start:]) for start in range(len(run)))


def _distinct(phrases: list[str]) -> tuple[str, ...]:
    """Leaves out a phrase that is part of a better one, or that holds one."""
    kept: dict[str, set[str]] = {}
    for phrase in phrases:
        stems = {word.removesuffix("s") for word in phrase.lower().split()}
        if len(kept) < COUNT and not any(
            stems <= other or other <= stems or len(stems & other) > 1 for other in kept.values()
        ):
            kept[phrase] = stems
    return tuple(kept)

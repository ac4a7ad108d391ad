"""The authors' keywords, then the phrases of the title and abstract that the paper keeps returning to."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator

from pipeline.reading.document import Document, Section
from pipeline.reading.wording import pattern, words

COUNT = 12
LONGEST = 3
SUMMARY_LENGTH = 4_000
TITLE_WEIGHT = 2.0
TOKEN = re.compile(r"\w[\w′'-]*\w|\S")
ABBREVIATED_SPECIES = re.compile(r"\b[A-Z]\. ([a-z]{4,})")
VERBAL = re.compile(r"^[^-]+(?:[^e]ed|[^fi]ly)$")
SUBJECT = (Section.ABSTRACT, Section.INTRODUCTION, Section.RESULTS, Section.CONCLUSION)


def find(document: Document) -> tuple[str, ...]:
    return _distinct([*stated(document), *ranked(document)])


def stated(document: Document) -> list[str]:
    for paragraph in document.paragraphs:
        if label := pattern("layout", "keywords").match(paragraph.text):
            listed = paragraph.text[label.end() :].lstrip(" :.–—-")
            parts = (
                part.strip(" .")
                for part in re.split(r"[;·•|\ufffd]" if re.search("[;·•|\ufffd]", listed) else r",\s|\s[–-]\s", listed)
            )
            return [part for part in parts if 1 < len(part) < 60 and len(part.split()) < 6]
    return []


def ranked(document: Document) -> tuple[str, ...]:
    prose = [p.text for p in document.paragraphs if p.section in SUBJECT and not p.heading]
    text, title = " . ".join(prose), document.title or ""
    epithets = Counter(ABBREVIATED_SPECIES.findall(text))
    in_title = {phrase.lower() for phrase in _phrases(title, epithets)}
    # The title is the last resort for spelling, since its capitals are not the words' own.
    candidates = [*_phrases(text[:SUMMARY_LENGTH], epithets), *_phrases(title, epithets)]
    written = {phrase.lower(): phrase for phrase in reversed(candidates)}
    counts = Counter(phrase.lower() for phrase in _phrases(text, epithets))

    def score(phrase: str) -> float:
        mentions = counts[phrase] + epithets[phrase.split()[-1]]
        return math.log(mentions + 0.5) * min(len(phrase.split()), 2) * (TITLE_WEIGHT if phrase in in_title else 1)

    specific = written.keys() - words("words", "vague")
    return _distinct([written[phrase] for phrase in sorted(sorted(specific), key=score, reverse=True)])


def _phrases(text: str, epithets: Container[str]) -> Iterator[str]:
    """Species, and the endings of each run of content words, since English puts the noun last."""
    dull = words("words", "stop") | words("words", "dull")
    run: list[str] = []
    for token in TOKEN.findall(f"{text} ."):
        is_content = len(token) > 2 and token.lower() not in dull and token[-2:].isalpha() and not VERBAL.search(token)
        if is_content and token not in epithets:
            run = [*run[1 - LONGEST :], token]
            continue
        if is_content and run:
            yield f"{run[-1]} {token}"
        else:
            yield from (" ".join(run[start:]) for start in range(len(run)))
        run = []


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

"""The techniques that a paper's methods name, each under one name however it is spelt."""

import re
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind

from pipeline.reading.document import Document, Section
from pipeline.reading.wording import table
from pipeline.spelling import fold


def find(document: Document) -> tuple[str, ...]:
    """In order of first mention. A paper with no methods section is taken at the word of its abstract and results."""
    texts = [p.text for p in document.paragraphs if p.section == Section.METHODS]
    texts = texts or [p.text for p in document.paragraphs if p.section in (Section.ABSTRACT, Section.RESULTS)]
    automaton, names = _spellings()
    return tuple(
        dict.fromkeys(names[index] for index, _, _ in automaton.find_matches_as_indexes(_key(" ".join(texts))))
    )


def _key(text: str) -> str:
    """Each word between its own two spaces, so that only whole words match. Acronyms keep their capitals."""
    found = re.findall(r"[^\W_]+", re.sub(r"(?<=\d)(?=[A-Z])|(?<=[HC])(?=[NR]M[RN])", " ", text))
    return "".join(f" {word if len(word) < 5 and word.isupper() else _stem(word)} " for word in found)


def _stem(word: str) -> str:
    return (word.lower() if word.isascii() else fold(word)).removesuffix("s")


@cache
def _spellings() -> tuple[AhoCorasick, list[str]]:
    names = {
        _key(spelling): name for name, spellings in table("techniques").items() for spelling in spellings.split("; ")
    }
    return AhoCorasick(list(names), matchkind=MatchKind.LeftmostLongest), list(names.values())

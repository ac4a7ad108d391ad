"""Sentences of chemistry and botany, where most full stops end none."""

import re

from pipeline.reading.wording import words

# A full stop may be followed by a closing bracket or by citation numbers that were set as superscripts.
STOP = re.compile(r"[.!?](?:[\"”’)\]]+|(?<=[a-z)\]]\.)\d{1,3}(?:[,–−-]\d{1,3})*)?(?= +(\S+))|\n")
OPENING = re.compile(r"[\"“‘(\[]?[A-ZÀ-Þ]|\d|[α-ω]-|\([-+−±RSEZ]\)")
LOOK_BACK = 24


def spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. A line break, as between a table's rows, ends one too."""
    ends = [match.end() for match in STOP.finditer(text) if match[0] == "\n" or _ends_sentence(text, match)]
    found = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            found.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return found


def split(text: str) -> list[str]:
    return [text[start:end] for start, end in spans(text)]


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following = stop[1]
    if not OPENING.match(following):
        return False
    if stop[0] != ".":
        return not following.startswith("(")
    word = re.split(r"[\s(\[]", text[max(0, stop.start() - LOOK_BACK) : stop.start()])[-1]
    last = re.split(r"[.-]", word)[-1]
    if following.rstrip(",") in words("words", "openers"):
        return word.lower() not in ("e.g", "i.e", "cf", "vs")
    if word.lower() in words("words", "abbreviations") or last.lower() in words("words", "authorities"):
        return word in ("min", "Co") and following.istitle() and following.isalpha()
    is_initial = len(last) == 1 and last.isupper()
    is_number = stop.start() == len(word) and word.replace(".", "").isdigit()
    return not (is_initial or is_number or following.startswith("("))

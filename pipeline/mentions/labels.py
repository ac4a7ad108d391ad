"""The numbers by which a paper calls its compounds: "(3a)", "(1-15)", "compounds 2, 4 and 7"."""

import re
from collections.abc import Collection, Iterator

from pipeline.mentions.wordlists import word_set

LONGEST_SERIES = 60
DASH = r" ?(?:--|[-–—−‒]|to) ?"
AND = r"(?:,? (?:and|e|y|&) |, ?|/)"
_CALLED = "|".join(sorted(word_set("compounds", "label_words")))
_ONE = r"[1-9]\d{0,2}[a-z]?"
_LIST = rf"{_ONE}(?:(?:{DASH}|{AND}){_ONE}){{0,30}}"
BRACKETED = re.compile(rf" ?[(\[]({_LIST})(?:[)\]]|[,;] (?=[\d.]+ ?[mk]?g))")
UNBRACKETED = re.compile(rf" ({_ONE})(?=[,.;]? [a-z(]|[,.;]?$)(?! ?(?:[mμµnk]?[gLlM]|h|min|%)\b)")
_REFERENCE = re.compile(
    rf"(?:\b(?:{_CALLED})s? \(?|\b(?:of|for|de|and|while|whereas|that) |[.,] )({_LIST})\b"
    r"(?![.,]\d|[-–%°/'′]| ?(?:[mμµnk]?[glm]|h|hz|min|days?|ppm|%|°|x|×)(?![a-z]))"
)


def expand(listing: str) -> list[str]:
    """Each label of "1-3, 5a and 7"."""
    labels = []
    for part in re.split(AND, listing):
        first, *rest = re.split(DASH, part)
        last = rest[-1] if rest else first
        if first.isdigit() and last.isdigit() and 0 < int(last) - int(first) < LONGEST_SERIES:
            labels += [str(number) for number in range(int(first), int(last) + 1)]
        elif first[:-1] == last[:-1] and first[-1].isalpha() and last[-1].isalpha():
            labels += [first[:-1] + chr(code) for code in range(ord(first[-1]), ord(last[-1]) + 1)]
        else:
            labels += [first, *rest]
    return labels


def references(folded: str, labels: Collection[str]) -> Iterator[tuple[str, int, int]]:
    """Where a compound is called by its number alone."""
    for match in _REFERENCE.finditer(folded):
        called = expand(match[1])
        after_word = match[0][0].isalpha()
        if after_word or (match[0][0] == "." and re.match(" [a-z]{3}", folded[match.end() : match.end() + 4])):
            yield from ((label, *match.span(1)) for label in called if label in labels)

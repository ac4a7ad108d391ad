"""What part a single word can play in a compound's name."""

import re
from enum import StrEnum
from functools import lru_cache

from pipeline.mentions.wordlists import is_english, is_ordinary, phrases, word_set, wordlist
from pipeline.spelling import fold

LONGEST_WORD = 250
_WORDS = wordlist("compounds")
_ENDING = re.compile(_WORDS["ending"] + "$")
_SURE_ENDING = re.compile(_WORDS["sure_ending"] + "$")
WEAK_ENDING = re.compile(_WORDS["weak_ending"] + "$")
_NEVER_ENDING = re.compile(_WORDS["never_ending"] + "$")
CLASS_ENDING = re.compile(_WORDS["class_ending"] + "$")
_MODIFIER = re.compile(_WORDS["modifier"] + "$")
_TAIL = re.compile(_WORDS["tail"] + "$")
SYSTEMATIC = re.compile(_WORDS["systematic"])
_STEREO = "|".join(phrases(_WORDS["stereo"]))
_LOCANT = rf"""(?:\d{{1,2}}[a-z]?['"]*(?:{_STEREO})?|[α-ω]|{_STEREO}|[ondlrsezch]['*]*|[-+±→,()\[\]{{}}*'"/>])"""
_FRAGMENT = re.compile(rf"(?>{_LOCANT})+")
_LOCANTS = re.compile(rf"(?:^|[-(\[,])(?:\d{{1,2}}[a-zα-ω]?['\"]*|[α-ω]|{_STEREO}|[onp]|\([-+±rsez]\))[-,)]|^\([-+±]\)")
_SERIES = re.compile(r"(?:[A-Z]{1,2}(?:-?\d{1,2}[a-z]?)?|[IVX]{1,5})['′]?")
_CODE = re.compile(r"[A-Z]{1,4}-?\d{3,7}[A-Z]?\d?")
_LAST_WORD = re.compile(
    r"([a-z]+)(?:[)\]}]*|-\d{1,2}|-[ivx]{1,4}|-[a-z]{1,2}(?<!-ol)(?<!-al)(?<!-en)(?<!-yl)(?<!-on))$"
)


class Part(StrEnum):
    """One letter each, so that a run of words can be matched by a regular expression."""

    NAME = "N"
    PLURAL = "P"
    MODIFIER = "M"
    FRAGMENT = "F"
    ADJECTIVE = "I"
    ACID = "A"
    TAIL = "T"
    CLASS = "C"
    CLASSES = "K"
    ACIDO = "O"
    SERIES = "S"
    RARE = "R"
    OTHER = "."


def has_locants(folded: str) -> bool:
    return bool(_LOCANTS.search(folded))


@lru_cache(maxsize=200_000)
def part_of(word: str) -> Part:
    folded = fold(word)
    if not word or len(word) > LONGEST_WORD:
        return Part.OTHER
    if _SERIES.fullmatch(word):
        return Part.SERIES
    if folded in ("acid", "acids"):
        return Part.ACID
    if folded == "acido":
        return Part.ACIDO
    if re.search(r"[a-z]{3}/[a-z]{3}", folded) or (word.isupper() and re.fullmatch(r"[a-z]+(?:-[a-z]+)+", folded)):
        return Part.OTHER
    if _CODE.fullmatch(word):
        return Part.RARE
    if _FRAGMENT.fullmatch(folded) and not (folded.isalpha() and folded not in word_set("compounds", "stereo")):
        return Part.FRAGMENT
    if folded[-1] in "-," or re.search(r"-\d{1,2}'*$|-\(\d+$", folded):
        chemical = has_locants(folded) or SYSTEMATIC.search(folded)
        if chemical and re.search("[a-z]{3}", folded):
            return Part.MODIFIER
    last = _LAST_WORD.search(folded)
    return _part_by_ending(folded, last[1]) if last else Part.OTHER


def _part_by_ending(folded: str, last: str) -> Part:
    built = has_locants(folded) and bool(re.search("[a-z]{3}", folded))
    singular = last.removesuffix("s")
    if folded.startswith(("ester", "ether")) and singular in ("ester", "ether"):
        return Part.TAIL
    if not built and (singular in word_set("compounds", "classes") or singular.endswith("oid")):
        return Part.TAIL if _TAIL.search(last) else Part.CLASS if singular == last else Part.CLASSES
    if last.endswith(("ic", "ico")):
        return Part.OTHER if folded in word_set("compounds", "acid_classes") else Part.ADJECTIVE
    if last.endswith("yl") or (_MODIFIER.search(folded) and (built or not is_ordinary(last))):
        return Part.MODIFIER
    if not built and singular in word_set("compounds", "not_compounds"):
        return Part.TAIL if _TAIL.search(last) else Part.OTHER
    chemical = (
        singular in word_set("compounds", "everyday")
        or singular in word_set("compounds", "reagents")
        or bool(_SURE_ENDING.search(singular))
    )
    if built and last in ("one", "ol", "al", "ene", "en", "yne", "olide", "ide", "ester", "ether"):
        chemical = bool(re.search("[a-z]{3}.*-", folded))
    if built and not chemical and _TAIL.search(last) and is_english(last):
        return Part.TAIL
    if not chemical and (is_english(last) or is_english(singular) or (is_ordinary(last) and not built)):
        return Part.OTHER
    if not chemical and not built and WEAK_ENDING.search(singular) and not SYSTEMATIC.search(singular):
        return Part.RARE
    if chemical or (_ENDING.search(singular) and len(singular) >= (3 if built else 5)):
        return Part.NAME if singular == last else Part.PLURAL
    return Part.RARE if len(last) >= 5 and not _NEVER_ENDING.search(last) else Part.OTHER


@lru_cache(maxsize=50_000)
def is_tail(word: str) -> bool:
    """Whether a word that could be a name by itself goes on the name before it."""
    return bool(_TAIL.search(fold(word).rstrip(")]}")))

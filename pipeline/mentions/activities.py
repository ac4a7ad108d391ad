"""Activities and ways of obtaining a compound: the two properties that start with a vocabulary of our own."""

import re
from collections import defaultdict
from functools import cache

from pipeline.mentions.finding import Finding, Mention
from pipeline.mentions.phrases import Phrases
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import phrases, word_set, wordlist
from pipeline.properties import Property
from pipeline.spelling import fold

INHIBITION = "Inhibition of "
INHIBITION_REACH = 60
_ENZYME = re.compile(
    r"(?<![\w-])((?:[α-ω]-|\d-)?(?:[a-z]{3,20} (?=oxidase|reductase|synthase|kinase|phosphatase|transcriptase))?"
    r"(?:[a-z]{2,30}ase|cathepsin|thrombin|trypsin|proteasome))s?\b"
)
_ISOFORM = re.compile(r"[ -]((?:[A-Z]|I{1,3}|\d[A-Z]?)(?:(?:, | and |, and )[A-Z])*)\b(?![.,]\d)")


@cache
def _starters(prop: Property) -> Phrases[tuple[str, str]]:
    return Phrases(
        (phrase, (value, mark))
        for value, lists in wordlist(prop)["values"].items()
        for mark, listing in (("named", "names"), ("implied", "assays"))
        for phrase in phrases(lists.get(listing, ""))
    )


def _mentions(prop: Property, text: Text) -> dict[str, dict[int, Mention]]:
    found: dict[str, dict[int, Mention]] = defaultdict(dict)
    for start, end, (value, mark) in _starters(prop).find(text.folded):
        found[value].setdefault(start, Mention(start, end, (mark,)))
    return found


def find_types(text: Text) -> list[Finding]:
    """All five, since the source organism can imply a type that no word states."""
    found = _mentions(Property.TYPE, text)
    values = wordlist(Property.TYPE)["values"]
    titled = {value for value in values if any(text.title[0] <= start < text.title[1] for start in found[value])}
    return [
        Finding(
            value,
            tuple(sorted(found[value].values())),
            {value: 1.0, "displaced": float(lists.get("displaced_by") in titled)},
        )
        for value, lists in values.items()
    ]


def find_activities(text: Text) -> list[Finding]:
    found = _mentions(Property.BIOACTIVITY, text)
    listed = {m.end for mentions in found.values() for m in mentions.values() if "named" in m.marks}
    starters, isoforms_found = set(found), set()
    not_enzymes = word_set(Property.BIOACTIVITY, "not_enzymes")
    for match in _ENZYME.finditer(text.folded):
        if match[1] in not_enzymes or match.end() in listed or not is_inhibited(text, *match.span()):
            continue
        enzyme = re.sub(r"^(?:the|and|against|inhibit\w*|enzyme|for|with) ", "", match[1])
        enzyme = re.sub(r"[a-z]", lambda letter: letter[0].upper(), enzyme, count=1)
        isoforms = _ISOFORM.match(text.raw, match.end())
        for name in [f"{enzyme} {form}" for form in re.findall(r"[A-Z\d]+", isoforms[1])] if isoforms else [enzyme]:
            isoforms_found.update([INHIBITION + name] if isoforms else [])
            found[INHIBITION + name][match.start()] = Mention(*match.span(), ("named",))
    return [
        Finding(
            value,
            tuple(sorted(mentions.values())),
            {
                "enzyme": float(value.startswith(INHIBITION)),
                "unlisted": float(value not in starters),
                "isoform": float(value in isoforms_found),
            },
        )
        for value, mentions in found.items()
    ]


def is_inhibited(text: Text, start: int, end: int) -> bool:
    first, last = text.sentence_at(start)
    return text.has_cue("inhibition", max(first, start - INHIBITION_REACH), min(last, end + INHIBITION_REACH))


def starter_for(activity: str) -> str | None:
    """Our activity of which this is another name: Antitrypanosomal for "Trypanocidal"."""
    folded = fold(activity).removeprefix(fold(INHIBITION))
    found = _starters(Property.BIOACTIVITY).find(folded)
    return next((value for *span, (value, mark) in found if mark == "named" and span == [0, len(folded)]), None)

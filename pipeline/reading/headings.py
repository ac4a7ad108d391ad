"""The section that a heading names, in English, Portuguese or Spanish."""

import re
from collections.abc import Iterator
from functools import cache

from pipeline.reading.document import Section
from pipeline.reading.wording import pattern, table

NUMBERING = table("layout")["numbering"]
LEADS_INTO_TEXT = re.compile(r"\s?[.:]?\s?[-–—:.]?\s*")


@cache
def _names(kind: str) -> re.Pattern[str]:
    choices = "|".join(f"(?P<{section}>{names})" for section, names in table("headings")[kind].items())
    return re.compile(rf"(?<![\w.])(?P<number>{NUMBERING})?(?=[A-Za])(?i:{choices})(?![a-zà-ÿ]|[A-Z]{{2}})", re.VERBOSE)


def named_section(heading: str, kind: str = "main") -> Section | None:
    """The section, if the whole heading is one of its names."""
    match = _names(kind).fullmatch(heading.upper().rstrip(" .:-–—"))
    return Section(match.lastgroup or "") if match else None


def depth(heading: str) -> int | None:
    """1 for "2. Results", 2 for "2.1 Yields", None without a number."""
    number = re.match(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+\D", heading)
    return number[1].count(".") + 1 if number else None


def run_in(text: str) -> int:
    """The length of a heading that opens a paragraph, as in "Funding: This work...", or 0."""
    match = _names("main").match(text)
    mark = match and re.match(r"\s?[.:–—-]+\s*(?=[^a-z\s])|(?<=[A-Z]{2})\s+(?=[A-Z][a-z ])", text[match.end() :])
    return match.end() + mark.end() if match and mark else 0


def inline(text: str) -> Iterator[tuple[int, int, int]]:
    """Headings in text that has lost its line breaks: where each starts and ends, and where its text starts."""
    found = sorted((m for kind in ("main", "minor") for m in _names(kind).finditer(text)), key=re.Match.start)
    reached = 0
    for match in found:
        lead = LEADS_INTO_TEXT.match(text, match.end())
        if lead and match.start() >= reached and _stands_alone(text, match, lead.end()):
            reached = match.end()
            yield match.start(), match.end(), lead.end()


def _stands_alone(text: str, match: re.Match[str], body: int) -> bool:
    name = match[match.lastgroup or 0]
    before, after = text[max(0, match.start() - 30) : match.start()].rstrip(), text[body : body + 30]
    if name.startswith("a ") or (name.isupper() and match.lastgroup != "front"):
        return not re.search(r"\b(?:see|the|in)$", before) and not re.match(r"[),]", after)
    if not name[0].isupper() or re.match(r"[a-z]{2}|[),;]|\((?:Table|Fig)", after):
        return False
    if pattern("layout", "caption").search(before[-14:]) and not match["number"]:
        return False
    opens_sentence = not re.search(r"(?:\b[a-zà-ÿ]+|[,(“‘\"])$", before)
    distinctive = " " in name or match.lastgroup in ("abstract", "introduction", "acknowledgement", "references")
    cited = re.search(r"(?i)(?:\b(?:see|the|in|under|of|and|as|na|em|ver|chem\w*\.?)|[(,“‘\"])$", before)
    return opens_sentence or (distinctive and not cited)


def suggested_section(heading: str) -> Section:
    """For a top-level heading that is none of the usual names. A review's chapters count as results."""
    hints = table("headings")["hints"].items()
    return next((Section(name) for name, hint in hints if re.search(hint, heading, re.IGNORECASE)), Section.RESULTS)

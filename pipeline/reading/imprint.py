"""The DOI, year and journal that a paper prints about itself, in its running heads and first-page notes."""

import re
from collections import Counter
from collections.abc import Iterable

from pipeline.reading import doi
from pipeline.reading.wording import pattern, table


def dois(notes: Iterable[str]) -> list[str]:
    """The most often printed first. A note that points to another work is passed over."""
    own = (note for note in notes if not pattern("imprint", "other_work").search(note))
    found = Counter(pattern("imprint", "part_suffix").sub("", one) for note in own for one in doi.find(note))
    # A DOI broken at the end of a line is the start of the whole one.
    whole = [
        one for one, _ in found.most_common() if not any(other != one and other.startswith(one) for other in found)
    ]
    return [one for one in whole if not pattern("imprint", "not_a_paper").match(one)]


def year(notes: Iterable[str]) -> int | None:
    """The volume's year, before that of publication online or of copyright. Never the date of receipt."""
    text = pattern("imprint", "not_a_year").sub(" ", "\n".join(notes))
    for key in table("imprint")["year_order"]:
        if found := Counter(next(filter(None, match.groups())) for match in pattern("imprint", key).finditer(text)):
            return int(found.most_common(1)[0][0])
    return None


def journal(notes: Iterable[str]) -> str | None:
    """The name that stands before a volume or a year most often."""
    names = (match["name"].strip(" ,;|") for note in notes for match in pattern("imprint", "journal").finditer(note))
    found = Counter(name for name in names if len(name) > 3 and not pattern("imprint", "not_a_journal").search(name))
    return found.most_common(1)[0][0] if found else None


def authors(byline: str) -> list[str]:
    """The names in a line of authors; none if most of it is something else."""
    if pattern("layout", "institution").search(byline):
        return []
    cleaned = pattern("imprint", "not_a_name").sub(",", re.sub(r"(?<=[a-z])- (?=[A-Z])", "-", byline))
    parts = [
        part for piece in pattern("imprint", "between_names").split(cleaned) if len(part := " ".join(piece.split())) > 2
    ]
    names = [part for part in parts if pattern("imprint", "name").fullmatch(part)]
    return names if len(names) > 0.6 * len(parts) else []

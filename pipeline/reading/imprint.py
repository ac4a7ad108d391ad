"""The DOI, year and journal that a paper prints about itself, in its running heads and first-page notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from pipeline.reading import doi
from pipeline.reading.wording import pattern, table, words

TITLE_LENGTH = 400


def dois(notes: Iterable[str]) -> list[str]:
    """The most often printed first. A note that points to another work is passed over."""
    own = (note for note in notes if not pattern("imprint", "other_work").search(note))
    found = Counter(pattern("imprint", "part_suffix").sub("", one) for note in own for one in doi.find(note))
    # A DOI broken at the end of a line is the start of the whole one.
    whole = [
        one
        for one, _ in found.most_common()
        if not any(other != one and other.startswith(one) and found[other] >= found[one] for other in found)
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


def running_name(heads: Iterable[str], title: str) -> str | None:
    """A running head that is the journal's name alone, with no volume to mark it."""
    names = (match[1] for head in heads if (match := pattern("imprint", "journal_alone").match(head)))
    found = Counter(
        name for name in names if name.lower() not in title.lower() and pattern("imprint", "journal_word").search(name)
    )
    return found.most_common(1)[0][0] if found else None


def headings(opening: str) -> Iterator[str]:
    """In text that has lost its lines and type sizes: what lies between the masthead and each address."""
    for address in pattern("imprint", "after_byline").finditer(opening):
        pieces = pattern("imprint", "masthead_end").split(opening[: address.start()])
        yield from [piece.strip() for piece in pieces if len(piece.split()) > 6][-1:]


def title(opening: str) -> str | None:
    """The part of such a heading that stands before the authors' names."""
    for heading in headings(opening):
        last_word = max((word.end() for word in pattern("imprint", "title_word").finditer(heading)), default=0)
        if last_word and (name := pattern("imprint", "first_author").search(heading, last_word)):
            found = pattern("imprint", "beside_title").sub("", heading[: name.start()])
            # A second given name stands out after a title in lower case.
            found = re.sub(r"(\s[a-z]{5,}|aceae\)|ACEAE\)\W?)(?: [A-Z][a-zà-ÿ]+){1,2}$", r"\1", found)
            return found if _reads_as_title(found) else None
    return None


def _reads_as_title(text: str) -> bool:
    tokens = text.lower().split()
    is_other = pattern("layout", "narration").search(text) or pattern("layout", "institution").search(text)
    return len(tokens) > 2 and len(text) < TITLE_LENGTH and tokens[-1] not in words("words", "stop") and not is_other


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

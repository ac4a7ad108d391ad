"""ami dictionaries, and their terms in the papers."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from django.db.models import QuerySet

from curation.models import Dictionary, Paper
from curation.refusals import RefusedError
from pipeline.reading import dictionaries as ami
from pipeline.reading.document import UnreadableError

COLUMNS = ("doi", "title", "dictionary", "term", "matched", "sentence", "page", "section")


def load(xml: bytes) -> Dictionary:
    """A dictionary with the same title is replaced."""
    try:
        parsed = _parsed(xml)
    except UnreadableError as error:
        raise RefusedError(str(error)) from error
    details = {"xml": xml, "size": len(parsed.entries)}
    return Dictionary.objects.update_or_create(title=parsed.title[:200], defaults=details)[0]


def add_phrases(title: str, phrases: Iterable[str]) -> Dictionary:
    """To the dictionary with this title, which is made if there is none."""
    stored = Dictionary.objects.filter(title=title).first()
    entries = {entry.term: entry for entry in _parsed(bytes(stored.xml)).entries} if stored else {}
    entries = {phrase: ami.Entry(phrase) for phrase in phrases} | entries
    return load(ami.dump(ami.Dictionary(title, tuple(entries.values()))))


def matches(paper: Paper) -> list[tuple[str, ami.Match]]:
    loaded = list(Dictionary.objects.order_by("title"))
    if not (loaded and paper.file_id):
        return []
    document = paper.reading.document()
    return [(stored.title, match) for stored in loaded for match in ami.match(_parsed(bytes(stored.xml)), document)]


def counts(paper: Paper) -> dict[str, list[tuple[str, str, int]]]:
    """By dictionary: each term that the paper has, one way in which it is written there, and how often."""
    found = matches(paper)
    written = {(title, match.term): match.text for title, match in found}
    tally: dict[str, list[tuple[str, str, int]]] = {}
    for (title, term), count in Counter((title, match.term) for title, match in found).most_common():
        tally.setdefault(title, []).append((term, written[title, term], count))
    return tally


def rows(papers: QuerySet[Paper]) -> Iterator[tuple[object, ...]]:
    yield COLUMNS
    for paper in papers.exclude(file=None).order_by("pk").iterator():
        for title, match in matches(paper):
            yield paper.doi, paper.title, title, match.term, match.text, match.sentence, match.page, match.section


@lru_cache(maxsize=32)
def _parsed(xml: bytes) -> ami.Dictionary:
    return ami.parse(xml)

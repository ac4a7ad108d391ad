"""Loading files of terms, whatever their kind."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import PurePath

from curation import concepts, dictionaries
from curation.refusals import RefusedError
from pipeline.ontology import readers
from pipeline.reading.document import UnreadableError
from pipeline.reading.sources import Source

SNOMED = "SNOMED CT"
Outcome = tuple[str, int, str]


def load(sources: Iterable[Source]) -> Iterator[Outcome]:
    """For each vocabulary: its name, and its number of terms or else why it was not loaded."""
    snapshot = []
    for source in sources:
        if readers.RF2_FILE.search(source.name):
            snapshot.append(source)
        elif "SnomedCT_" not in source.name:  # A release holds many other files.
            yield _attempt(source.name, partial(_one, source))
    if snapshot:
        yield _attempt(SNOMED, lambda: concepts.store(SNOMED, readers.read_rf2((s.name, s.read()) for s in snapshot)))


def _one(source: Source) -> int:
    name = PurePath(source.name).name
    if name.lower().endswith(".xml"):
        return dictionaries.load(source.read()).size
    return concepts.store(name, readers.read(name, source.read()))


def _attempt(name: str, store: Callable[[], int]) -> Outcome:
    try:
        return name, store(), ""
    except (UnreadableError, RefusedError) as error:
        return name, 0, str(error)

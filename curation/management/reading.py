"""The part of `read` and `suggest` that turns their arguments into documents."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from curation.management.base import Base
from pipeline import guarded
from pipeline.reading.document import Document, UnreadableError
from pipeline.reading.sources import Source, expand


class ReadingCommand(Base):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="PDF, JATS XML or text; or folders or ZIPs of them"
        )

    def documents(self, paths: Sequence[str]) -> Iterator[tuple[str, Document]]:
        """Reading starts at once and stays one file ahead, so that it overlaps with the caller's work."""
        sources = [
            replace(source, name=path) if source.name == str(Path(path)) else source
            for path in paths
            for source in expand(Path(path))
        ]
        if not sources:
            self.fail(", ".join(paths), "There are no papers there.")
        pool = ThreadPoolExecutor(1)
        ahead = [pool.submit(_read, source) for source in sources[:1]]

        def in_order() -> Iterator[tuple[str, Document]]:
            for number, source in enumerate(sources, 1):
                ahead.extend(pool.submit(_read, following) for following in sources[number : number + 1])
                try:
                    yield source.name, ahead.pop(0).result()
                except UnreadableError as error:
                    self.fail(source.name, error)

        return in_order()


def _read(source: Source) -> Document:
    document = guarded.read(source.read(), source.name)
    return replace(document, doi=source.doi or document.doi)

from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from curation.management.base import Base
from pipeline.reading.sources import Source, expand, read_file


class Command(Base):
    help = "Load ontologies, ami dictionaries and tables of definitions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        kinds = "OBO, OWL, Turtle, MeSH trees, RF2 snapshot files, definitions.csv or ami XML; or a folder or ZIP"
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=kinds)

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        from curation import vocabularies

        sources: list[Source] = []
        for path in files:
            for file in sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]:
                sources += (
                    expand(file) if file.suffix.lower() == ".zip" else [Source(str(file), partial(read_file, file))]
                )
        for name, size, error in vocabularies.load(sources):
            if error:
                self.fail(name, error)
            else:
                self.stdout.write(f"{name}: {size} terms")

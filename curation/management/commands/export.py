import zipfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation import files
from curation.management.base import Base


class Command(Base):
    help = "Export the curated data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        formats = "csv (default), xlsx, turtle, jsonld, sdf, coconut, coconut-all, graphml or benchmark"
        parser.add_argument("--format", default="csv", metavar="F", help=formats)
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="for benchmark, a folder")

    def handle(self, *args: Any, format: str, out: Path, **options: Any) -> None:
        from curation.exporting import formats
        from curation.filters import Filter

        if format == "benchmark" and out.suffix != ".zip":
            with formats.spool(format, Filter()) as packed:
                zipfile.ZipFile(packed).extractall(out)
        elif out.exists() and not out.is_file():
            with formats.spool(format, Filter()) as written, out.open("wb") as pipe:
                pipe.writelines(written)
        else:
            with files.replacing(out.resolve()) as file:
                formats.write(format, file, Filter())
        self.tell(f"Wrote {out}")

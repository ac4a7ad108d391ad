from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.management.base import Base
from curation.refusals import RefusedError
from pipeline.reading.document import UnreadableError
from pipeline.reading.sources import read_file


class Command(Base):
    help = "Import curated records. Each file is loaded whole or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="CSV, TSV, XLSX, Turtle or JSON-LD")
        parser.add_argument("--preview", action="store_true", help="say what each row would do, and write nothing")

    def handle(self, *args: Any, files: list[Path], preview: bool, **options: Any) -> None:
        from curation import describing
        from curation.importing import loading, planning, rows

        for file in files:
            try:
                if not preview:
                    self.stdout.write(f"{file}: {loading.load(file.name, read_file(file))}")
                    continue
                for line in planning.plan(rows.read(file.name, read_file(file))).lines:
                    self.stdout.write(
                        f"{file}: {line.place}: {line.state()} {line.error or ' '.join(line.doubts)}".strip()
                    )
                    self.failures += bool(line.error)
            except (RefusedError, UnreadableError) as error:
                self.fail(file, error)
        if not preview:
            describing.describe_new_terms()

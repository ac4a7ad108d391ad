from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation import backups
from curation.management.base import Base
from curation.refusals import RefusedError


class Command(Base):
    help = "Write the whole home to one file. People can keep working meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        if file.exists() and not overwrite:
            raise RefusedError(f"{file} exists. Choose another name, or add --overwrite.")
        for name in backups.create(file):
            self.fail(name, "It was damaged before this backup, which has it as it is. See `verify`.")
        backups.check(file)
        self.stdout.write(f"Backed up to {file}")

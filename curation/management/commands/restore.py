from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone
from filelock import FileLock, Timeout

from curation import backups
from curation.management.base import Base
from curation.refusals import RefusedError
from curation.upgrade import upgrade
from natuke_web import home


class Command(Base):
    help = "Restore a backup into an empty home."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="replace this home's data, after backing it up")

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        try:
            lock = FileLock(home.folder("run") / "up.lock").acquire(timeout=0)
        except Timeout:
            raise RefusedError("NatUKE is running in this home. Stop it first.") from None
        with lock:
            if backups.holds_data():
                if not overwrite:
                    raise RefusedError(f"{home.path()} has data. Restore into an empty home, or add --overwrite.")
                kept = home.folder("backups") / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.zip"
                backups.create(kept)
                self.tell(f"What this home held is in {kept}")
            backups.restore(file)
            upgrade()
        self.stdout.write(f"Restored {file}")

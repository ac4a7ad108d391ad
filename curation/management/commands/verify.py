from typing import Any

from curation import integrity
from curation.management.base import Base


class Command(Base):
    help = "Check that the files, the model files and the database agree. Exits non-zero on damage."

    def handle(self, *args: Any, **options: Any) -> None:
        for fault in integrity.damage():
            self.fail("Damage", fault)
        if not self.failures:
            self.stdout.write("No damage found.")

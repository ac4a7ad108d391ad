"""What the commands share: results to standard output, failures to standard error, and an honest exit status."""

import json
from typing import Any

from django.core.management import BaseCommand, CommandError

from curation.refusals import RefusedError
from pipeline.sheets import SheetError


class Base(BaseCommand):
    requires_system_checks: list[str] = []
    failures = 0

    def emit(self, result: object) -> None:
        self.stdout.write(json.dumps(result, ensure_ascii=False))

    def tell(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def fail(self, name: object, cause: object) -> None:
        """Name the input and the cause, and go on with the rest."""
        self.failures += 1
        self.stderr.write(f"{name}: {cause}")

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            super().execute(*args, **options)
        except (RefusedError, SheetError) as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename or 'A file'}: {error.strerror}.") from error
        if self.failures:
            raise SystemExit(1)

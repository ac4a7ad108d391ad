import os
import sys
from typing import NoReturn

from django.conf import settings

from curation.management.base import Base


class Command(Base):
    help = "Run the test suite of a checkout. Further arguments go to pytest."

    def run_from_argv(self, argv: list[str]) -> NoReturn:
        if not (settings.ASSETS / "tests").exists():
            sys.exit("The tests come with a checkout of NatUKE, not with its wheel.")
        os.chdir(settings.ASSETS)
        # With this set, pytest would load the settings before the tests have chosen a home of their own.
        del os.environ["DJANGO_SETTINGS_MODULE"]
        os.execv(sys.executable, [sys.executable, "-m", "pytest", *argv[2:]])

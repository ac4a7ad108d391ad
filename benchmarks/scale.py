"""A whole installation at a given size, timed through the command line, the pages and the API.

python -m benchmarks.scale PAPERS RECORDS_PER_PAPER [--home DIR]    a home that is already filled is used as it is
"""

import argparse
import os
import tempfile
from pathlib import Path

import django

from benchmarks.running import command
from natuke_web import home, services

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=int)
    parser.add_argument("each", type=int)
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NATUKE_HOME"] = str(options.home or Path(scratch) / "home")
        home.create()
        django.setup()
        from benchmarks import workload

        with services.running():
            command("migrate", "migrate")
            workload.run(options.papers, options.each, Path(scratch))

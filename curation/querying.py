"""SPARQL on the Turtle export, which is loaded again whenever the curated data has changed."""

import shutil
from pathlib import Path
from typing import Any

from filelock import FileLock

from curation import changes, describing, rdf
from curation.exporting import formats
from curation.filters import Filter
from curation.refusals import RefusedError
from natuke_web import home
from pipeline import sparql
from pipeline.isolation import Isolated, StoppedError

SECONDS = 20
SECONDS_TO_LOAD = 600
MAX_QUERY = 100_000

_engine = Isolated()


def ask(query: str) -> dict[str, Any] | str:
    if len(query) > MAX_QUERY:
        raise RefusedError(f"A query may have {MAX_QUERY:,} characters at most.")
    folder = home.folder("sparql")
    try:
        with FileLock(folder / "lock"):
            return _engine.call(SECONDS, sparql.answer, _current_store(folder), query, rdf.PREFIXES)
    except StoppedError as error:
        raise RefusedError(f"The query {error}, and was stopped.") from error
    except ValueError as error:
        raise RefusedError(str(error)) from error


def _current_store(folder: Path) -> Path:
    describing.describe_new_terms()
    store = folder / changes.version()
    if not store.exists():
        for old in (entry for entry in folder.iterdir() if entry.is_dir()):
            shutil.rmtree(old)
        with (folder / "export.ttl").open("wb") as file:
            formats.write("turtle", file, Filter())
        _engine.call(SECONDS_TO_LOAD, sparql.build, folder / "export.ttl", folder / "new")
        (folder / "export.ttl").unlink()
        (folder / "new").rename(store)
    return store

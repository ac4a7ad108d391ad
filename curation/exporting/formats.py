"""The formats on offer, and the one way in which any of them is written."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, cast

from django.db import connection, transaction

from curation import describing
from curation.exporting import chemistry, graphs, tables, triples
from curation.filters import Filter
from curation.refusals import RefusedError


@dataclass(frozen=True)
class Format:
    label: str
    file: str
    content_type: str
    write: Callable[[BinaryIO, Filter], None]


FORMATS = {
    "csv": Format("CSV", "natuke.csv", "text/csv; charset=utf-8", tables.write_csv),
    "xlsx": Format("Excel", "natuke.xlsx", "application/octet-stream", tables.write_xlsx),
    "turtle": Format("Turtle", "natuke.ttl", "text/turtle", triples.write_turtle),
    "jsonld": Format("JSON-LD", "natuke.jsonld", "application/ld+json", triples.write_json_ld),
    "sdf": Format("SDF", "natuke.sdf", "chemical/x-mdl-sdfile", chemistry.write_sdf),
    "coconut": Format("COCONUT submission", "coconut.csv", "text/csv; charset=utf-8", chemistry.write_coconut),
    "coconut-all": Format(
        "COCONUT, with derivatives and cited compounds",
        "coconut.csv",
        "text/csv; charset=utf-8",
        partial(chemistry.write_coconut, everything=True),
    ),
    "graphml": Format("GraphML", "natuke.graphml", "application/octet-stream", graphs.write_graphml),
    "benchmark": Format("Benchmark folder", "benchmark.zip", "application/zip", graphs.write_benchmark),
}


def named(name: str) -> Format:
    if name not in FORMATS:
        raise RefusedError(f"There is no such format. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def write(name: str, file: BinaryIO, wanted: Filter) -> None:
    """From one snapshot of the database, however long it takes and whoever is curating."""
    describing.describe_new_terms()
    outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        named(name).write(file, wanted)


def spool(name: str, wanted: Filter) -> BinaryIO:
    """In a temporary file, so that a failure is an error and never a download that looks whole."""
    file = cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115
    write(name, file, wanted)
    file.seek(0)
    return file

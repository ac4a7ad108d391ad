"""The flat form in which records come in and go out: a row is a mapping from these columns to text."""

from functools import lru_cache
from urllib.parse import quote, unquote

from pipeline import nubbe

Cells = dict[str, str]

# What a row is about. A fact is a value accepted for the paper that is in no record.
RECORD, EXTRACT, SAMPLE, FACT = KINDS = "record", "extract", "sample", "fact"

# By column, the field that it holds.
SAMPLE_TERMS = {"collectionSpecie": "species", "collectionSite": "site", "host": "host"}
SAMPLE_TEXTS = {name: name for name in ("part", "voucher", "strain")}
RECORD_TERMS = {"name": "name", "collectionType": "type"}
RECORD_TEXTS = {name: name for name in ("label", "comment", "code")}
RESULT_TEXTS = {name: name for name in ("target", "measure", "unit")}

PAPER = ("doi", "title", "authors", "journal", "year", "paperId")
RESULT = ("testedActivity", "outcome", "target", "measure", "relation", "value", "unit")
# By column, its key in an entry's evidence.
PROVENANCE = {"evidence": "text", "page": "page", "curator": "curator", "date": "date"}
RESULT_PROVENANCE = {f"result{column.capitalize()}": key for column, key in PROVENANCE.items()}
# Worked out from the others, and so never read back.
DERIVED = ("inchikey", "formula", "family", "taxonId", "geonamesId", "latitude", "longitude")

ALL = tuple(
    dict.fromkeys(
        [
            *nubbe.COLUMNS,
            *("rowKind", "label", "presence", "percentage"),
            *DERIVED,
            *SAMPLE_TEXTS,
            *SAMPLE_TERMS,
            *RESULT,
            *PROVENANCE,
            *RESULT_PROVENANCE,
            *RECORD_TEXTS,
            *PAPER,
            *("recordId", "parentId"),
        ]
    )
)
READ = tuple(column for column in ALL if column not in DERIVED)


@lru_cache(maxsize=10_000)
def class_iri(name: str) -> str:
    if name.startswith(("http://", "https://")) and not set(name) & set(' <>"{}|\\^`'):
        return name
    return nubbe.NAMESPACE + "".join(character if character.isalnum() else quote(character, "-") for character in name)


def class_name(iri: str) -> str:
    return unquote(iri.removeprefix(nubbe.NAMESPACE)) if iri.startswith(nubbe.NAMESPACE) else iri

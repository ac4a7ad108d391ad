"""Which stored record, if any, each record of a file is."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from curation.models import Record, Sample
from pipeline.properties import Property
from pipeline.spelling import term_key

SAMPLE_DETAILS = ("part", "voucher", "strain", "host")


def cell(entry: Sample | Record | None, field: str) -> str:
    return entry.cell(field) if entry else ""


def _term(entry: Sample | Record | None, field: str, prop: Property) -> object:
    """Equal for one term, however it is spelt; but a cell with several values is its own thing."""
    term = getattr(entry, field, None)
    if entry is None or term is None:
        return None
    several = term_key(prop, cell(entry, field)).startswith(term.canonical().key + " ") and prop != Property.NAME
    return term_key(prop, cell(entry, field)) if several else term.canonical().key


def origin(record: Record) -> tuple[object, ...]:
    sample = record.sample
    return (
        _term(sample, "species", Property.SPECIES),
        _term(sample, "site", Property.SITE),
        _term(record, "type", Property.TYPE),
    )


def name(record: Record) -> object:
    return _term(record, "name", Property.NAME) or cell(record, "name")


def structure(record: Record) -> str:
    return record.inchikey or record.smiles


def details(record: Record) -> tuple[str, ...]:
    return tuple(cell(record.sample, field) for field in SAMPLE_DETAILS)


def _could_be(ours: Record, stored: Record) -> bool:
    if any(a and b and a != b for a, b in zip(details(ours), details(stored), strict=True)):
        return False
    if structure(ours) and structure(stored):
        return structure(ours) == structure(stored)
    return name(ours) == name(stored) and bool(name(ours) or ours.label == stored.label)


_PREFERENCES: list[Callable[[Record, Record], bool]] = [
    lambda ours, stored: (name(ours), details(ours), ours.label) == (name(stored), details(stored), stored.label),
    lambda ours, stored: name(ours) == name(stored),
    lambda ours, stored: ours.smiles == stored.smiles,
    lambda ours, stored: True,
]


def match(drafts: Sequence[Record], stored: Sequence[Record]) -> list[Record | None]:
    """For the records of one paper. No stored record is matched twice: a file that tells two apart is believed."""
    free = {record.uid: record for record in stored}
    matches = [free.pop(draft.uid, None) for draft in drafts]
    by_origin = defaultdict(list)
    for record in free.values():
        by_origin[origin(record)].append(record)
    options = [[r for r in by_origin.get(origin(draft), ()) if _could_be(draft, r)] if free else [] for draft in drafts]
    for prefers in _PREFERENCES:
        for number, draft in enumerate(drafts):
            for record in options[number]:
                if matches[number] is None and record.uid in free and prefers(draft, record):
                    matches[number] = free.pop(record.uid)
    return matches

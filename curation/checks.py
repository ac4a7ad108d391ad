"""What is missing or inconsistent in a paper's curation. None of it stops a curator from finishing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from curation import annotations
from curation.models import Paper, Record, Result, User
from pipeline import structures
from pipeline.properties import Property
from pipeline.reading.document import Document, Section

FORMULA_REACH = 300


def structure_warnings(paper: Paper, records: Sequence[Record]) -> dict[int, list[str]]:
    warnings: dict[int, list[str]] = defaultdict(list)
    drawn = [record for record in records if record.inchikey]
    if not drawn:
        return warnings
    names = defaultdict(set)
    twins = Record.objects.filter(inchikey__in=[record.inchikey for record in drawn]).exclude(name=None)
    for key, root, own in twins.values_list("inchikey", "name__root__value", "name__value").distinct():
        names[key].add(root or own)
    document = paper.reading.document(boxes_of=()) if paper.file_id else Document(())
    for record in drawn:
        if others := sorted(names[record.inchikey] - {str(record.name and record.name.canonical())}):
            warnings[record.pk].append(f"The same structure is recorded as {', '.join(others[:3])}.")
        stated = _stated_formulas(record, document)
        if stated and not any(structures.same_formula(record.formula, formula) for formula in stated):
            warnings[record.pk].append(f"The structure is {record.formula}, but the paper gives {stated[0]}.")
    return warnings


def before_done(paper: Paper, user: User) -> list[str]:
    decided = annotations.seen_by(paper, user)
    accepted = annotations.accepted(decided)
    problems = [
        f"No {prop} is accepted, and it is not marked as not stated."
        for prop in Property
        if not any(kind == prop for kind, _ in accepted)
    ]
    if annotations.is_blind(paper):
        return problems
    records = list(paper.records.select_related("name__root", "type__root"))
    samples = list(paper.samples.select_related("species__root", "site__root"))
    results = list(paper.results.select_related("activity__root", "record__name", "sample__species", "sample__site"))
    in_use = [t for r in records for t in (r.name, r.type)] + [t for s in samples for t in (s.species, s.site)]
    used = {term.canonical().pk for term in [*in_use, *(result.activity for result in results)] if term}
    if unused := [str(decided[slot].term) for slot in sorted(accepted, key=str) if slot[1] and slot[1] not in used]:
        problems.append(f"Accepted, but in no record: {', '.join(unused)}.")
    return [*problems, *_record_problems(paper, records), *_result_problems(results)]


def _record_problems(paper: Paper, records: Sequence[Record]) -> Iterator[str]:
    for lacking, some in (
        ("no sample", [r for r in records if not r.sample_id and r.presence != Record.Presence.CITED]),
        ("no type", [r for r in records if not r.type_id]),
        ("no structure yet", [r for r in records if not r.smiles]),
    ):
        if some:
            yield f"With {lacking}: {', '.join(map(str, some[:4]))}{f' and {len(some) - 4} more' if some[4:] else ''}."
    for (name, _), count in Counter((str(record), record.sample_id) for record in records if record.name).items():
        if count > 1:
            yield f"{name} has {count} records in one sample."
    for sample in {record.sample_id for record in records}:
        if (total := sum(record.percentage or 0 for record in records if record.sample_id == sample)) > 101:
            yield f"The percentages of one sample add up to {total:.1f}."
    warnings = structure_warnings(paper, records)
    yield from (f"{record}: {warning}" for record in records for warning in warnings[record.pk])


def _result_problems(results: Sequence[Result]) -> Iterator[str]:
    return (f"{result} has a value but no unit." for result in results if result.value is not None and not result.unit)


def _stated_formulas(record: Record, document: Document) -> list[str]:
    """The first formula after each mention of the compound, by name or as "compound 3"."""
    ways = [re.escape(str(record.name))] if record.name else []
    ways += [rf"compound {re.escape(record.label)}"] if record.label else []
    mention = re.compile(rf"(?<![\w-])(?:{'|'.join(ways)})(?![\w-])", re.I)
    return [
        formula
        for paragraph in document.paragraphs
        if ways and paragraph.section != Section.REFERENCES
        for found in mention.finditer(paragraph.text)
        for formula in structures.formulas(paragraph.text[found.end() : found.end() + FORMULA_REACH])[:1]
    ]

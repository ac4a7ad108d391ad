"""Leads from the group's records."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import lru_cache

from django.db import transaction
from django.db.models.functions import Coalesce

from curation import changes, files, terms
from curation.models import Job, Lead, Paper, Record, Result
from curation.refusals import RefusedError
from pipeline import structures
from pipeline.cells import is_lab_made
from pipeline.leads import evaluation, proposing
from pipeline.leads.knowledge import Knowledge, Report
from pipeline.leads.predicting import Predictor
from pipeline.mentions.taxonomy import is_genus
from pipeline.properties import Property


def reports() -> Iterator[Report]:
    """A compound that was only cited, or that was made in the lab, says nothing of its sample's species."""
    papers, species = Paper.objects.exported(), Coalesce("sample__species__root__value", "sample__species__value")
    tested: dict[tuple[int, bool], list[str]] = defaultdict(list)
    results = Result.objects.filter(paper__in=papers).order_by("pk")
    activity = Coalesce("activity__root__value", "activity__value")
    for record, paper, year, organism, name, outcome in results.values_list(
        "record", "paper", "paper__year", species, activity, "outcome"
    ):
        found = outcome != Result.Outcome.INACTIVE
        if record:
            tested[record, found].append(name)
        elif organism:
            yield Report(str(paper), year, "", "", organism, (name,) * found, inactive=(name,) * (not found))
    records = Record.objects.filter(paper__in=papers).order_by("pk")
    own = ("pk", "paper", "paper__year", "smiles", "inchikey", "classes", "presence", "parent", "type__value")
    for pk, paper, year, smiles, key, classes, presence, parent, kind, name, organism in records.values_list(
        *own, Coalesce("name__root__value", "name__value"), species
    ).iterator():
        natural = presence != Record.Presence.CITED and not is_lab_made(kind or "", parent)
        details = tuple(tested[pk, True]), tuple(classes), tuple(tested[pk, False]), key
        yield Report(str(paper), year, smiles if key else "", name or "", (natural and organism) or "", *details)


def predictor() -> Predictor:
    return _predictor(changes.version())


@lru_cache(maxsize=1)
def _predictor(version: str) -> Predictor:
    return Predictor(Knowledge(reports()))


def ask(known: Predictor, query: str) -> list[proposing.Lead]:
    """The query is a species, a structure, or the name of a compound whose structure is recorded."""
    if species := terms.find(Property.SPECIES, query):
        return proposing.for_species(known, species.value)
    named = {label.casefold(): known.known.smiles.get(node) for node, label in known.known.labels.items()}
    genus = query.strip().partition(" ")[0]
    if is_genus(genus.capitalize()) and not genus.isupper() and not named.get(query.casefold()):
        return proposing.for_species(known, query.strip())
    try:
        structures.molecule(smiles := named.get(query.casefold()) or query)
    except ValueError as error:
        if genus.isalpha() and " " in query.strip():
            return proposing.for_species(known, query.strip())
        raise RefusedError("That is not a species, a recorded compound, or a valid SMILES or InChI.") from error
    return proposing.for_structure(known, smiles)


def drafted(found: proposing.Lead) -> Lead:
    return Lead(
        identity=files.checksum(" ".join([*found.link.source, *found.link.target]).encode()),
        kind=f"{found.link.source.kind}-{found.link.target.kind}",
        why=[asdict(path) for path in found.why],
        **{field: getattr(found, field) for field in ("source", "value", "likelihood", "importance")},
    )


def find(job: Job) -> None:
    """Stars and dismissals outlast the list."""
    drafts = [drafted(found) for found in proposing.for_collection(predictor())]
    with transaction.atomic():
        Lead.objects.filter(mark="").exclude(identity__in=[draft.identity for draft in drafts]).delete()
        Lead.objects.update(current=False)
        renewed = ["source", "value", "likelihood", "importance", "why", "current"]
        Lead.objects.bulk_create(drafts, update_conflicts=True, unique_fields=["identity"], update_fields=renewed)


def evaluate(year: int, extra: Mapping[str, Mapping[str, float]] | None = None) -> evaluation.Evaluation:
    """`extra` has further components of importance: by name, a number for each DOI in lower case."""
    dois = {str(pk): doi.lower() or str(pk) for pk, doi in Paper.objects.values_list("pk", "doi")}
    try:
        return evaluation.evaluate([replace(report, paper=dois[report.paper]) for report in reports()], year, extra)
    except ValueError as error:
        raise RefusedError(f"{error} Papers with no year are left out.") from error

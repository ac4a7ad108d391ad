"""What loading a table would do, row by row. Nothing is written here."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from django.db.models import Q
from django.db.models.functions import Lower

from curation.columns import Cells
from curation.importing import cleaning
from curation.importing.drafting import Line, PaperDraft
from curation.importing.glossary import Glossary, family_doubts
from curation.importing.rows import Table
from curation.models import Paper, Record
from curation.refusals import RefusedError
from pipeline import nubbe, structures

STATES = ("wrong", "doubtful", "new", "known")


@dataclass
class Plan:
    glossary: Glossary
    lines: list[Line] = field(default_factory=list)
    papers: list[PaperDraft] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        found = Counter(line.state() for line in self.lines)
        return {state: found[state] for state in STATES}

    def new_records(self) -> int:
        return sum(not record.pk for paper in self.papers for record in paper.records)


def plan(table: Table, lock: bool = False) -> Plan:
    """With `lock`, the papers are held until the transaction ends, so that the plan can be saved."""
    if not table.rows:
        raise RefusedError("The file holds no records that NatUKE recognises.")
    result, marks = Plan(Glossary()), cleaning.decimal_marks(table.rows)
    doubts_about = cache(lambda cell: list(family_doubts(cell)))
    by_paper = defaultdict(list)
    for place, cells in table.rows:
        result.lines.append(line := Line(place, cells))
        try:
            line.cells = cleaning.clean(cells, marks)
        except ValueError as error:
            line.error = str(error)
            continue
        line.doubts += doubts_about(line.cells.get("collectionSpecie", ""))
        by_paper[_paper_key(line.cells)].append(line)

    stored = _stored_papers([lines[0].cells for lines in by_paper.values()], lock)
    taken = {
        str(uid) for uid in Record.objects.exclude(paper__in=stored.values()).values_list("uid", flat=True).iterator()
    }
    headers = {column for _, column in table.mapping}
    # A file that could have given descriptors is taken as it is, also where it gives none.
    computes = bool(headers) and not headers & set(nubbe.DESCRIPTORS)
    identify, describe = cache(structures.identify), cache(structures.descriptors) if computes else None
    grouped: dict[object, tuple[Paper | None, list[Line]]] = {}
    for key, lines in by_paper.items():
        paper = stored.get(key) or stored.get(("uid", lines[0].cells.get("paperId", "")))
        grouped.setdefault(paper or key, (paper, []))[1].extend(lines)
    for paper, lines in grouped.values():
        result.papers.append(PaperDraft(paper, lines, result.glossary, identify, describe, taken))
    return result


def _paper_key(cells: Cells) -> tuple[str, str]:
    if "doi" in cells:
        return "doi", cells["doi"].lower()
    return ("uid", cells["paperId"]) if "paperId" in cells else ("title", cells["title"].lower())


def _stored_papers(firsts: Iterable[Cells], lock: bool) -> dict[tuple[str, str], Paper]:
    wanted = defaultdict(list)
    for cells in firsts:
        kind, text = _paper_key(cells)
        wanted[kind].append(text)
        wanted["uid"] += [cells["paperId"]] if "paperId" in cells else []
    papers = Paper.objects.alias(folded_doi=Lower("doi"), folded_title=Lower("title")).filter(
        Q(folded_doi__in=wanted["doi"]) | Q(uid__in=wanted["uid"]) | Q(folded_title__in=wanted["title"]), demo=False
    )
    papers = papers.order_by("pk").prefetch_related(
        "samples__species__root",
        "samples__site__root",
        "samples__host__root",
        "records__name__root",
        "records__type__root",
        "results__activity__root",
        "annotations",
    )
    return {
        key: paper
        for paper in (papers.select_for_update(no_key=True) if lock else papers)
        for key in (("doi", paper.doi.lower()), ("uid", str(paper.uid)), ("title", paper.title.lower()))
    }

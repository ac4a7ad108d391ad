"""Related papers: each paper's enriched graph as a vector in pgvector."""

from dataclasses import dataclass

from django.db.models import Subquery
from pgvector import SparseVector
from pgvector.django import CosineDistance

from curation import concepts, offers
from curation.models import Job, Paper, Reading
from pipeline.graph.neighbours import Node
from pipeline.ontology import related
from pipeline.ranking.suggestions import Suggestions
from pipeline.reading.document import Document
from pipeline.vectors import SPARSE_DIMENSIONS


@dataclass(frozen=True)
class Relative:
    paper: Paper
    score: float
    why: list[str]


def store(paper: Paper, document: Document, suggestions: Suggestions) -> None:
    notes = paper.annotations.values_list("term__property", "term__value", "accepted")
    tree, decided = concepts.ontology(), {Node(prop, value): accepted for prop, value, accepted in notes}
    found = related.profile(related.mention_graph(document, suggestions, tree, decided), tree)
    vector = SparseVector(related.vector(found), SPARSE_DIMENSIONS) if found else None
    Reading.objects.filter(paper=paper).update(concepts=found, concept_vector=vector)


def relate(job: Job) -> None:
    """For the paper that is the job's subject or, with none, for all."""
    papers = Paper.objects.filter(pk=job.subject) if job.subject else Paper.objects.all()
    for paper in papers.exclude(file=None).iterator():
        if offer := offers.newest(paper):
            store(paper, paper.reading.document(boxes_of=()), offer.suggestions)


def nearest(paper: Paper, count: int) -> list[Relative]:
    own = Reading.objects.filter(paper=paper)
    others = (
        Reading.objects.filter(paper__demo=paper.demo).exclude(paper=paper).exclude(paper__flag=Paper.Flag.OFF_TOPIC)
    )
    apart = others.annotate(distance=CosineDistance("concept_vector", Subquery(own.values("concept_vector"))))
    rows = list(
        apart.filter(distance__lt=1).order_by("distance", "pk").values_list("pk", "distance", "concepts")[:count]
    )
    ours, papers = (
        own.values_list("concepts", flat=True).first(),
        Paper.objects.select_related("file").in_bulk([row[0] for row in rows]),
    )
    return [
        Relative(papers[pk], round(1 - distance, 4), related.reasons(ours or {}, theirs))
        for pk, distance, theirs in rows
    ]

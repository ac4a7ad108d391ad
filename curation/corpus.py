"""The stored papers as the pipeline takes them. A paper's key in the graph is its id."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet

from curation.models import Annotation, Paper, Passage, Reading, Record
from pipeline import nubbe
from pipeline.graph.building import GraphPaper, join_topics
from pipeline.graph.neighbours import Node
from pipeline.reading.document import Document
from pipeline.topics import fitting
from pipeline.topics.model import Topics
from pipeline.vectors import DIMENSIONS, Vectors


@dataclass(frozen=True)
class Corpus:
    papers: list[GraphPaper]
    closest_topics: dict[str, frozenset[int]]
    topics: Topics
    term_ids: dict[Node, int]


def trainable() -> QuerySet[Paper]:
    """Demo papers are fiction, so they teach only until there is a real curated paper."""
    real = Paper.objects.curated().filter(demo=False)
    return real if real.exists() else Paper.objects.curated()


def fit_topics() -> Topics:
    ids = list(Passage.objects.order_by("pk").values_list("pk", flat=True))
    chosen = [ids[row] for row in fitting.sample(len(ids))]
    rows = list(
        _binary_rows("SELECT text, vector_send(vector) FROM curation_passage WHERE id = ANY(%s) ORDER BY id", chosen)
    )
    return fitting.fit([text for text, _ in rows], _vectors([vector for _, vector in rows]))


def curated_values(papers: QuerySet[Paper]) -> tuple[dict[int, set[Node]], dict[Node, int]]:
    """Each paper's edges in the graph, and the id of each value that is a term."""
    values: dict[int, set[Node]] = defaultdict(set)
    term_ids = {}
    accepted = Annotation.objects.filter(accepted=True, paper__in=papers)
    for paper, term, prop, value in accepted.values_list("paper", "term", "term__property", "term__value"):
        values[paper].add(Node(prop, value))
        term_ids[Node(prop, value)] = term
    described = Record.objects.filter(paper__in=papers).values_list("paper", "classes", "descriptors")
    for paper, classes, descriptors in described.iterator():
        values[paper] |= {Node(nubbe.CLASS_COLUMN, name) for name in classes} | set(
            map(Node._make, descriptors.items())
        )
    return values, term_ids


def gather(topics: Topics) -> Corpus:
    """Every paper that has text or curated values."""
    values, term_ids = curated_values(trainable())
    on_topic = list(Paper.objects.exclude(flag=Paper.Flag.OFF_TOPIC).order_by("pk").values_list("pk", flat=True))
    passages = ((str(pk), vectors) for pk, vectors in _passage_vectors(on_topic))
    papers, topics, closest = join_topics(passages, {str(pk): nodes for pk, nodes in values.items()}, topics)
    return Corpus(papers, closest, topics, term_ids)


def documents(papers: Collection[int]) -> dict[str, Document]:
    readings = Reading.objects.filter(paper__in=papers).iterator(chunk_size=20)
    return {str(reading.pk): reading.document(boxes_of=()) for reading in readings}


def vectors_of(paper: int) -> Vectors:
    return dict(_passage_vectors([paper])).get(paper, _vectors([]))


def _passage_vectors(papers: list[int]) -> Iterator[tuple[int, Vectors]]:
    query = "SELECT paper_id, vector_send(vector) FROM curation_passage WHERE paper_id = ANY(%s) ORDER BY paper_id, id"
    for start in range(0, len(papers), 200):
        for paper, rows in groupby(_binary_rows(query, papers[start : start + 200]), key=lambda row: row[0]):
            yield paper, _vectors([vector for _, vector in rows])


def _binary_rows(query: str, ids: list[int]) -> list[tuple[Any, bytes]]:
    with connection.cursor() as cursor:
        cursor.execute(query, [ids])
        return list(cursor.fetchall())


def _vectors(sent: list[bytes]) -> Vectors:
    """pgvector's binary form, four bytes of header and big-endian floats, is many times quicker to read than text."""
    return np.frombuffer(b"".join(sent), ">f4").reshape(-1, DIMENSIONS + 1)[:, 1:].astype(np.float32)

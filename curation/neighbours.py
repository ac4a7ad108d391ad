"""Nearest neighbours in a stage's graph, computed by pgvector."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from django.db.models import Value
from django.db.models.functions import Coalesce, NullIf, Round
from pgvector.django import CosineDistance

from curation.models import Stage, Term
from pipeline.graph.neighbours import PAPER, TOPIC, Near, Node
from pipeline.vectors import Vectors


class StoredIndex:
    """Values are given as they are spelt today, whatever was merged or renamed since the stage was trained."""

    def __init__(self, stage: Stage) -> None:
        self.nodes = stage.nodes

    def nearest(self, kind: str, vector: Vectors, count: int) -> list[Near]:
        nodes = self.nodes.filter(kind=kind)
        if kind == PAPER:
            nodes = nodes.exclude(terms=[])
        # pgvector gives a zero vector no distance at all; here, as in NumPy, it is similar to nothing.
        distance = Coalesce(NullIf(CosineDistance("vector", vector), Value(float("nan"))), 1.0)
        ranked = nodes.annotate(distance=Round(distance, 6)).order_by("distance", "tie")[:count]
        rows = list(ranked.values_list("key", "term", "distance"))
        spelling = _spellings([term for _, term, _ in rows if term])
        found: dict[str, float] = {}
        for key, term, apart in rows:
            found.setdefault(spelling[term].key if term else key, 1 - float(apart))
        return [Near(*item) for item in found.items()]

    def values_of(self, papers: Sequence[str]) -> Mapping[str, Collection[Node]]:
        trained = dict(self.nodes.filter(kind=PAPER, key__in=papers).values_list("key", "terms"))
        spelling = _spellings([term for terms in trained.values() for term in terms])
        return {key: {spelling[term] for term in terms if term in spelling} for key, terms in trained.items()}

    def topic_nodes(self, topics: frozenset[int]) -> tuple[Vectors, Sequence[int]]:
        rows = self.nodes.filter(kind=TOPIC, key__in=map(str, topics)).values_list("vector", "degree")
        return np.array([vector for vector, _ in rows], np.float32), [degree for _, degree in rows]


def _spellings(terms: Collection[int]) -> dict[int, Node]:
    rows = Term.objects.filter(pk__in=terms).values_list("pk", "property", Coalesce("root__value", "value"))
    return {pk: Node(prop, value) for pk, prop, value in rows}

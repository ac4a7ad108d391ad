"""Passages by their words or by their meaning."""

from django.contrib.postgres.search import SearchHeadline, SearchQuery, SearchRank
from django.db import connection, transaction
from django.db.models import F, QuerySet
from pgvector.django import CosineDistance

from curation.models import Paper, Passage
from pipeline.vectors import Vectors

# Set around the matched words of `shown`. Reading leaves no control character in a passage.
START, STOP = "\x02", "\x03"
# A word that is everywhere is ranked among this many passages only.
RANKED = 2000
# Up to this many papers are searched exactly: the index is least sure when a filter leaves few.
SCANNED_PAPERS = 1000


def by_words(text: str, papers: QuerySet[Paper], count: int = 40) -> list[Passage]:
    query = SearchQuery(text, config="english", search_type="websearch")
    having = Passage.objects.filter(words=query, paper__in=papers).values("pk")[:RANKED]
    best = Passage.objects.filter(pk__in=having).order_by(SearchRank(F("words"), query).desc(), "pk")
    shown = SearchHeadline("text", query, config="english", start_sel=START, stop_sel=STOP, highlight_all=True)
    return _listed(best.annotate(shown=shown), count)


def by_meaning(text: str, papers: QuerySet[Paper], count: int = 40) -> list[Passage]:
    from pipeline.topics import encoder

    return nearest(encoder.encode([text])[0], papers, count)


@transaction.atomic
def nearest(vector: Vectors, papers: QuerySet[Paper], count: int) -> list[Passage]:
    passages, distance = Passage.objects.annotate(shown=F("text")), CosineDistance("vector", vector)
    few = list(papers.values_list("pk", flat=True)[: SCANNED_PAPERS + 1])
    if len(few) <= SCANNED_PAPERS:
        # The index serves only the bare distance, so adding nothing to it makes the search exact.
        return _listed(passages.filter(paper__in=few).order_by(distance + 0), count)
    with connection.cursor() as cursor:
        # The index picks its candidates before the filter is applied, so it has to be able to go on looking.
        cursor.execute("SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 1000")
    # It then gives them only roughly in order, so more are taken and sorted.
    rough = Passage.objects.filter(paper__in=papers).order_by(distance).values_list("pk", flat=True)[: 200 + 4 * count]
    return _listed(passages.filter(pk__in=list(rough)).order_by(distance + 0), count)


def _listed(passages: QuerySet[Passage], count: int) -> list[Passage]:
    return list(passages.defer("vector", "words").prefetch_related("paper__file")[:count])

"""The model that makes suggestions now."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from curation import files, stages
from curation.models import Annotation, Stage, Term
from curation.neighbours import StoredIndex
from pipeline.properties import Property
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.vocabulary import KnownTerm, Vocabulary
from pipeline.suggesting import Model


def model(stage: Stage | None, as_trained: bool = False) -> Model:
    """Its vocabulary has every value accepted so far or, `as_trained`, only those that the stage learned."""
    counts: dict[int, int] = defaultdict(int)
    if stage:
        for term, degree in stage.nodes.exclude(term=None).values_list(Coalesce("term__root", "term"), "degree"):
            counts[term] += degree
    accepted = Annotation.objects.filter(term=OuterRef("pk"), accepted=True, paper__demo=False)
    known = Term.objects.filter(pk__in=list(counts))
    words = vocabulary(known if as_trained else known | Term.objects.filter(Exists(accepted)), counts)
    if stage is None:
        return Model(_ranker(None), words)
    return Model(_ranker(stage.ranker_file), words, stages.topics_in(stage.topics_file), StoredIndex(stage))


def vocabulary(terms: QuerySet[Term], papers: Mapping[int, int]) -> Vocabulary:
    synonyms = defaultdict(list)
    for root, value in Term.objects.exclude(root=None).order_by("pk").values_list("root", "value"):
        synonyms[root].append(value)
    rows = terms.order_by("pk").values_list("pk", "property", "value")
    return _vocabulary(tuple((prop, value, tuple(synonyms[pk]), papers.get(pk, 0)) for pk, prop, value in rows))


@lru_cache(maxsize=2)
def _vocabulary(rows: tuple[tuple[str, str, tuple[str, ...], int], ...]) -> Vocabulary:
    return Vocabulary([KnownTerm(Property(prop), value, synonyms, papers) for prop, value, synonyms, papers in rows])


@lru_cache(maxsize=2)
def _ranker(file: str | None) -> Ranker:
    return Ranker.load(files.fetch(file)) if file else Ranker.shipped()

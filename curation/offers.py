"""Stored suggestions. They are renewed only on papers that nobody has begun, or when a curator asks."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

import msgspec
from django.contrib.postgres.search import SearchQuery
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from curation import jobs
from curation.models import Decision, Job, Offer, Paper, Passage, Term
from curation.models.papers import PaperQuerySet
from pipeline.properties import Property
from pipeline.ranking.suggestions import Suggestion, Suggestions
from pipeline.spelling import term_key

KEPT_FOR_OPEN_PAGES = timedelta(days=7)


@transaction.atomic
def store(paper: Paper, suggestions: Suggestions, stage: int) -> None:
    paper.offers.filter(created__lt=timezone.now() - KEPT_FOR_OPEN_PAGES).exclude(
        pk=getattr(newest(paper), "pk", 0)
    ).delete()
    Offer.objects.create(paper=paper, stage=stage, packed=msgspec.json.encode(suggestions))
    Paper.objects.filter(pk=paper.pk).update(offered_by=stage or None, uncertainty=_uncertainty(suggestions))


def newest(paper: Paper) -> Offer | None:
    return paper.offers.order_by("pk").last()


def untouched() -> PaperQuerySet:
    return Paper.objects.waiting().exclude(Exists(Decision.objects.filter(paper=OuterRef("pk"))))


def renew_mentioning(term: Term) -> None:
    """A value that had to be typed in is then suggested for the waiting papers that mention it."""
    mentions = Passage.objects.filter(
        words=SearchQuery(term.value.split(" (")[0], config="english", search_type="phrase")
    )
    for pk in untouched().filter(pk__in=mentions.values("paper")).values_list("pk", flat=True)[:20]:
        jobs.enqueue(Job.Kind.SUGGEST, pk)


def suggestion_for(offer: Offer, term: Term) -> Suggestion | None:
    prop, keys = Property(term.property), {term.key, *term.synonyms.values_list("key", flat=True)}
    return next((s for s in offer.suggestions.by_property.get(prop, ()) if term_key(prop, s.value) in keys), None)


def details(offer: Offer, suggestion: Suggestion) -> dict[str, Any]:
    """What a decision keeps of the suggestion that it answers."""
    evidence = asdict(suggestion.evidence[0]) if suggestion.evidence else None
    return {"evidence": evidence, "probability": suggestion.score, "stage": offer.stage}


def _uncertainty(suggestions: Suggestions) -> float:
    """The number of suggestions that the model expects to have on the wrong side of one half."""
    return sum(min(s.score, 1 - s.score) for found in suggestions.by_property.values() for s in found)

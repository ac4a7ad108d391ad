"""Renaming and merging terms. No decision or record is rewritten, so a merge can be undone."""

from collections import defaultdict
from itertools import combinations, islice

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from curation import annotations, locks, terms
from curation.models import Annotation, Decision, Paper, Term
from curation.refusals import RefusedError
from pipeline.mentions.facts import starter_values
from pipeline.properties import Property
from pipeline.spelling import name_key, near, term_key


@transaction.atomic
def merge(duplicate: Term, into: Term) -> None:
    locks.hold(locks.Lock.VOCABULARY)
    duplicate, into = (Term.objects.get(pk=term.pk).canonical() for term in (duplicate, into))
    if duplicate.property != into.property:
        raise RefusedError("Only values of the same property can be merged.")
    if duplicate != into:
        _repoint(duplicate, into)


@transaction.atomic
def unmerge(synonym: Term) -> None:
    locks.hold(locks.Lock.VOCABULARY)
    synonym.refresh_from_db()
    _repoint(synonym, None)


@transaction.atomic
def add_synonym(term: Term, text: str) -> None:
    """If the text is already a term, that one is merged in."""
    merge(terms.obtain(term.property, text), term)


@transaction.atomic
def rename(term: Term, text: str) -> None:
    """The term keeps its identity, and its old spelling becomes a synonym."""
    locks.hold(locks.Lock.VOCABULARY)
    term.refresh_from_db()
    new, old = terms.draft(term.property, text), {"value": term.value, "key": term.key}
    other = Term.objects.filter(property=term.property, key=new.key).exclude(pk=term.pk).first()
    if other and other.root_id != term.pk:
        raise RefusedError(f"“{other}” is already a value. Merge the two instead.")
    if other:
        Term.objects.filter(pk=other.pk).update(key="")  # Makes way, as the two exchange their spellings.
    term.value, term.key, term.described = new.value, new.key, False
    term.save()
    if other:
        Term.objects.filter(pk=other.pk).update(**old, described=False)
    elif new.key != old["key"]:
        Term.objects.create(property=term.property, merged_into=term, root=term, **old)
    terms.describe_later()


def likely_duplicates(prop: Property, count: int = 30) -> list[tuple[Term, Term]]:
    """Pairs of near spellings: the less used one, then the one to keep. A starter value is unsaved, and is kept."""
    accepted = Annotation.objects.filter(accepted=True, term__property=prop)
    rows = accepted.values_list("term__key", "term__value", "term").annotate(uses=Count("pk")).order_by("-uses", "term")
    stored = {key: (value, pk) for key, value, pk, _ in rows}
    starters = {term_key(prop, value): (value, 0) for value in starter_values(prop)}
    # Near spellings begin alike, so only those are compared.
    alike = defaultdict(list)
    for key, term in (starters | stored).items():
        alike[name_key(term[0]) if prop == Property.NAME else " ".join(w[:2] for w in key.split())[:5]].append(term)
    candidates = (pair for group in alike.values() for pair in combinations(group, 2))
    pairs = list(islice(((b, a) for a, b in candidates if b[1] and near(prop, a[0], b[0])), count))
    saved = Term.objects.in_bulk([pk for pair in pairs for _, pk in pair])
    return [(saved[lesser], saved.get(kept) or terms.draft(prop, value)) for (_, lesser), (value, kept) in pairs]


def _repoint(term: Term, target: Term | None) -> None:
    """Point the term, and with it all that was merged into it, somewhere else."""
    below, newest = [], [term.pk]
    while newest := list(Term.objects.filter(merged_into__in=newest).values_list("pk", flat=True)):
        below += newest
    Term.objects.filter(pk=term.pk).update(merged_into=target, root=target, modified=timezone.now())
    Term.objects.filter(pk__in=below).update(root=target or term)
    decided = Decision.objects.filter(term__in=[term.pk, *below]).values("paper")
    for paper in Paper.objects.filter(pk__in=decided).order_by("pk").select_for_update(no_key=True):
        annotations.derive(paper)

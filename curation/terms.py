"""One term for each value, however it is spelt."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import BigIntegerField, Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce, Length

from curation import jobs
from curation.models import Annotation, Job, Term
from curation.refusals import RefusedError
from pipeline.cells import is_placeholder
from pipeline.mentions.facts import starter_values
from pipeline.ontology.concepts import label_key
from pipeline.properties import Property
from pipeline.spelling import term_key

MAX_BYTES = 2000


def find_all(values: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Term]:
    """The standing term of each (property, text) that has one."""
    keys = {(prop, text): (prop, term_key(Property(prop), text)) for prop, text in values}
    stored = Term.objects.filter(key__in=[key for _, key in keys.values()], property__in=list(Property))
    known = {(term.property, term.key): term.canonical() for term in stored.select_related("root")}
    return {value: known[key] for value, key in keys.items() if key in known}


def find(prop: str, text: str) -> Term | None:
    return find_all([(prop, text)]).get((prop, text))


def draft(prop: str, text: str) -> Term:
    """An unsaved term, if this text can be one."""
    value = " ".join(text.replace("\0", "").split())
    key = term_key(Property(prop), value)
    if not key:
        raise RefusedError("Type a value first.")
    if prop != Property.NAME and is_placeholder(value):
        raise RefusedError(f"“{value}” is not a value. Mark the property as not stated instead.")
    if max(len(value.encode()), len(key.encode())) > MAX_BYTES:
        raise RefusedError(f"That is too long for a value: the limit is {MAX_BYTES:,} bytes.")
    return Term(property=prop, value=value, key=key)


def obtain(prop: str, text: str) -> Term:
    """The standing term for this text, made if it is new."""
    wanted = draft(prop, text)
    term, new = Term.objects.get_or_create(property=prop, key=wanted.key, defaults={"value": wanted.value})
    if new:
        describe_later()
    return term.canonical()


def spellings(roots: QuerySet[Term]) -> QuerySet[Term]:
    """These standing terms and all that are merged into them."""
    return Term.objects.filter(pk__in=roots.values("pk").union(Term.objects.filter(root__in=roots).values("pk")))


def under(prop: Property, text: str) -> QuerySet[Term]:
    """The standing terms that a filter means: "Piper" and "Piperaceae" both find Piper aduncum."""
    key = term_key(prop, text)
    spelt = Q(key__contains=key) if prop == Property.NAME else Q(key=key) | Q(key__startswith=f"{key} ")
    found = Term.objects.filter(spelt | Q(lineage__contains=[label_key(text)]), property=prop)
    return Term.objects.filter(pk__in=found.values(standing=Coalesce("root", "pk", output_field=BigIntegerField())))


def describe_later() -> None:
    transaction.on_commit(lambda: jobs.enqueue(Job.Kind.DESCRIBE), robust=True)


def completions(prop: Property, typed: str, count: int = 10) -> list[str]:
    """Values that are in use, the most used first, then the starter vocabulary. A synonym finds its term."""
    key = term_key(prop, typed)
    spelt = Term.objects.filter(property=prop, key__contains=key)
    in_use = Annotation.objects.filter(term=OuterRef("pk"), accepted=True)
    shortest = Term.objects.filter(Exists(in_use), Q(pk__in=spelt) | Q(pk__in=spelt.values("root"))).order_by(
        Length("key")
    )
    used = Term.objects.filter(pk__in=shortest[:200]).annotate(uses=Count("annotations")).order_by("-uses", "value")
    found = {term.key: term.value for term in used[:count]}
    for value in starter_values(prop):
        if key in term_key(prop, value):
            found.setdefault(term_key(prop, value), value)
    return list(found.values())[:count]

"""The built-in trees and the loaded vocabularies, as one ontology."""

from collections.abc import Iterable
from functools import lru_cache

from django.db import transaction
from django.db.models import F, Func

from curation import jobs, locks, terms
from curation.models import Concept, Job, Record, Term, Vocabulary
from pipeline.ontology import concepts
from pipeline.ontology.builtin import builtin
from pipeline.ontology.concepts import Ontology, label_key


def ontology() -> Ontology:
    return _ontology(tuple(Vocabulary.objects.order_by("pk").values_list("pk", flat=True)))


@transaction.atomic
def store(name: str, found: Iterable[concepts.Concept]) -> int:
    """A vocabulary of the same name is replaced. Returns the number of concepts."""
    remove(name)
    vocabulary = Vocabulary.objects.create(name=name)
    stored = (
        Concept(
            vocabulary=vocabulary,
            identifier=c.id,
            label=c.label,
            synonyms=c.synonyms,
            parents=c.parents,
            attributes=c.attributes,
        )
        for c in Ontology(found).concepts.values()
    )
    return len(Concept.objects.bulk_create(stored, 2000))


@transaction.atomic
def remove(name: str) -> None:
    locks.hold(locks.Lock.VOCABULARY)
    Vocabulary.objects.filter(name=name).delete()
    Term.objects.update(described=False, proposal=None)
    jobs.enqueue(Job.Kind.RELATE)
    terms.describe_later()


def classes_in_use() -> list[str]:
    return sorted(Record.objects.values_list(Func(F("classes"), function="unnest"), flat=True).distinct())


def classes_under(text: str) -> list[str]:
    """The records' classes that are this one or a kind of it."""
    tree = ontology()
    keys = {label_key(name) for name in [text, *tree.names(tree.descendants(tree.named(text)))]}
    return [name for name in classes_in_use() if label_key(name) in keys]


@lru_cache(maxsize=1)
def _ontology(vocabularies: tuple[int, ...]) -> Ontology:
    rows = Concept.objects.filter(vocabulary__in=vocabularies).order_by("pk")
    loaded = (
        concepts.Concept(identifier, label, tuple(synonyms), tuple(parents), tuple(map(tuple, attributes)))
        for identifier, label, synonyms, parents, attributes in rows.values_list(
            "identifier", "label", "synonyms", "parents", "attributes"
        ).iterator()
    )
    return Ontology([*builtin().concepts.values(), *loaded])

"""The workers' side of definitions."""

from dataclasses import asdict
from functools import lru_cache

from curation import concepts, definitions
from curation.models import Job, Term
from pipeline.ontology.concepts import Ontology
from pipeline.ontology.defining import Definer


def propose_definitions(job: Job) -> None:
    tree = concepts.ontology()
    for term in definitions.unplaced():
        proposal = {} if tree.named(term.value) else asdict(_definer(tree).define(term.value))
        Term.objects.filter(pk=term.pk).update(proposal=proposal)


@lru_cache(maxsize=1)
def _definer(tree: Ontology) -> Definer:
    return Definer(tree)

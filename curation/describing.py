"""Look up what is known of new terms: their outside ids, position, and place in the trees."""

from dataclasses import asdict

from django.utils import timezone

from curation import concepts, definitions, jobs
from curation.models import Job, Term
from pipeline.mentions.facts import facts
from pipeline.ontology.concepts import label_key
from pipeline.ontology.lineage import lineage
from pipeline.properties import Property


def describe_new_terms(job: Job | None = None) -> None:
    new, tree = Term.objects.filter(described=False), concepts.ontology()
    plain = []
    for term in new:
        prop, definition = Property(term.property), term.definition or {"parents": [], "attributes": []}
        confirmed = definition["parents"] + definition["attributes"]
        names = lineage(prop, term.value, tree) + [concept["label"] for concept in confirmed]
        names += tree.names(tree.ancestors(concept["id"] for concept in confirmed))
        found = {field: value for field, value in asdict(facts(prop, term.value)).items() if field != "family" or value}
        if not (names or term.lineage or prop in (Property.SPECIES, Property.SITE)):
            plain.append(term.pk)
            continue
        described = {"family": "", "lineage": list(dict.fromkeys(map(label_key, names))), "modified": timezone.now()}
        new.filter(pk=term.pk, modified=term.modified).update(described=True, **described | found)
    new.filter(pk__in=plain).update(described=True)
    if definitions.unplaced().exists():
        jobs.enqueue(Job.Kind.DEFINE)

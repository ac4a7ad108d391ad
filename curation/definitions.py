"""Where an activity that the trees lack belongs, and what it means."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from curation import concepts, terms
from curation.models import Term
from curation.refusals import RefusedError
from pipeline.ontology.builtin import builtin, own_id
from pipeline.ontology.concepts import label_key
from pipeline.properties import Property


def unplaced() -> QuerySet[Term]:
    """Those that a worker has not yet proposed anything for."""
    return Term.objects.filter(property=Property.BIOACTIVITY, root=None, proposal__isnull=True, definition__isnull=True)


def needs_placing(term: Term) -> bool:
    """An empty proposal says that a loaded vocabulary has the term."""
    return term.property == Property.BIOACTIVITY and not (
        term.definition or term.proposal == {} or builtin().named(term.value)
    )


@transaction.atomic
def confirm(term: Term, parent: str, attributes: Iterable[tuple[str, str]]) -> None:
    """Concepts are given by label. The parent must exist; a target that does not is kept as written."""
    tree, proposed = concepts.ontology(), term.proposal or {}
    offered = {
        label_key(c["label"]): c["id"] for c in [*proposed.get("attributes", ()), *proposed.get("parents", ())][::-1]
    }

    def concept(label: str) -> str | None:
        return offered.get(label_key(label)) or next(iter(tree.named(label)), None)

    if not (above := concept(parent)):
        raise RefusedError(f"No tree has “{parent}”. Choose a broader term, such as “biological activity”.")
    term.definition = {
        "parents": [{"id": above, "label": tree.label(above)}],
        "attributes": [
            {"relation": relation.strip(), "id": concept(label) or own_id(label), "label": label.strip()}
            for relation, label in attributes
            if relation.strip() and label.strip()
        ],
    }
    term.described = False
    term.save(update_fields=["definition", "described", "modified"])
    terms.describe_later()

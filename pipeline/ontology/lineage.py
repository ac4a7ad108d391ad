"""All that a value is a kind or a part of."""

import re
from typing import Any

from pipeline.mentions import taxonomy
from pipeline.mentions.facts import facts
from pipeline.ontology.builtin import ENZYME_INHIBITION
from pipeline.ontology.concepts import Ontology
from pipeline.properties import Property
from pipeline.spelling import without_family


def lineage(prop: Property, value: str, ontology: Ontology) -> list[str]:
    """Names, nearest first: from the taxonomy, the gazetteer, and any concept that has the value's name."""
    own = without_family(value) if prop == Property.SPECIES else value
    names = _taxa(value) if prop == Property.SPECIES else _places(value) if prop == Property.SITE else []
    starts = ontology.named(own) + ([ENZYME_INHIBITION] if re.match(r"inhibition of .*ase\b", own, re.I) else [])
    return list(dict.fromkeys(names + ontology.names(ontology.ancestors(starts))))


def ancestry(species: str) -> list[Any]:
    """NCBI's taxa from the species' family, or else its genus, upwards."""
    import taxoniq

    family = facts(Property.SPECIES, species).family
    known = (family and taxonomy.taxon(family)) or taxonomy.taxon(species.split()[0].capitalize())
    return list(taxoniq.Taxon(known.id).lineage) if known else []


def _taxa(species: str) -> list[str]:
    """The family that was written with it counts too, where NCBI has moved the genus to another."""
    above = [taxon.scientific_name for taxon in ancestry(species)]
    return [species.split()[0].capitalize(), *re.findall(r"\((\w+)\)", species), *above]


def _places(site: str) -> list[str]:
    import pycountry

    area = site.rpartition("/")[2].strip()
    state = pycountry.subdivisions.get(code=f"BR-{area}") if len(area) == 2 else None  # type: ignore[no-untyped-call]
    return [area, state.name, "Brazil"] if state else [area]

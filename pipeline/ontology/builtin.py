"""The trees of activities, enzymes and compound classes that need no loading."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from pipeline.ontology.concepts import Concept, Ontology
from pipeline.spelling import fold

TARGET = "target"


def own_id(label: str) -> str:
    return "NATUKE:" + re.sub(r"\W+", "-", fold(label)).strip("-")


ENZYME, ENZYME_INHIBITION, COMPOUND = map(own_id, ("enzyme", "enzyme inhibition", "compound"))


@cache
def builtin() -> Ontology:
    trees = tomllib.loads(files(__package__).joinpath("builtin.toml").read_text(encoding="utf-8"))
    concepts = {name: Ontology(_concepts(tree)).concepts.values() for name, tree in trees.items()}
    inhibitions = [_inhibition(enzyme) for enzyme in concepts["enzymes"] if enzyme.parents]
    return Ontology([*(concept for tree in concepts.values() for concept in tree), *inhibitions])


def _concepts(tree: dict[str, str]) -> Iterator[Concept]:
    for parent, kinds in tree.items():
        yield Concept(own_id(parent), parent)
        for label, *synonyms in (kind.split(" = ") for kind in kinds.split(", ")):
            yield Concept(own_id(label), label, tuple(synonyms), (own_id(parent),))


def _inhibition(enzyme: Concept) -> Concept:
    label, above = f"Inhibition of {enzyme.label}", enzyme.parents[0].removeprefix("NATUKE:")
    parent = ENZYME_INHIBITION if above == "enzyme" else own_id(f"inhibition of {above}")
    return Concept(own_id(label), label, (f"{enzyme.label} inhibition",), (parent,), ((TARGET, enzyme.id),))

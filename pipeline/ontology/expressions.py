"""A proposed definition of a term, from the concepts that an ontology has."""

from dataclasses import dataclass

from pipeline.ontology.concepts import Ontology


@dataclass(frozen=True)
class Parent:
    id: str
    label: str
    score: float


@dataclass(frozen=True)
class Attribute:
    relation: str
    id: str
    label: str
    score: float


@dataclass(frozen=True)
class Expression:
    """The parents are alternatives, best first. The attributes belong together."""

    term: str
    parents: tuple[Parent, ...] = ()
    attributes: tuple[Attribute, ...] = ()

    def grammar(self, ontology: Ontology) -> str:
        """In SNOMED CT's compositional grammar."""

        def reference(identifier: str, label: str) -> str:
            return f"{identifier.removeprefix('SCTID:')} |{label.replace('|', ' ')}|"

        refinements = [
            f"{reference(a.relation, ontology.label(a.relation))} = {reference(a.id, a.label)}" for a in self.attributes
        ]
        focus = [reference(parent.id, parent.label) for parent in self.parents[:1]]
        return " : ".join(focus + [", ".join(refinements)] * bool(refinements))

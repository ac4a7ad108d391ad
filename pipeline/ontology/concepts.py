"""Concepts with their parents and attributes, whatever file they came from."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import quote

from pipeline.spelling import fold

_NAMESPACES = {"SCTID": "http://snomed.info/id/", "NATUKE": "urn:natuke:concept:", "MESH": "urn:natuke:mesh:"}


@dataclass(frozen=True)
class Concept:
    """An attribute is a relation and the id of its target."""

    id: str
    label: str = ""
    synonyms: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()

    def joined(self, other: "Concept") -> "Concept":
        """What two files say of one concept. The first label stays, and a different one becomes a synonym."""
        label = self.label or other.label
        return replace(
            self,
            label=label,
            synonyms=tuple(
                name
                for name in dict.fromkeys([*self.synonyms, other.label, *other.synonyms])
                if name not in ("", label)
            ),
            parents=tuple(dict.fromkeys(self.parents + other.parents)),
            attributes=tuple(dict.fromkeys(self.attributes + other.attributes)),
        )


def label_key(text: str) -> str:
    """Equal for labels that differ in case, spacing, hyphens or a plural s."""
    return re.sub(r"[\W_]+", "", fold(text)).removesuffix("s")


def concept_iri(identifier: str) -> str:
    prefix, _, local = identifier.partition(":")
    if prefix in ("http", "https"):
        return quote(identifier, ":/#%?=&")
    if not local:
        return f"urn:natuke:{quote(identifier, '')}"
    return _NAMESPACES.get(prefix, f"http://purl.obolibrary.org/obo/{quote(prefix, '')}_") + quote(local, "")


class Ontology:
    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts: dict[str, Concept] = {}
        for concept in concepts:
            known = self.concepts.get(concept.id)
            self.concepts[concept.id] = known.joined(concept) if known else concept

    def label(self, identifier: str) -> str:
        return (identifier in self.concepts and self.concepts[identifier].label) or identifier

    def named(self, text: str) -> list[str]:
        """The ids of the concepts with this label or synonym, labels first."""
        return self._by_name.get(label_key(text), [])

    def named_in(self, text: str) -> Iterator[str]:
        """The concepts whose names of up to three words, and at least five letters, stand in this text."""
        found = re.findall(r"[^\W_]+", fold(text))
        for start in range(len(found)):
            for length in (3, 2, 1):
                key = "".join(found[start : start + length]).removesuffix("s")
                if len(key) >= 5 and key in self._by_name:
                    yield self._by_name[key][0]
                    break

    def parents(self, identifier: str) -> tuple[str, ...]:
        return self.concepts[identifier].parents if identifier in self.concepts else ()

    def children(self, identifier: str) -> list[str]:
        return self._children.get(identifier, [])

    def ancestors(self, identifiers: Iterable[str]) -> list[str]:
        """These, then all above them, nearest first."""
        return _reach(identifiers, self.parents)

    def descendants(self, identifiers: Iterable[str]) -> list[str]:
        return _reach(identifiers, self.children)

    def names(self, identifiers: Iterable[str]) -> list[str]:
        known = (self.concepts[identifier] for identifier in identifiers if identifier in self.concepts)
        return [name for concept in known for name in (concept.label, *concept.synonyms) if name]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for concept in self.concepts.values():
            found[label_key(concept.label)].append(concept.id)
        for concept in self.concepts.values():
            for key in {label_key(name) for name in concept.synonyms} - {label_key(concept.label)}:
                found[key].append(concept.id)
        found.pop("", None)
        return found

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for concept in self.concepts.values():
            for parent in concept.parents:
                found[parent].append(concept.id)
        return found


def _reach(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> list[str]:
    order = list(dict.fromkeys(starts))
    seen = set(order)
    for identifier in order:
        order += (new := [other for other in dict.fromkeys(step(identifier)) if other not in seen])
        seen.update(new)
    return order

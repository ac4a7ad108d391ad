"""Propose a parent and attributes for a new term, the way that the ontology defines the terms that it has."""

import random
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Generic, TypeVar

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from pipeline.ontology.attributes import AttributeCandidates
from pipeline.ontology.builtin import ENZYME, ENZYME_INHIBITION, TARGET, own_id
from pipeline.ontology.concepts import Ontology
from pipeline.ontology.expressions import Attribute, Expression, Parent
from pipeline.ontology.parents import ParentCandidates
from pipeline.ontology.wording import words

T = TypeVar("T")
EXAMPLES = 800
LEAST_SCORE = 0.25
PARENTS = 10
_INHIBITION = re.compile(r"inhibit(?:ion|or) of (?:the )?(.+)|(.+?)[ -]inhibit(?:ion|ory?)(?: activity)?", re.I)


class _Chooser(Generic[T]):
    """Learns from the ontology's own terms, each treated as if it were new, which candidates are right."""

    def __init__(self, examples: Iterable[tuple[Mapping[T, list[float]], Collection[T]]]) -> None:
        rows: list[list[float]] = []
        right = []
        for candidates, answers in examples:
            rows += candidates.values()
            right += [candidate in answers for candidate in candidates]
        self.forest = ExtraTreesClassifier(80, min_samples_leaf=2, max_features=0.4, random_state=0).fit(
            np.array(rows), right
        )

    def rank(self, candidates: Mapping[T, list[float]]) -> list[tuple[T, float]]:
        chances = (
            self.forest.predict_proba(np.array(list(candidates.values())))[:, -1].round(3).tolist()
            if candidates
            else []
        )
        return sorted(zip(candidates, chances, strict=True), key=lambda pair: -pair[1])


class Definer:
    """The ontology must define some terms by attributes; the built-in one does."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.attributes = ontology, AttributeCandidates(ontology)
        self.parents = ParentCandidates(self.attributes)
        defined = [concept for concept in self.attributes.defined.values() if words(concept.label)]
        examples = random.Random(0).sample(defined, min(EXAMPLES, len(defined)))
        others = [c for c in ontology.concepts.values() if c.parents and words(c.label) and not c.attributes]
        self._attributes = _Chooser((self.attributes.of(words(c.label), c.id), c.attributes) for c in examples)
        examples += random.Random(0).sample(others, min(EXAMPLES // 5, len(others)))
        self._parents = _Chooser((self.parents.of(words(c.label), c.attributes, c.id), c.parents) for c in examples)

    def define(self, term: str) -> Expression:
        label, name = words(term), self.ontology.label
        if not label:
            return Expression(term)
        known = [self.ontology.concepts[found] for found in self.ontology.named(term)[:1]]
        if known and words(known[0].label) == label and known[0].parents and known[0].attributes:
            parents = tuple(Parent(parent, name(parent), 1) for parent in known[0].parents)
            return Expression(
                term, parents, tuple(Attribute(r, target, name(target), 1) for r, target in known[0].attributes)
            )
        chosen: dict[str, Attribute] = {}
        for (relation, target), score in self._attributes.rank(self.attributes.of(label)):
            if score >= LEAST_SCORE and target not in (attribute.id for attribute in chosen.values()):
                chosen.setdefault(relation, Attribute(relation, target, name(target), score))
        ranked = self._parents.rank(self.parents.of(label, [(a.relation, a.id) for a in chosen.values()]))
        parents = tuple(Parent(parent, name(parent), score) for parent, score in ranked[:PARENTS])
        return self._with_open_target(Expression(term, parents, tuple(chosen.values())))

    def _with_open_target(self, found: Expression) -> Expression:
        """No list has every enzyme, so the one that a label names is the target even if the ontology lacks it."""
        inhibits = _INHIBITION.fullmatch(found.term.strip())
        if not inhibits or any(attribute.relation != TARGET for attribute in found.attributes):
            return found
        enzyme = inhibits[1] or inhibits[2]
        target = next(iter(self.ontology.named(enzyme)), own_id(enzyme))
        general = Parent(ENZYME_INHIBITION, self.ontology.label(ENZYME_INHIBITION), 1)
        # The enzyme is a kind of protease, but its inhibition is not.
        others = (p for p in found.parents if p.id != general.id and ENZYME not in self.ontology.ancestors([p.id]))
        parents = (general, *others)
        return Expression(found.term, parents[:PARENTS], (Attribute(TARGET, target, enzyme, 1),))

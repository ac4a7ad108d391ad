"""The parents that a term might have, each described by numbers that a classifier can weigh."""

from collections import defaultdict
from collections.abc import Collection

from pipeline.ontology.attributes import AttributeCandidates, Pair
from pipeline.ontology.wording import NameIndex, Words, words

NEIGHBOURS = 25


class ParentCandidates:
    """Terms with a similar label or a similar definition, and the parents of those."""

    def __init__(self, attributes: AttributeCandidates) -> None:
        self.ontology, self.defined, self.above = attributes.ontology, attributes.defined, attributes.above
        self.labels = NameIndex(self.ontology.concepts.values(), False)
        self.with_target: dict[str, list[str]] = defaultdict(list)
        for concept in self.defined.values():
            for _, target in concept.attributes:
                self.with_target[target].append(concept.id)

    def of(self, label: Words, attributes: Collection[Pair], without: str = "") -> dict[str, list[float]]:
        ontology, targets = self.ontology, {target for _, target in attributes}
        near = {found: cosine for found, _, _, cosine in self.labels.nearest(label, NEIGHBOURS, without)}
        same_head = {f: c for f, name, _, c in self.labels.nearest(label[-1:], 300, without) if name[-1:] == label[-1:]}
        wider = {above for target in targets for above in ontology.ancestors([target])[:6]}
        cousins = {
            child
            for target in targets
            for parent in ontology.parents(target)
            for child in ontology.children(parent)[:30]
        }
        alike = {other for target in wider | cousins for other in self.with_target.get(target, ())[:100]} - {without}
        kinship = {other: self._kinship(targets, other) for other in sorted(alike)}
        shared = {other: len(targets & self._targets(other)) for other in kinship}

        ballots = [
            {o: c**3 for o, c in near.items()},
            dict.fromkeys(same_head, 1.0),
            {o: k**4 for o, k in kinship.items()},
        ]
        ballots.append(
            {
                other: 1 / len(self.with_target[t])
                for t in targets
                for other in self.with_target.get(t, ())[:100]
                if other != without
            }
        )
        votes: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(ballots))
        for column, ballot in enumerate(ballots):
            total = sum(ballot.values()) or 1
            for other, weight in ballot.items():
                for parent in ontology.parents(other):
                    votes[parent][column] += weight / total
        candidates = {
            *near,
            *(p for p, row in votes.items() if max(row) > 0.02),
            *(o for o in kinship if self._targets(o) & wider and kinship[o] > 0.3),
        }

        rows = {}
        for candidate in sorted(candidates - {without}):
            name, theirs = words(ontology.label(candidate)), self._targets(candidate)
            both = self.labels.weight(set(name) & set(label))
            children = [child for child in ontology.children(candidate) if child != without]
            rows[candidate] = [
                *votes[candidate],
                both / (self.labels.weight(name) or 1),
                both / self.labels.weight(label),
                name[-1:] == label[-1:],
                name[:1] == label[:1],
                name[-2:-1] == label[-2:-1],
                len(name) - len(label),
                len(children),
                max((near.get(child, 0) for child in children), default=0),
                max((kinship.get(child, 0) for child in children), default=0),
                sum(child in same_head for child in children) / (len(children) + 1),
                kinship.get(candidate, 0),
                shared.get(candidate, 0),
                sum(any(target in self.above(ours) for ours in targets) for target in theirs) / len(theirs)
                if theirs
                else -1,
                sum(candidate.split(":")[0] == other.split(":")[0] for other in near) / (len(near) or 1),
            ]
        return rows

    def _targets(self, identifier: str) -> set[str]:
        return {target for _, target in self.defined[identifier].attributes} if identifier in self.defined else set()

    def _kinship(self, targets: set[str], other: str) -> float:
        """How close each of our targets is, in the tree, to one of the other's."""
        theirs = [self.above(target) for target in self._targets(other)]
        closeness = (max(len(ours & one) / len(ours | one) for one in theirs) for ours in map(self.above, targets))
        return sum(closeness) / max(len(targets), len(theirs))

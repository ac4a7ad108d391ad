"""The attributes that a term might have, each described by numbers that a classifier can weigh."""

from collections import Counter, defaultdict
from functools import cache

from pipeline.ontology.concepts import Ontology
from pipeline.ontology.wording import NameIndex, Words, spans, words

Pair = tuple[str, str]
NEIGHBOURS, MATCHES = 12, 40


class AttributeCandidates:
    """They come from similar defined terms, from what a phrase has meant before, and from names in the label."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.defined = {c.id: c for c in ontology.concepts.values() if c.attributes}
        self.exemplars, self.everything = (
            NameIndex(self.defined.values(), False),
            NameIndex(ontology.concepts.values(), True),
        )
        self.with_phrase: dict[Words, list[str]] = defaultdict(list)
        self.uses = Counter(pair for concept in self.defined.values() for pair in concept.attributes)
        self.kinds: dict[str, Counter[str]] = defaultdict(Counter)
        in_target: Counter[str] = Counter()
        in_both: Counter[str] = Counter()
        self.above = cache(lambda identifier: frozenset([identifier.split(":")[0], *ontology.ancestors([identifier])]))
        for concept in self.defined.values():
            label = words(concept.label)
            for phrase in set(spans(label)):
                self.with_phrase[phrase].append(concept.id)
            for relation, target in concept.attributes:
                self.kinds[relation].update(self.above(target))
                in_target.update(set(words(ontology.label(target))))
                in_both.update(set(words(ontology.label(target))) & set(label))
        self.relations = Counter(relation for relation, _ in self.uses.elements())
        # Words such as "exposure" or "cation" are in a target's name, yet seldom in the label that means it.
        self.said = {word: (in_both[word] + 1) / (count + 1) for word, count in in_target.items() if count > 2}

    def of(self, label: Words, without: str = "") -> dict[Pair, list[float]]:
        """`without` is the term itself, when it serves as a training example."""
        own = set(self.defined[without].attributes) if without else set()
        votes, relation_votes = self._votes(label, without)
        meant = self._meanings(label, without)
        named = self._named(label, without)
        pairs = {*votes, *(pair for pair, (share, *_) in meant.items() if share > 0.25)}
        for target in named:
            pairs |= {(relation, target) for relation in relation_votes if self.kinds[relation][target.split(":")[0]]}

        rows = {}
        for relation, target in sorted(pairs):
            pair = relation, target
            kind = [
                self.kinds[relation][above] - any(r == relation and above in self.above(t) for r, t in own)
                for above in self.above(target)
            ]
            rows[pair] = [
                *named.get(target, [0.0] * 8)[:1],
                votes.get(pair, 0),
                *meant.get(pair, [0.0] * 4)[:1],
                *named.get(target, [0.0] * 8)[1:],
                *meant.get(pair, [0.0] * 4)[1:],
                relation_votes.get(relation, 0),
                self.uses[pair] - (pair in own),
                max(kind) / self.relations[relation],
                sum(count > 0 for count in kind) / len(kind),
                list(self.relations).index(relation),
            ]
        # How each stands against its rivals for the same relation, and how strong the best of them is.
        best: dict[str, list[float]] = defaultdict(lambda: [0.0] * 3)
        for (relation, _), row in rows.items():
            best[relation] = [max(pair) for pair in zip(best[relation], row, strict=False)]
        return {
            pair: [*row, *best[pair[0]], *(a - b for a, b in zip(row, best[pair[0]], strict=False))]
            for pair, row in rows.items()
        }

    def _votes(self, label: Words, without: str) -> tuple[dict[Pair, float], dict[str, float]]:
        """A label's last word says what kind of term it is, so exemplars that share it say most about the relations."""
        near = {found: cosine for found, _, _, cosine in self.exemplars.nearest(label, NEIGHBOURS, without)}
        same_head = [other for other in self.with_phrase.get(label[-1:], ())[:200] if other != without]
        votes: dict[Pair, float] = defaultdict(float)
        relations: dict[str, float] = defaultdict(float)
        for other, cosine in near.items():
            for pair in self.defined[other].attributes:
                votes[pair] += cosine**3 / sum(c**3 for c in near.values())
        for other in (voters := same_head or list(near)):
            for relation in {relation for relation, _ in self.defined[other].attributes}:
                relations[relation] += 1 / len(voters)
        return votes, {relation: 0.0 for relation, _ in votes} | relations

    def _meanings(self, label: Words, without: str) -> dict[Pair, list[float]]:
        """For each attribute: its greatest share among the terms with a phrase of this label, that phrase's length and
        count, and its share for the phrase that is all but the label's last word."""
        found: dict[Pair, list[float]] = defaultdict(lambda: [0.0] * 4)
        for phrase in spans(label):
            others = [other for other in self.with_phrase.get(phrase, ())[:200] if other != without]
            for pair, count in Counter(pair for other in others for pair in self.defined[other].attributes).items():
                found[pair][:3] = max(found[pair][:3], [count / (len(others) + 0.5), len(phrase) / len(label), count])
                found[pair][3] = count / len(others) if phrase == label[:-1] else found[pair][3]
        return found

    def _named(self, label: Words, without: str) -> dict[str, list[float]]:
        found: dict[str, list[float]] = {}
        phrases, weight = set(spans(label)), self.everything.weight
        matches = self.everything.nearest(label, MATCHES, without)
        for part in {label[:-1], label[:-2], label[1:], label[-1:], label[-2:-1]} - {()}:
            matches += self.everything.nearest(part, MATCHES // 3, without)
        for identifier, name, is_label, _ in matches:
            if identifier in self.defined and not any(self.kinds[r][identifier.split(":")[0]] for r in self.relations):
                continue
            shared = set(name) & set(label)
            lacking = sum(weight([word]) * self.said.get(word, 1) for word in set(name) - shared)
            precision, recall = weight(shared) / (weight(shared) + lacking), weight(shared) / weight(label)
            row = [
                precision**2 * recall,
                precision,
                recall,
                name in phrases,
                is_label,
                label[0] in shared,
                label[-1] in shared,
                len(label) - len(shared),
            ]
            found[identifier] = max(found.get(identifier, []), [float(value) for value in row])
        return found

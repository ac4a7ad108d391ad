"""The words of concepts' names, and finding concepts by them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from pipeline.ontology.concepts import Concept
from pipeline.spelling import fold

Words = tuple[str, ...]
# A word in more names than this finds nothing by itself.
COMMONEST = 3000


@lru_cache(maxsize=500_000)
def words(text: str) -> Words:
    return tuple(re.sub(r"(?<=\w{3})(?<![siu])s$", "", word) for word in re.findall(r"[^\W_]+", fold(text)))


def spans(label: Words) -> Iterator[Words]:
    return (label[start:end] for start in range(len(label)) for end in range(start + 1, len(label) + 1))


class NameIndex:
    def __init__(self, concepts: Iterable[Concept], synonyms: bool) -> None:
        self.names: list[tuple[str, Words, bool]] = [
            (concept.id, words(name), name == concept.label)
            for concept in concepts
            for name in (concept.label, *(concept.synonyms if synonyms else ()))
            if words(name)
        ]
        self._having: dict[str, list[int]] = defaultdict(list)
        for row, (_, name, _) in enumerate(self.names):
            for word in set(name):
                self._having[word].append(row)
        self._lengths = [math.sqrt(self.weight(name, power=2)) for _, name, _ in self.names]

    def weight(self, some: Collection[str], power: int = 1) -> float:
        """Rare words weigh more."""
        return float(
            sum(math.log(2 + len(self.names) / (1 + len(self._having.get(word, ())))) ** power for word in set(some))
        )

    def nearest(self, label: Words, count: int, without: str = "") -> list[tuple[str, Words, bool, float]]:
        """Each name's concept, words, whether it is the label, and its cosine with this label; best first."""
        shared: dict[int, float] = defaultdict(float)
        for word in sorted(set(label)):
            weight = self.weight([word], power=2)
            for row in self._having.get(word, ())[:COMMONEST]:
                shared[row] += weight
        length = math.sqrt(self.weight(label, power=2))
        cosines = Counter(
            {row: dot / length / self._lengths[row] for row, dot in shared.items() if self.names[row][0] != without}
        )
        return [(*self.names[row], cosine) for row, cosine in cosines.most_common(count)]

"""A link is likely if similar structures, or related species, have it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from pipeline import structures
from pipeline.graph.neighbours import Node
from pipeline.leads.knowledge import ACTIVITY, COMPOUND, SPECIES, Knowledge, Link, taxa
from pipeline.properties import Property
from pipeline.vectors import FINGERPRINT_BITS, Vectors, unit

# How much a compound counts as a witness for another: their Tanimoto similarity to this power.
SHARPNESS = 3
# How much a species counts as a witness for itself, its genus, family, order and kingdom.
KINSHIP = (1.0, 0.6, 0.3, 0.1, 0.002)
# How many witnesses an activity's general popularity is worth, for a compound and for a species.
POPULARITY = {COMPOUND: 0.3, SPECIES: 15}
# Labs keep to their assays, so popularity fades by half in this many years.
HALF_LIFE = 5
WITNESSES = 200
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Path:
    """One stated link that speaks for a lead, in words, with the papers that state it."""

    text: str
    papers: tuple[str, ...]


def fingerprints(smiles: Sequence[str]) -> Vectors:
    packed = np.frombuffer(b"".join(map(_packed, smiles)), np.uint8)
    return np.unpackbits(packed).astype(np.float32).reshape(-1, FINGERPRINT_BITS)


@lru_cache(maxsize=200_000)
def _packed(smiles: str) -> bytes:
    """Kept, because a predictor is made again after every change to the records."""
    return int(structures.morgan(structures.molecule(smiles)) if smiles else "0", 2).to_bytes(FINGERPRINT_BITS // 8)


def tanimoto(ours: Vectors, theirs: Vectors) -> Vectors:
    both = ours @ theirs.T
    similarity: Vectors = both / np.maximum(ours.sum(axis=1)[:, None] + theirs.sum(axis=1) - both, 1)
    return similarity


class Predictor:
    """Scores run from 0 to 1. For an activity it is the weighted share of tested witnesses that have it."""

    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.compounds, self.species, self.activities = (known.nodes(kind) for kind in (COMPOUND, SPECIES, ACTIVITY))
        self.prints = fingerprints([known.smiles.get(node, "") for node in self.compounds])
        self.taxa = np.array([taxa(known.labels[node]) for node in self.species], str).reshape(-1, len(KINSHIP))
        self.holds = self._links(self.species, self.compounds)
        self.active, self.shows = (
            self._links(nodes, self.activities).toarray() for nodes in (self.compounds, self.species)
        )
        self.tested: Rows = np.flatnonzero(self.active.any(axis=1))
        self.directions, self.drawn = unit(self.prints), self.prints.any(axis=1)
        self.usual = self.directions.sum(axis=0) / max(1, len(self.compounds))

        papers: dict[Node, set[str]] = defaultdict(set)
        for link in (link for link in known.papers if link.target.kind == ACTIVITY):
            for node in link:
                papers[node] |= known.papers[link]
        newest = max(known.years.values(), default=0)
        recent = [
            sum(0.5 ** ((newest - known.years.get(p, newest)) / HALF_LIFE) for p in papers[a]) for a in self.activities
        ]
        self.common = np.array(recent, np.float32) / max(sum(recent), 1e-9)
        # Twenty analogues from one paper are not twenty witnesses.
        series = [min(papers[self.compounds[row]]) for row in self.tested]
        sizes = Counter(series)
        self.independence = np.array([sizes[paper] ** -0.5 for paper in series], np.float32)

    def compound_activities(self, prints: Vectors) -> Vectors:
        """A row for each structure, a column for each known activity."""
        tested, has = self.prints[self.tested], self.active[self.tested]
        batches = np.array_split(prints, 1 + len(prints) // 500)
        witnesses = (tanimoto(some, tested) ** SHARPNESS * self.independence for some in batches)
        return np.concatenate([self._share(some, has, COMPOUND) for some in witnesses])

    def species_activities(self, species: str) -> Vectors:
        found: Vectors = self._share((self.kinship(species) * self.shows.any(axis=1))[None], self.shows, SPECIES)[0]
        return found

    def species_compounds(self, species: str, prints: Vectors | None = None) -> Vectors:
        """How much more each structure (by default, each known one) resembles its relatives' compounds than compounds
        at large. It is a score on the scale of a probability, and not a calibrated one."""
        rows, weights = self._held_by(self.kinship(species))
        if not len(rows):
            return np.zeros(len(self.prints if prints is None else prints), np.float32)
        shares = np.zeros(len(self.compounds), np.float32)
        shares[rows] = weights / weights.sum()
        # With cosines, the mean similarity to many compounds is one product with their mean.
        peculiar = shares @ self.directions - self.usual
        known = self.directions @ peculiar
        asked, drawn = (known, self.drawn) if prints is None else (unit(prints) @ peculiar, prints.any(axis=1))
        standing = (asked - known.mean()) / (known.std() + 1e-6)
        scores: Vectors = expit(standing * np.sqrt(weights.max()) / 2 - 3) * drawn
        return scores

    def _share(self, witnesses: Vectors, has: Vectors, kind: Property) -> Vectors:
        share: Vectors = (witnesses @ has + POPULARITY[kind] * self.common) / (
            witnesses.sum(axis=1)[:, None] + POPULARITY[kind]
        )
        return share

    def kinship(self, species: str) -> Vectors:
        ours = np.array(taxa(species))
        same = (self.taxa == ours) & (ours != "")
        return (same * np.array(KINSHIP, np.float32)).max(axis=1, initial=0)  # type: ignore[no-any-return]

    def why_active(self, print_: Vectors, activity: Node, count: int = 3) -> list[Path]:
        rows = np.flatnonzero(self.active[:, self.activities.index(activity)])
        similar, label = tanimoto(print_[None], self.prints[rows])[0], self.known.called
        best = ((self.compounds[rows[row]], similar[row]) for row in np.argsort(-similar)[:count])
        return [
            self._path(f"{similarity:.0%} similar to {label(node)}: {activity.key}", node, activity)
            for node, similarity in best
        ]

    def why_species(self, species: str, target: Node, count: int = 3) -> list[Path]:
        """Its nearest relatives that have the target, then their compounds most like it or like active ones."""
        kin, label = self.kinship(species), self.known.called
        kin[kin < KINSHIP[3]] = 0  # A whole kingdom is no reason to give.
        relatives = [self.species[row] for row in np.argsort(-kin, kind="stable") if kin[row]]
        paths = [
            self._path(
                f"Its relative {label(node)}: {label(target)}",
                node,
                target,
            )
            for node in relatives
            if Link(node, target) in self.known.papers
        ]
        rows, weights = self._held_by(kin)
        closest = np.argsort(-weights, kind="stable")[:WITNESSES]
        rows, weights = rows[closest], weights[closest]
        if target.kind == COMPOUND:
            models = np.array([self.compounds.index(target)])
        else:
            models = np.flatnonzero(self.active[:, self.activities.index(target)])
        similar = tanimoto(self.prints[rows], self.prints[models])
        for row in np.argsort(-similar.max(axis=1, initial=0) * weights)[
            : max(0, count - len(paths)) if len(models) else 0
        ]:
            held, model = self.compounds[rows[row]], self.compounds[models[similar[row].argmax()]]
            holder = next(node for node in relatives if Link(node, held) in self.known.papers)
            if held != target:
                text = f"{label(holder)} has {label(held)}, {similar[row].max():.0%} similar to {label(model)}"
                paths.append(self._path(text + (f": {target.key}" if target.kind == ACTIVITY else ""), holder, held))
        return paths[:count] or [Path("No close relative has it; this rests on the collection as a whole", ())]

    def _path(self, text: str, source: Node, target: Node) -> Path:
        return Path(text, tuple(sorted(self.known.papers[Link(source, target)])))

    def _held_by(self, kin: Vectors) -> tuple[Rows, Vectors]:
        """The compounds of these relatives, each weighted by its closest holder."""
        weights = np.zeros(len(self.compounds), np.float32)
        np.maximum.at(weights, self.holds.col, kin[self.holds.row])
        return np.flatnonzero(weights), weights[weights > 0]

    def _links(self, sources: Sequence[Node], targets: Sequence[Node]) -> sparse.coo_array:
        rows, columns = ({node: number for number, node in enumerate(nodes)} for nodes in (sources, targets))
        pairs = np.array(
            [(rows[s], columns[t]) for s, t in self.known.papers if s in rows and t in columns], int
        ).reshape(-1, 2)
        return sparse.coo_array((np.ones(len(pairs), np.float32), tuple(pairs.T)), shape=(len(sources), len(targets)))

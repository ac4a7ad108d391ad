"""What papers have reported of compounds, species and activities."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import networkx as nx
from rdkit import Chem

from pipeline import structures
from pipeline.graph.neighbours import Node
from pipeline.mentions.facts import facts
from pipeline.ontology.lineage import ancestry
from pipeline.properties import Property
from pipeline.spelling import term_key, without_family

SKELETON = 14  # characters of an InChIKey
COMPOUND, SPECIES, ACTIVITY = Property.NAME, Property.SPECIES, Property.BIOACTIVITY


@dataclass(frozen=True)
class Report:
    """One compound in one species or, with neither structure nor name, an extract of it."""

    paper: str
    year: int | None
    smiles: str
    name: str
    species: str
    activities: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    inactive: tuple[str, ...] = ()
    inchikey: str = ""  # of the SMILES, if the caller has it already


class Link(NamedTuple):
    source: Node
    target: Node


@lru_cache(maxsize=50_000)
def taxa(species: str) -> tuple[str, str, str, str, str]:
    """The species, its genus, family, order and kingdom. What is not known is empty."""
    bare = without_family(species)
    above = {taxon.rank.name: taxon.scientific_name for taxon in ancestry(species)} if bare else {}
    family = (bare and facts(Property.SPECIES, species).family) or ""
    kingdom = above.get("kingdom") or above.get("superkingdom", "")
    return bare, bare.partition(" ")[0].capitalize(), family, above.get("order", ""), kingdom


@lru_cache(maxsize=200_000)
def compound_node(smiles: str, name: str = "") -> Node:
    """Compounds are the same if their InChIKeys are or, without a structure, their names."""
    try:
        return Node(COMPOUND, Chem.MolToInchiKey(structures.molecule(smiles)) or smiles)
    except ValueError:
        return Node(COMPOUND, term_key(COMPOUND, name))


@lru_cache(maxsize=50_000)
def species_node(species: str) -> Node:
    return Node(SPECIES, term_key(SPECIES, species))


class Knowledge:
    def __init__(self, reports: Iterable[Report]) -> None:
        self.papers: dict[Link, set[str]] = defaultdict(set)
        self.years: dict[str, int] = {}
        self.refuted: set[Link] = set()
        self.labels: dict[Node, str] = {}
        self.smiles: dict[Node, str] = {}
        self.classes: dict[Node, set[str]] = defaultdict(set)
        for report in reports:
            self._add(report)

    def _add(self, report: Report) -> None:
        compound = Node(COMPOUND, report.inchikey) if report.inchikey else compound_node(report.smiles, report.name)
        species = species_node(report.species)
        sources = [node for node in (compound, species) if node.key]
        if report.year:
            self.years[report.paper] = report.year
        if compound.key:
            if report.name or compound not in self.labels:
                self.labels[compound] = report.name or report.smiles
            if compound.key != term_key(COMPOUND, report.name):
                self.smiles[compound] = report.smiles
            self.classes[compound].update(report.classes)
        if species.key:
            self.labels.setdefault(species, report.species)
        if len(sources) == 2:
            self.papers[Link(species, compound)].add(report.paper)
        for activity in report.activities:
            self.labels[Node(ACTIVITY, activity)] = activity
            for source in sources:
                self.papers[Link(source, Node(ACTIVITY, activity))].add(report.paper)
        self.refuted |= {
            Link(source, Node(ACTIVITY, activity)) for source in sources[:1] for activity in report.inactive
        }

    def called(self, node: Node) -> str:
        """For a sentence, where the SMILES of a nameless compound would not do."""
        nameless = self.labels[node] == self.smiles.get(node)
        return f"a compound {structures.identify(self.smiles[node]).formula}" if nameless else self.labels[node]

    def is_settled(self, link: Link) -> bool:
        """Stated or refuted. A species' compound that is drawn with other stereochemistry counts as stated."""
        if link.target in self.smiles and link.source in self.network:
            return any(node.key[:SKELETON] == link.target.key[:SKELETON] for node in self.network[link.source])
        return link in self.papers or link in self.refuted

    def nodes(self, kind: str) -> list[Node]:
        return sorted(node for node in self.labels if node.kind == kind)

    def newest(self, kind: str) -> list[Node]:
        """By when they were first reported to the collection, the last first."""
        return [node for node in reversed(self.labels) if node.kind == kind]

    @cached_property
    def network(self) -> nx.Graph:
        network = nx.Graph()
        network.add_nodes_from(self.labels)
        network.add_edges_from(self.papers)
        return network

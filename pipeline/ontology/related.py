"""Papers compared by the graph of what they mention, enriched from the ontologies."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import networkx as nx

from pipeline.graph.neighbours import Node
from pipeline.mentions.facts import facts
from pipeline.ontology.builtin import COMPOUND
from pipeline.ontology.concepts import Ontology, label_key
from pipeline.ontology.lineage import lineage
from pipeline.properties import Property
from pipeline.ranking.suggestions import Suggestions
from pipeline.reading.document import Document, Section
from pipeline.spelling import without_family
from pipeline.vectors import SPARSE_DIMENSIONS

CLASS, CONCEPT = "class", "concept"
# Each kind's share of a paper's vector, and how a reason words it.
KINDS = {
    Property.SPECIES: (0.42, "both study {}"),
    CLASS: (0.24, "both report the class {}"),
    Property.BIOACTIVITY: (0.18, "both test the activity {}"),
    Property.NAME: (0.08, "both report {}"),
    Property.SITE: (0.03, "both collected in {}"),
    CONCEPT: (0.05, "both mention {}"),
}
LEAST_PROBABILITY = 0.03
PER_STEP_UP = 0.5
SECTION_WEIGHTS = {
    Section.FRONT: 4,
    Section.ABSTRACT: 4,
    Section.RESULTS: 1,
    Section.CONCLUSION: 2,
    Section.INTRODUCTION: 0.5,
}

# By kind, then by label.
Profile = dict[str, dict[str, float]]


def mention_graph(
    document: Document, suggestions: Suggestions, ontology: Ontology, decided: Mapping[Node, bool]
) -> nx.Graph:
    """Nodes weigh what they are believed; edges count the paragraphs that two share. Decisions overrule the model."""
    graph, together = nx.Graph(), defaultdict(set)
    for prop in (prop for prop in Property if prop in KINDS):
        for suggestion in suggestions.by_property.get(prop, ()):
            node = Node(prop, suggestion.value)
            if suggestion.evidence and (weight := float(decided.get(node, suggestion.score))) >= LEAST_PROBABILITY:
                graph.add_node(node, weight=weight)
                for evidence in suggestion.evidence:
                    together[evidence.paragraph].add(node)
    graph.add_nodes_from((node for node, accepted in decided.items() if accepted and node.kind in KINDS), weight=1.0)
    counts: dict[Node, float] = defaultdict(float)
    for paragraph, node, weight in _named_concepts(document, ontology):
        counts[node] += weight
        together[paragraph].add(node)
    graph.add_nodes_from((node, {"weight": math.sqrt(count)}) for node, count in counts.items())
    for nodes in together.values():
        for pair in combinations(sorted(nodes), 2):
            graph.add_edge(*pair, weight=graph.edges[pair]["weight"] + 1 if graph.has_edge(*pair) else 1)
    return graph


def profile(graph: nx.Graph, ontology: Ontology, enrich: bool = True) -> Profile:
    """A node counts more the more it occurs with others, and passes some of its weight to what it is a kind of."""
    degrees = dict(graph.degree(weight="weight"))
    busiest, found = max([1, *degrees.values()]), defaultdict(lambda: defaultdict(float))  # type: ignore[var-annotated]
    for node, belief in graph.nodes(data="weight"):
        weight = belief * (1 + math.sqrt(degrees[node] / busiest))
        own = without_family(node.key) if node.kind == Property.SPECIES else node.key
        for label, share in [(own, 1), *(_broader(node, ontology) if enrich else ())]:
            found[str(node.kind)][label] += weight * share
    lengths = {kind: math.hypot(*weights.values()) / math.sqrt(KINDS[kind][0]) for kind, weights in found.items()}
    return {kind: {label: round(weight / lengths[kind], 4) for label, weight in found[kind].items()} for kind in found}


def vector(paper: Profile) -> dict[int, float]:
    """Sparse, with a hashed dimension for each concept, so that it stays comparable as vocabularies grow."""
    dimensions: dict[int, float] = defaultdict(float)
    for kind, weights in paper.items():
        for label, weight in weights.items():
            dimensions[zlib.crc32(f"{kind} {label_key(label)}".encode()) % SPARSE_DIMENSIONS] += weight
    return dict(sorted(dimensions.items(), key=lambda item: -item[1])[:2000])


def reasons(ours: Profile, theirs: Profile, count: int = 3) -> list[str]:
    """For each kind, what the two have most in common."""
    shared = []
    for kind, weights in ours.items():
        other = {label_key(label): weight for label, weight in theirs.get(kind, {}).items()}
        shared.append(
            (*max((weight * other.get(label_key(label), 0), label) for label, weight in weights.items()), kind)
        )
    strongest = sorted(shared, reverse=True)[:count]
    return [KINDS[kind][1].format(label) for weight, label, kind in strongest if weight > strongest[0][0] / 10]


def ndcg(grades: Sequence[int], best: Sequence[int], k: int = 5) -> float:
    """`grades` in the order ranked; `best` is every grade that could have been."""

    def gain(ranked: Sequence[int]) -> float:
        return float(sum((2**grade - 1) / math.log2(rank + 2) for rank, grade in enumerate(ranked[:k])))

    return gain(grades) / gain(sorted(best, reverse=True))


def _broader(node: Node, ontology: Ontology) -> list[tuple[str, float]]:
    if node.kind == Property.SPECIES:
        family = facts(Property.SPECIES, node.key).family
        return [(node.key.split()[0], 1.6), *([(family, 1.2)] if family else [])]
    if node.kind == Property.SITE:
        return [(area, PER_STEP_UP) for area in lineage(Property.SITE, node.key, ontology)[-2:][:1]]
    above = [a for a in ontology.ancestors(ontology.named(node.key)[:1])[1:4] if ontology.parents(a)]
    return [(ontology.label(identifier), PER_STEP_UP**step) for step, identifier in enumerate(above, 1)]


def _named_concepts(document: Document, ontology: Ontology) -> Iterator[tuple[int, Node, float]]:
    """Compound classes anywhere in the prose, and the loaded vocabularies' concepts in the title and abstract."""
    classes = set(ontology.descendants([COMPOUND])) - {COMPOUND}
    for number, paragraph in enumerate(document.paragraphs):
        weight = SECTION_WEIGHTS.get(paragraph.section, 0)
        for identifier in ontology.named_in(paragraph.text) if weight else ():
            if identifier in classes:
                yield number, Node(CLASS, ontology.label(identifier)), weight
            elif paragraph.section in (Section.FRONT, Section.ABSTRACT) and not identifier.startswith("NATUKE:"):
                yield number, Node(CONCEPT, ontology.label(identifier)), weight

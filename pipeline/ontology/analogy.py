"""The published method: FastText on random walks over the ontology, then an analogy for each attribute."""

from collections import Counter

import networkx as nx
import numpy as np

from pipeline.graph.walks import walk
from pipeline.ontology.concepts import Ontology
from pipeline.ontology.expressions import Attribute, Expression, Parent
from pipeline.ontology.wording import words
from pipeline.vectors import Vectors, unit

WALKS, LENGTH, NEAREST = 3, 4, 5


class AnalogyDefiner:
    def __init__(self, ontology: Ontology, seed: int = 0) -> None:
        from gensim.models import FastText

        self.ontology, self.ids = ontology, list(ontology.concepts)
        network = nx.Graph()
        network.add_nodes_from(self.ids)
        for concept in ontology.concepts.values():
            ends = [*concept.parents, *(target for _, target in concept.attributes)]
            network.add_edges_from((concept.id, end) for end in ends if end in ontology.concepts)
        starts = np.tile(np.arange(len(self.ids)), WALKS)
        walks = walk(nx.to_scipy_sparse_array(network), starts, LENGTH, np.random.default_rng(seed)).tolist()
        labels = [list(words(ontology.label(identifier))) for identifier in self.ids]
        corpus = [[self.ids[row] for row in rows] for rows in walks] + [
            [w for row in rows for w in labels[row]] for rows in walks
        ]
        self.model = FastText(
            corpus, vector_size=100, sg=1, min_count=1, epochs=5, bucket=200_000, workers=1, seed=seed
        )
        self.vectors = np.array([self._vector(ontology.label(identifier)) for identifier in self.ids])
        self.rows = {identifier: row for row, identifier in enumerate(self.ids)}

    def define(self, term: str) -> Expression:
        vector, concepts = self._vector(term), self.ontology.concepts
        similar = [concepts[self.ids[row]] for row in np.argsort(-self.vectors @ vector)[:200]]
        votes = Counter(parent for concept in similar[:NEAREST] for parent in concept.parents)
        parents = tuple(Parent(p, self.ontology.label(p), count / NEAREST) for p, count in votes.most_common(10))
        model = next((concept for concept in similar if concept.attributes), None)
        attributes = []
        for relation, target in model.attributes if model else ():
            if model and target in self.rows:
                # model : its target :: term : ?, among concepts from the same vocabulary as that target
                scores = self.vectors @ unit(
                    self.vectors[self.rows[target]] - self.vectors[self.rows[model.id]] + vector
                )
                best = next(row for row in np.argsort(-scores) if self.ids[row].split(":")[0] == target.split(":")[0])
                attributes.append(
                    Attribute(relation, self.ids[best], self.ontology.label(self.ids[best]), float(scores[best]))
                )
        return Expression(term, parents, tuple(attributes))

    def _vector(self, label: str) -> Vectors:
        return unit(np.sum([self.model.wv[word] for word in words(label) or [label]], axis=0))

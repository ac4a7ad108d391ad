"""The product's own ranker as a benchmark method. It is fitted anew on each cell's training papers."""

from collections import Counter
from collections.abc import Mapping

from threadpoolctl import threadpool_limits

from pipeline.evaluation.protocol import RANKS, Rankings, Trial
from pipeline.graph.building import build
from pipeline.graph.ephen import ephen
from pipeline.graph.held_out import held_out_neighbourhoods
from pipeline.graph.neighbours import PAPER, Neighbourhood, Node, neighbourhood
from pipeline.properties import Property
from pipeline.ranking.survey import Table, survey
from pipeline.ranking.training import Example, train
from pipeline.ranking.vocabulary import KnownTerm, Vocabulary
from pipeline.reading.document import Document

NO_TEXT = Document(())


class RankerMethod:
    """`graph` and `text` switch off a source of evidence, to measure what it adds."""

    def __init__(self, graph: bool = True, text: bool = True) -> None:
        self.graph, self.text = graph, text
        self._candidates: object = None
        self._vocabulary = Vocabulary()
        self._surveys: dict[str, tuple[Document, Mapping[Property, Table]]] = {}

    def rank(self, trial: Trial) -> Rankings:
        return {key: [value for value, _ in ranked] for key, ranked in self.probabilities(trial).items()}

    def probabilities(self, trial: Trial) -> dict[str, list[tuple[str, float]]]:
        prop = trial.cell.property
        training = [paper for paper in trial.papers if paper.values and paper.key in trial.documents]
        counts = Counter(key for paper in trial.papers for kind, key in paper.values if kind == prop and self.graph)
        with threadpool_limits(1):
            near = self._neighbourhoods(trial, [paper.key for paper in training]) if self.graph else {}
            examples = [Example(trial.documents[p.key], near.get(p.key, Neighbourhood()), p.values) for p in training]
            ranker = train(examples, [self._survey(trial, p.key) for p in training], {prop: counts}, closed=True)
        rankings = {}
        for key in trial.tests:
            candidates, order = ranker.rank(self._survey(trial, key)[prop], counts, near.get(key, Neighbourhood()))
            rankings[key] = [(candidates.findings[row].value, chance) for row, chance in order[:RANKS]]
        return rankings

    def _neighbourhoods(self, trial: Trial, training: list[str]) -> dict[str, Neighbourhood]:
        embedding = ephen(build(trial.papers))
        tests = {key: neighbourhood(embedding, embedding[Node(PAPER, key)]) for key in trial.tests}
        return held_out_neighbourhoods(trial.papers, training) | tests

    def _survey(self, trial: Trial, key: str) -> Mapping[Property, Table]:
        """A survey depends on the text and the list of candidates, and on no label, so all cells share it."""
        if self._candidates != trial.candidates:
            terms = (KnownTerm(prop, value) for prop, values in trial.candidates.items() for value in values)
            self._candidates, self._vocabulary, self._surveys = trial.candidates, Vocabulary(terms), {}
        document = trial.documents.get(key, NO_TEXT) if self.text else NO_TEXT
        if key not in self._surveys or self._surveys[key][0] is not document:
            self._surveys[key] = document, survey(document, self._vocabulary, closed=True)
        return self._surveys[key][1]

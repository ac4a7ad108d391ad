"""The methods that the benchmark compares."""

from collections import Counter
from collections.abc import Callable

from pipeline.evaluation.protocol import RANKS, Cell, Method, Rankings, Trial
from pipeline.graph.building import build
from pipeline.graph.embedding import Embedder, tie_order
from pipeline.graph.ephen import ephen
from pipeline.graph.neighbours import PAPER, Node
from pipeline.graph.walks import deepwalk, metapath2vec, node2vec
from pipeline.vectors import Vectors


class NearestNeighbours:
    """Embed the graph and rank by cosine similarity, as published."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.last: dict[Cell, dict[Node, Vectors]] = {}

    def rank(self, trial: Trial) -> Rankings:
        cell = trial.cell
        graph = build(trial.papers, (Node(cell.property, value) for value in trial.candidates[cell.property]))
        embedding = self.embedder(graph, self.last.get(cell._replace(stage=cell.stage - 1)), trial.seed + cell.fold)
        self.last = {cell: {paper.node: embedding[paper.node] for paper in trial.papers}}
        ranked = embedding.rank(cell.property, [Node(PAPER, key) for key in trial.tests], RANKS)
        return dict(zip(trial.tests, ranked, strict=True))


class Frequency:
    """The values that most training papers have, whatever the test paper says."""

    def rank(self, trial: Trial) -> Rankings:
        prop = trial.cell.property
        counts = Counter(key for paper in trial.papers for kind, key in paper.values if kind == prop)
        order = sorted(trial.candidates[prop], key=lambda key: (-counts[key], tie_order(key, trial.seed)))
        return dict.fromkeys(trial.tests, order[:RANKS])


def _natuke() -> Method:
    from pipeline.evaluation.ranker_method import RankerMethod

    return RankerMethod()


METHODS: dict[str, Callable[[], Method]] = {
    "deepwalk": lambda: NearestNeighbours(deepwalk),
    "node2vec": lambda: NearestNeighbours(node2vec),
    "metapath2vec": lambda: NearestNeighbours(metapath2vec),
    "ephen": lambda: NearestNeighbours(ephen),
    "frequency": Frequency,
    "natuke": _natuke,
}

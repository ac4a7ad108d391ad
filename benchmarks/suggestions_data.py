"""The labelled sets, as examples for the ranker, and the fitting of starting weights on them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from pipeline.evaluation.folder import cached_document, curated_values, graph_papers
from pipeline.graph.building import build
from pipeline.graph.ephen import ephen
from pipeline.graph.held_out import held_out_neighbourhoods
from pipeline.graph.neighbours import Neighbourhood, Node, neighbourhood
from pipeline.properties import Property
from pipeline.ranking.fitting import Labelled, fit
from pipeline.ranking.labelling import Example, label_all
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.scoring import Weights
from pipeline.ranking.survey import Table, survey
from pipeline.ranking.training import FROM_GUESSES
from pipeline.ranking.vocabulary import KnownTerm, Vocabulary
from pipeline.reading.document import Document, UnreadableError
from pipeline.sheets import read_table

BENCHMARK, UNSEEN, ABSTRACTS = "natuke", "nubbe-unseen", "lotus-abstracts"


@dataclass(frozen=True)
class Paper:
    """`example` has the neighbourhood that the paper gets in a home that holds the benchmark's other papers."""

    collection: str
    file: Path
    example: Example


def document_in(file: Path) -> Document:
    """A file that can't be read stays in its set, and counts as a miss."""
    try:
        return cached_document(file)
    except UnreadableError:
        return Document(())


class LabelledSets:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def curated(self) -> dict[str, set[Node]]:
        return curated_values(self.folder / BENCHMARK / "flat-data.csv")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """That of a home in which the benchmark is loaded."""
        counts = Counter(node for nodes in self.curated.values() for node in nodes if node.kind in tuple(Property))
        return Vocabulary(KnownTerm(Property(kind), key, papers=n) for (kind, key), n in sorted(counts.items()))

    @cached_property
    def papers(self) -> list[Paper]:
        labelled = [(BENCHMARK, file, self.curated[doi]) for doi, file in self._files(BENCHMARK).items()]
        labelled += [(UNSEEN, *item) for item in self._unseen()] + [(ABSTRACTS, *item) for item in self._abstracts()]
        near = self.neighbourhoods([file for collection, file, _ in labelled if collection != BENCHMARK])
        return [
            Paper(collection, file, Example(document_in(file), near[file], frozenset(values)))
            for collection, file, values in labelled
        ]

    @cached_property
    def empty_home(self) -> list[Mapping[Property, Table]]:
        return self._surveys(Vocabulary())

    @cached_property
    def loaded_home(self) -> list[Mapping[Property, Table]]:
        return self._surveys(self.vocabulary)

    def dois(self) -> list[str]:
        """The abstracts have none."""
        return [*self._files(BENCHMARK), *self._files(UNSEEN)]

    def neighbourhoods(self, others: Sequence[Path]) -> dict[Path, Neighbourhood]:
        """The other papers are in the graph as a group's waiting papers would be: with text, and no values."""
        files = self._files(BENCHMARK) | {str(file): file for file in others}
        papers = graph_papers(
            {key: document for key, file in files.items() if (document := document_in(file)).paragraphs},
            self.curated,
            seed=0,
        )
        embedding = ephen(build(papers))
        near = {paper.key: neighbourhood(embedding, embedding[paper.node]) for paper in papers if not paper.values}
        near |= held_out_neighbourhoods(papers, self._files(BENCHMARK))
        return {file: near.get(key, Neighbourhood()) for key, file in files.items()}

    def fit(self, without: Collection[int] = ()) -> Ranker:
        """On every paper but these, by index. Each is seen twice: in an empty home, and in a loaded one."""
        return Ranker(
            {
                prop: fit(prop, Weights.unfitted(prop), [r for i, r in rows if i not in without], FROM_GUESSES)
                for prop, rows in self._rows.items()
            }
        )

    @cached_property
    def _rows(self) -> dict[Property, list[tuple[int, Labelled]]]:
        rows: dict[Property, list[tuple[int, Labelled]]] = defaultdict(list)
        examples = [paper.example for paper in self.papers]
        alone = [replace(example, neighbourhood=Neighbourhood()) for example in examples]
        trained = [index for index, paper in enumerate(self.papers) if paper.collection == BENCHMARK]
        for prop in Property:
            rows[prop] += label_all(prop, alone, [t[prop] for t in self.empty_home], {}, trained=())[0].items()
            tables = [t[prop] for t in self.loaded_home]
            rows[prop] += label_all(prop, examples, tables, self.vocabulary[prop].papers, trained=trained)[0].items()
        return rows

    def _surveys(self, vocabulary: Vocabulary) -> list[Mapping[Property, Table]]:
        papers = tqdm(self.papers, "Surveying", unit="paper", disable=None)
        return [survey(paper.example.document, vocabulary) for paper in papers]

    def _files(self, collection: str) -> dict[str, Path]:
        folder = self.folder / collection
        return {row["doi"]: folder / row["file"] for row in read_table(folder / "papers.csv", ["doi", "file"])}

    def _unseen(self) -> Iterable[tuple[Path, set[Node]]]:
        values: dict[str, set[Node]] = defaultdict(set)
        for row in read_table(self.folder / UNSEEN / "labels.csv", ["doi", "property", "value"]):
            parts = [part for part in row["value"].split(", ") if row["property"] != Property.SITE or "/" in part]
            values[row["doi"]] |= {Node(row["property"], part) for part in parts}
        return [(file, values[doi]) for doi, file in self._files(UNSEEN).items()]

    def _abstracts(self) -> Iterable[tuple[Path, set[Node]]]:
        values: dict[str, set[Node]] = defaultdict(set)
        for row in read_table(self.folder / ABSTRACTS / "pairs.csv", ["file", "species", "name"]):
            values[Path(row["file"]).name] |= {Node(prop, row[prop]) for prop in (Property.SPECIES, Property.NAME)}
        return [(file, values[file.name]) for file in sorted((self.folder / ABSTRACTS / "papers").glob("*.txt"))]

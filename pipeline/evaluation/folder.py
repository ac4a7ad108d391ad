"""A study from a folder: papers.csv, flat-data.csv and, if they are there, splits.csv and published.csv."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from tqdm import tqdm

from pipeline import guarded, nubbe
from pipeline.downloads import cache_folder
from pipeline.evaluation.protocol import Cell, Pairs, Study, make_splits
from pipeline.graph.building import GraphPaper, join_topics
from pipeline.graph.neighbours import Node
from pipeline.memo import code_version, fingerprint, remembered
from pipeline.properties import Property
from pipeline.reading.document import Document, UnreadableError
from pipeline.reading.sources import read_file
from pipeline.sheets import SheetError, column_key, read_table
from pipeline.topics import encoder, fitting
from pipeline.topics.model import Topics
from pipeline.topics.passages import cut
from pipeline.vectors import DIMENSIONS, Vectors


def load_study(folder: Path, seed: int = 0) -> tuple[Study, dict[str, str]]:
    """The study, and a message for each paper that could not be read and takes part without its text."""
    values = curated_values(folder / "flat-data.csv")
    documents, problems = {}, {}
    for row in tqdm(read_table(folder / "papers.csv", ["doi", "file"]), "Reading", unit="paper", disable=None):
        try:
            documents[row["doi"]] = cached_document(folder / row["file"])
        except UnreadableError as error:
            problems[row["file"]] = str(error)
    papers = graph_papers(documents, values, seed)
    splits = _splits(folder / "splits.csv", papers) if (folder / "splits.csv").exists() else make_splits(papers, seed)
    return Study(papers, documents, splits, _published(folder / "published.csv")), problems


def curated_values(path: Path) -> dict[str, set[Node]]:
    kinds = {column: str(prop) for prop, column in nubbe.PROPERTY_COLUMNS.items()}
    kinds |= {column: column for column in (nubbe.CLASS_COLUMN, *nubbe.DESCRIPTORS)}
    keys = {column_key(column): kind for column, kind in kinds.items()}
    values: dict[str, set[Node]] = defaultdict(set)
    for row in read_table(path, ["doi"]):
        values[row["doi"]] |= {Node(kind, row[key]) for key, kind in keys.items() if row.get(key)}
    return values


def cached_document(path: Path) -> Document:
    data = read_file(path)
    key = fingerprint(code_version("reading"), path.suffix, data)
    stored = remembered(_cache(), key, lambda: msgspec.json.encode(guarded.read(data, path.name)))
    return msgspec.json.decode(stored, type=Document)


def cached_vectors(texts: Sequence[str]) -> Vectors:
    stored = remembered(_cache(), fingerprint(encoder.MODEL, texts), lambda: encoder.encode(texts).tobytes())
    return np.frombuffer(stored, np.float32).reshape(-1, DIMENSIONS)


def graph_papers(documents: Mapping[str, Document], values: Mapping[str, set[Node]], seed: int) -> list[GraphPaper]:
    texts = {doi: [passage.text for passage in cut(documents[doi])] for doi in sorted(documents)}
    vectors = {doi: cached_vectors(texts[doi]) for doi in tqdm(texts, "Encoding", unit="paper", disable=None)}
    passages = [pair for doi in texts for pair in zip(texts[doi], vectors[doi], strict=True)]

    def fit() -> bytes:
        chosen = [passages[row] for row in fitting.sample(len(passages), seed)]
        return fitting.fit([text for text, _ in chosen], np.array([vector for _, vector in chosen]), seed).dump()

    topics = Topics.load(remembered(_cache(), fingerprint(code_version("topics"), texts, seed), fit))
    return join_topics(vectors.items(), values, topics)[0]


def _cache() -> Path:
    return cache_folder() / "benchmark"


def _splits(path: Path, papers: Sequence[GraphPaper]) -> dict[Cell, Pairs]:
    known = {paper.key for paper in papers}
    splits = defaultdict(list)
    for row in read_table(path, ["property", "fold", "stage", "doi", "value"]):
        if row["doi"] not in known:
            raise SheetError(f"{path.name} tests {row['doi']}, which is in neither papers.csv nor flat-data.csv.")
        try:
            splits[Cell(Property(row["property"]), int(row["fold"]), int(row["stage"]))].append(
                (row["doi"], row["value"])
            )
        except ValueError as error:
            raise SheetError(f"{path.name}: {error}.") from error
    return dict(splits)


def _published(path: Path) -> dict[tuple[str, str, int], dict[int, float]]:
    figures: dict[tuple[str, str, int], dict[int, float]] = defaultdict(dict)
    for row in read_table(path, ["method", "property", "k", "stage", "hits"]) if path.exists() else ():
        try:
            figures[row["method"], row["property"], int(row["k"])][int(row["stage"])] = float(
                row["hits"].replace(",", ".")
            )
        except ValueError as error:
            raise SheetError(f"{path.name}: {error}.") from error
    return dict(figures)

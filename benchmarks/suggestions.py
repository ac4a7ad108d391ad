"""Measures suggestions, always with weights that were fitted without the paper in question.

python -m benchmarks.suggestions DATA OUT open       new values: JSON lines for each set and home, and calibration
python -m benchmarks.suggestions DATA OUT sources    rankings.csv for the graph alone, the text alone, and both
python -m benchmarks.suggestions DATA OUT speed
"""

import argparse
import csv
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean, median

import numpy as np
from tqdm import tqdm

from benchmarks.suggestions_data import BENCHMARK, LabelledSets, document_in
from pipeline.evaluation.folder import load_study
from pipeline.evaluation.protocol import Study
from pipeline.evaluation.ranker_method import RankerMethod
from pipeline.graph.neighbours import Neighbourhood
from pipeline.properties import Property
from pipeline.ranking.labelling import Example, label
from pipeline.ranking.ranker import MOST_SUGGESTIONS, Ranker
from pipeline.ranking.survey import Table
from pipeline.ranking.training import adapt
from pipeline.ranking.vocabulary import Vocabulary
from pipeline.reading.document import Document
from pipeline.suggesting import as_json

FOLDS = 5
BINS = 10
# Most suggestions are near 0 and flatter the error, so it is also given for those that a curator would look at.
VISIBLE = 0.1

Judged = list[tuple[float, float]]


def calibration_error(judged: Judged) -> float:
    chances, right = np.array(judged).T
    bins = np.minimum((chances * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, chances - right)).sum() / len(chances))


def judge(
    ranker: Ranker, table: Table, vocabulary: Vocabulary, near: Neighbourhood, example: Example
) -> Iterator[tuple[float, float]]:
    """Each suggestion's probability and whether it is right, if the paper is labelled for this property."""
    if any(node.kind == table.prop for node in example.accepted):
        candidates, order = ranker.rank(table, vocabulary[table.prop].papers, near)
        truth = label(candidates, example)
        yield from ((chance, truth.right[row]) for row, chance in order[:MOST_SUGGESTIONS] if truth.importance[row])


def measure_open(sets: LabelledSets, out: Path) -> None:
    lines: dict[str, list[str]] = defaultdict(list)
    judged: dict[tuple[str, str], Judged] = defaultdict(list)
    loaded = [paper.example for paper in sets.papers if paper.collection == BENCHMARK]
    for fold in tqdm(range(FOLDS), "Cross-validating", disable=None):
        hidden = range(fold, len(sets.papers), FOLDS)
        start = sets.fit(without=set(hidden))
        trained = adapt(start, loaded, sets.vocabulary, start).ranker
        for index in hidden:
            paper = sets.papers[index]
            homes = [("empty", start, sets.empty_home[index], Vocabulary(), Neighbourhood())]
            if paper.collection != BENCHMARK:
                homes.append(("loaded", trained, sets.loaded_home[index], sets.vocabulary, paper.example.neighbourhood))
            for home, ranker, tables, vocabulary, near in homes:
                found = as_json(str(paper.file), paper.example.document, ranker.suggest_from(tables, vocabulary, near))
                lines[f"{paper.collection}-{home}.jsonl"].append(json.dumps(found) + "\n")
                for prop, table in tables.items():
                    judged[home, prop] += judge(ranker, table, vocabulary, near, paper.example)
    for name, found_lines in lines.items():
        (out / name).write_text("".join(found_lines), encoding="utf-8")
    _print_calibration(judged)


def _print_calibration(judged: Mapping[tuple[str, str], Judged]) -> None:
    print(f"home, property, expected calibration error, and that of the suggestions from {VISIBLE} up")
    for (home, prop), pairs in sorted(judged.items()):
        if visible := [pair for pair in pairs if pair[0] >= VISIBLE]:
            print(f"{home} {prop} {calibration_error(pairs):.3f} {calibration_error(visible):.3f} of {len(visible)}")


def measure_sources(study: Study, out: Path) -> None:
    methods = {"graph": RankerMethod(text=False), "text": RankerMethod(graph=False), "natuke": RankerMethod()}
    with (out / "rankings.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["method", "property", "fold", "stage", "doi", "rank", "value"])
        for cell in tqdm(sorted(study.splits), "Ranking", unit="cell", disable=None):
            for name, method in methods.items():
                for doi, values in method.rank(study.trial(cell, seed=0)).items():
                    writer.writerows([name, *cell, doi, rank, value] for rank, value in enumerate(values, 1))
    for prop in Property:
        print(f"{prop}: hits@1 of a method that knows each paper's labels {_informed(study, prop):.3f}")


def _informed(study: Study, prop: Property) -> float:
    """A split tests only some of a paper's values, so putting a right one first can still be a miss."""
    labels = {paper.key: sum(kind == prop for kind, _ in paper.values) for paper in study.papers}
    cells = [pairs for cell, pairs in study.splits.items() if cell.property == prop]
    tested = [Counter(doi for doi, _ in pairs) for pairs in cells]
    return mean(sum(count / labels[doi] for doi, count in cell.items()) / cell.total() for cell in tested)


def measure_speed(sets: LabelledSets) -> None:
    def seconds(document: Document) -> float:
        started = time.process_time()
        Ranker.shipped().suggest(document, sets.vocabulary, Neighbourhood())
        return time.process_time() - started

    pdfs: Sequence[Document] = [document_in(file) for file in sorted((sets.folder / "open-access").glob("*.pdf"))]
    print(f"first paper, with the loading of indexes: {seconds(pdfs[0]):.2f} s")
    print(f"median of the other {len(pdfs) - 1} PDFs: {median(map(seconds, pdfs[1:])):.2f} s")
    thesis = Document(tuple(paragraph for pdf in pdfs for paragraph in pdf.paragraphs))
    print(f"all as one document of {sum(len(pdf.page_sizes) for pdf in pdfs)} pages: {seconds(thesis):.2f} s")
    examples = [paper.example for paper in sets.papers if paper.collection == BENCHMARK]
    started = time.process_time()
    adapt(Ranker.shipped(), examples, sets.vocabulary)
    print(f"adapting to {len(examples)} papers: {time.process_time() - started:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("what", choices=["open", "sources", "speed"])
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    if arguments.what == "open":
        measure_open(LabelledSets(arguments.data), arguments.out)
    elif arguments.what == "sources":
        measure_sources(load_study(arguments.data / BENCHMARK)[0], arguments.out)
    else:
        measure_speed(LabelledSets(arguments.data))

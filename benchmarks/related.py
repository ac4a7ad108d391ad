"""nDCG@5 of related papers, beside TF-IDF, the encoder's text vectors and the graph without enrichment.

python -m benchmarks.related DATA                  NuBBE's papers, graded by taxon and by class and activity
python -m benchmarks.related PAPERS.csv PAIRS.tsv  any papers (columns doi, file), with RELISH's rows: id, id, grade

No curated label is used, and mentions are weighed by the ranker's unfitted weights, which have seen no paper.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import permutations
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks import nubbe
from pipeline.evaluation.folder import cached_document, cached_vectors
from pipeline.leads.knowledge import Report, taxa
from pipeline.ontology import related
from pipeline.ontology.builtin import builtin
from pipeline.ranking.ranker import Ranker
from pipeline.reading.document import Document
from pipeline.sheets import read_rows, read_table
from pipeline.suggesting import Model
from pipeline.topics.passages import cut

Grades = Mapping[str, Mapping[str, int]]


def similarities(papers: Mapping[str, Document]) -> dict[str, np.ndarray]:
    model = Model(Ranker.unfitted())
    graphs = [related.mention_graph(paper, model.suggest(paper), builtin(), {}) for paper in papers.values()]
    passages = [[passage.text for passage in cut(paper)] for paper in papers.values()]
    vectors = {
        "TF-IDF": TfidfVectorizer(sublinear_tf=True).fit_transform(map(" ".join, passages)),
        "text vectors": np.array([cached_vectors(texts).sum(axis=0) for texts in passages]),
    }
    for name, enrich in (("graph", False), ("enriched graph", True)):
        vectors[name] = DictVectorizer().fit_transform(
            related.vector(related.profile(g, builtin(), enrich)) for g in graphs
        )
    return {name: cosine_similarity(found) for name, found in vectors.items()}


def graded(reports: list[Report], grade: Callable[[set[tuple[str, str]]], int]) -> Grades:
    """Every pair of papers, by what their curated records have in common."""
    facts: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for report in reports:
        facts[report.paper] |= {
            (rank, name) for rank, name in zip(("genus", "family"), taxa(report.species)[1:3], strict=True) if name
        }
        facts[report.paper] |= {("class", name) for name in report.classes} | {
            ("activity", name) for name in report.activities
        }
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for ours, theirs in permutations(facts, 2):
        grades[ours][theirs] = grade(facts[ours] & facts[theirs])
    return grades


def report(title: str, keys: list[str], scores: Mapping[str, np.ndarray], grades: Grades) -> None:
    rows = {key: row for row, key in enumerate(keys)}
    judged = {key: {other: grade for other, grade in grades.get(key, {}).items() if other in rows} for key in keys}
    queries = {key: found for key, found in judged.items() if any(found.values())}
    print(f"{title} ({len(queries)} papers that have a related one)")
    for name, matrix in scores.items():
        ranked = (
            [found[o] for o in sorted(found, key=lambda o: -matrix[rows[key], rows[o]])]
            for key, found in queries.items()
        )
        print(f"  {name:15} {mean(related.ndcg(grades, grades) for grades in ranked):.3f}")


def main(source: Path, pairs: Path | None) -> None:
    if pairs:
        papers = {
            row["doi"]: cached_document(source.parent / row["file"]) for row in read_table(source, ["doi", "file"])
        }
        grades: dict[str, dict[str, int]] = defaultdict(dict)
        for ours, theirs, grade in (row for row in read_rows(pairs) if len(row) == 3 and row[2] in ("0", "1", "2")):
            grades[ours][theirs] = int(grade)
        report(pairs.name, list(papers), similarities(papers), grades)
        return
    papers = nubbe.documents(source)
    scores, reports = similarities(papers), nubbe.reports(source, papers)
    by_taxon = graded(
        reports, lambda shared: max((2 if kind == "genus" else kind == "family" for kind, _ in shared), default=0)
    )
    report("2 for a shared genus, 1 for a shared family", list(papers), scores, by_taxon)
    by_chemistry = graded(reports, lambda shared: len({kind for kind, _ in shared} & {"class", "activity"}))
    report("1 for a shared class, and 1 for a shared activity", list(papers), scores, by_chemistry)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)

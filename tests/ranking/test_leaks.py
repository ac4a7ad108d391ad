"""The benchmark's `natuke` method may know a test paper only by its text."""

import random
from dataclasses import replace

import numpy as np
import pytest

from pipeline.evaluation.protocol import Cell, Study
from pipeline.evaluation.ranker_method import RankerMethod
from pipeline.graph.building import GraphPaper
from pipeline.graph.neighbours import Node
from pipeline.properties import Property
from pipeline.ranking.ranker import Ranker
from pipeline.reading.document import Document
from pipeline.vectors import DIMENSIONS
from tests.ranking.papers import paper

PAPERS, TESTED = 120, 30
TOWNS = ["Manaus/AM", "Lavras/MG", "Sobral/CE"]


def study_of(papers, documents):
    def pairs(prop):
        return [(p.key, value) for p in papers[:TESTED] for kind, value in p.values if kind == prop]

    return Study(papers, documents, {Cell(prop, 0, 4): pairs(prop) for prop in (Property.NAME, Property.SITE)})


@pytest.fixture(scope="module")
def study():
    """Each paper has a compound of its own, so a name without a training edge belongs to a test paper."""
    chance, vectors = random.Random(0), np.random.default_rng(0).normal(size=(PAPERS, DIMENSIONS)).astype(np.float32)
    papers, documents = [], {}
    for number in range(PAPERS):
        name = "".join(chance.choice("bdglmnprst") + chance.choice("aou") for _ in range(4)) + "side"
        site, key = TOWNS[number % 3], f"paper {number}"
        documents[key] = paper("A glycoside", abstract=f"The new {name} (1) is from leaves collected in {site}.")
        values = frozenset({Node(Property.NAME, name), Node(Property.SITE, site)})
        papers.append(GraphPaper(key, vectors[number], frozenset({number % 7}), values))
    return study_of(papers, documents)


def rankings(study, prop):
    return RankerMethod().rank(study.trial(Cell(prop, 0, 4), seed=0))


def hits(study, k):
    ranked = rankings(study, Property.NAME)
    return np.mean([value in ranked[key][:k] for key, value in study.splits[Cell(Property.NAME, 0, 4)]])


@pytest.mark.parametrize("prop", [Property.NAME, Property.SITE])
def test_shuffling_the_test_papers_labels_changes_no_ranking(study, prop):
    labels = [paper.values for paper in study.papers[:TESTED]]
    random.Random(1).shuffle(labels)
    shuffled = [replace(paper, values=values) for paper, values in zip(study.papers, labels, strict=False)]
    assert rankings(study_of([*shuffled, *study.papers[TESTED:]], study.documents), prop) == rankings(study, prop)


def test_without_their_text_the_test_papers_names_fall_to_chance(study):
    blank = [replace(paper, text=None, topics=frozenset()) for paper in study.papers[:TESTED]]
    documents = {**study.documents, **{paper.key: Document(()) for paper in blank}}
    assert hits(study, 1) == 1
    assert hits(study_of([*blank, *study.papers[TESTED:]], documents), 50) <= 50 / PAPERS


def test_the_benchmark_never_reads_the_shipped_weights(study, monkeypatch):
    monkeypatch.delattr(Ranker, "shipped")
    assert hits(study, 1) == 1

import csv
import random
from dataclasses import replace

import pytest
from django.core.management import call_command

from pipeline.evaluation import METHOD_NAMES, methods
from pipeline.evaluation.folder import load_study
from pipeline.evaluation.metrics import measure
from pipeline.evaluation.running import run
from tests import writing

SPECIES = [
    f"{genus} {epithet}" for genus in ("Piper", "Senna") for epithet in ("alba", "nigra", "minor", "rubra", "lutea")
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for number, species in enumerate(SPECIES):
        (folder / f"{number}.txt").write_bytes(writing.text(species=species))
    (folder / "papers.csv").write_text("doi,file\n" + "".join(f"10.5555/P{n},{n}.txt\n" for n in range(10)))
    curated = "".join(f"10.5555/P{n},{species},Town {n % 3}/SP\n" for n, species in enumerate(SPECIES))
    (folder / "flat-data.csv").write_text("doi,collectionSpecie,collectionSite\n" + curated)
    (folder / "published.csv").write_text("method,property,k,stage,hits,sd\nephen,species,50,1,0.42,0.01\n")
    return folder


def benchmark(folder, out, *more):
    call_command("benchmark", folder, "--method", "ephen", "--method", "frequency", "--folds", "2", "--out", out, *more)
    with (out / "rankings.csv").open() as file:
        return list(csv.DictReader(file))


def test_a_miss_counts_as_zero():
    figures = measure([("a", "x"), ("a", "y"), ("b", "x"), ("c", "x")], {"a": ["x", "y"], "b": ["z"]})
    assert (figures["hits@1"], figures["hits@5"], figures["mrr"]) == (0.25, 0.5, 0.375)


def test_the_command_makes_its_own_splits_and_writes_every_output(folder, tmp_path):
    rows = benchmark(folder, tmp_path)
    assert list(rows[0]) == ["method", "property", "fold", "stage", "doi", "rank", "value"]
    tested = [{row["doi"] for row in rows if (row["fold"], row["stage"]) == ("0", stage)} for stage in "1234"]
    assert [len(papers) for papers in tested] == [8, 6, 4, 2] and tested[3] < tested[0]
    assert len((tmp_path / "timings.csv").read_text().splitlines()) == 1 + 2 * 2 * 2 * 4
    assert "ephen,species,1,hits@50,1.0000,0.0000,2" in (tmp_path / "metrics.csv").read_text()
    report = (tmp_path / "report.html").read_text()
    assert "(0.42)" in report and "<svg" in report and "src=" not in report


def test_the_same_seed_gives_the_same_rankings_and_a_finished_run_is_not_repeated(folder, tmp_path, monkeypatch):
    first = benchmark(folder, tmp_path / "a")
    assert benchmark(folder, tmp_path / "b") == first != benchmark(folder, tmp_path / "c", "--seed", "1")
    monkeypatch.setattr(methods.NearestNeighbours, "rank", None)
    assert benchmark(folder, tmp_path / "a") == first


@pytest.mark.parametrize("method", [name for name in METHOD_NAMES if name != "node2vec"])
def test_shuffling_the_labels_among_the_test_papers_leaves_their_rankings_alone(folder, method):
    study, _ = load_study(folder)
    cell = next(cell for cell in study.splits if cell.property == "species" and cell.stage == 2)
    tests = [paper for paper in study.papers if paper.key in dict(study.splits[cell])]
    labels = dict(
        zip(
            [paper.key for paper in tests],
            random.Random(1).sample([paper.values for paper in tests], len(tests)),
            strict=True,
        )
    )
    shuffled = [replace(paper, values=labels.get(paper.key, paper.values)) for paper in study.papers]
    assert [paper.values for paper in shuffled] != [paper.values for paper in study.papers]
    [before], [after] = (
        run(replace(study, papers=papers, splits={cell: study.splits[cell]}), [method])
        for papers in (study.papers, shuffled)
    )
    assert before.rankings == after.rankings

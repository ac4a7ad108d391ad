"""The pipeline beside its baselines, in one run.

python -m benchmarks.speed DATA
"""

import importlib
import sys
from functools import partial
from pathlib import Path

import pymupdf

from benchmarks.timing import seconds, show
from pipeline import guarded
from pipeline.evaluation.folder import load_study
from pipeline.evaluation.methods import METHODS
from pipeline.evaluation.running import chains
from pipeline.graph.building import build
from pipeline.reading.profile import profile
from pipeline.suggesting import Model
from pipeline.topics import encoder, passages


def plain(file: Path) -> None:
    with pymupdf.open(file) as pdf:
        text = "".join(page.get_text() for page in pdf)
    encoder.encode([text[start : start + passages.LENGTH] for start in range(0, len(text), passages.LENGTH)])


def ours(file: Path, model: Model) -> None:
    """All that a worker computes for an upload."""
    document = guarded.read(file.read_bytes(), file.name)
    profile(document)
    model.suggest(document, encoder.encode([passage.text for passage in passages.cut(document)]))


def main(data: Path) -> None:
    files, model = sorted((data / "open-access").glob("*.pdf")), Model()
    ours(files[0], model)
    baseline, product = zip(
        *((seconds(partial(plain, f)), seconds(partial(ours, f, model))) for f in files), strict=True
    )
    show("plain PyMuPDF, and encoding every passage", baseline)
    show("file to suggestions", product)
    worst = max(b / a for a, b in zip(baseline, product, strict=True))
    print(f"  {sum(product) / sum(baseline):.2f} times the baseline in all, {worst:.2f} for the worst file")

    by_loop = importlib.import_module("tests.science.oracle").ephen_by_loop
    study, method, stages, loops = load_study(data / "natuke")[0], METHODS["ephen"](), [], []
    for trial in (study.trial(cell, 0) for chain in chains(study, folds=1) for cell in chain):
        stages.append(seconds(partial(method.rank, trial)))
        loops.append(seconds(partial(by_loop, build(trial.papers))))
    show("30 rounds of propagation, node by node", loops)
    show("an EPHEN stage: graph, propagation and ranking", stages)
    print(f"  {sum(loops) / sum(stages):.1f} times faster")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""How well hidden terms are defined from their labels alone.

python -m benchmarks.definitions FOLDER [FOLDS]    with *.obo and definitions.csv; each fold hides a fifth of the terms
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import mean

from pipeline.ontology import readers
from pipeline.ontology.analogy import AnalogyDefiner
from pipeline.ontology.builtin import builtin
from pipeline.ontology.concepts import Concept, Ontology
from pipeline.ontology.defining import Definer

METHODS: dict[str, Callable[[Ontology], Definer | AnalogyDefiner]] = {"analogy": AnalogyDefiner, "natuke": Definer}


def kept_parents(ontology: Ontology, identifier: str, hidden: set[str]) -> tuple[str, ...]:
    """The children of a hidden term go to its parents, as they would have before it was added."""
    kept = (
        kept_parents(ontology, parent, hidden) if parent in hidden else [parent]
        for parent in ontology.parents(identifier)
    )
    return tuple(dict.fromkeys(parent for parents in kept for parent in parents))


def without(ontology: Ontology, hidden: set[str]) -> Ontology:
    return Ontology(
        replace(
            c,
            parents=kept_parents(ontology, c.id, hidden),
            attributes=tuple(a for a in c.attributes if a[1] not in hidden),
        )
        for c in ontology.concepts.values()
        if c.id not in hidden
    )


def main(folder: Path, folds: int) -> None:
    definitions = readers.read("definitions.csv", (folder / "definitions.csv").read_bytes())
    concepts: list[Concept] = [
        c for file in sorted(folder.glob("*.obo")) for c in readers.read(file.name, file.read_bytes())
    ]
    whole = Ontology([*builtin().concepts.values(), *concepts, *definitions])
    labels = {concept.id: concept.label for concept in definitions if concept.attributes}
    order = random.Random(0).sample(sorted(labels), len(labels))
    for name, method in METHODS.items():
        right, started = defaultdict(list), time.perf_counter()
        for fold in range(folds):
            definer = method(without(whole, hidden := set(order[fold::5])))
            for term in order[fold::5]:
                found, truth = definer.define(labels[term]), whole.concepts[term]
                right["all attributes"].append({(a.relation, a.id) for a in found.attributes} == set(truth.attributes))
                right["relations"].append({a.relation for a in found.attributes} == {r for r, _ in truth.attributes})
                offered, parents = [parent.id for parent in found.parents], set(kept_parents(whole, term, hidden))
                right["parent first"].append(bool(parents & set(offered[:1])))
                right["parent in top 5"].append(bool(parents & set(offered[:5])))
                right["original parent in top 5"].append(bool(set(truth.parents) & set(offered[:5])))
        seconds = (time.perf_counter() - started) / folds
        figures = ", ".join(f"{measure} {mean(hits):.3f}" for measure, hits in right.items())
        print(
            f"{name}: {len(right['relations'])} terms, {figures}; {seconds:.0f} s a fold",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5)

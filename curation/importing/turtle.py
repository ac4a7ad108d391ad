"""NuBBE's RDF, and our own, as flat rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product

import pyoxigraph

from curation import columns, rdf
from curation.columns import Cells
from curation.refusals import RefusedError
from pipeline import nubbe, sheets

FORMATS = {
    ".ttl": pyoxigraph.RdfFormat.TURTLE,
    ".turtle": pyoxigraph.RdfFormat.TURTLE,
    ".nt": pyoxigraph.RdfFormat.N_TRIPLES,
    ".jsonld": pyoxigraph.RdfFormat.JSON_LD,
}


def rows(data: bytes, suffix: str) -> Iterator[tuple[str, Cells]]:
    graph = _Graph()
    try:
        for triple in pyoxigraph.parse(sheets.decode(data), FORMATS[suffix]):
            graph.add(triple.subject.value, triple.predicate.value, triple.object.value)
    except (SyntaxError, AttributeError) as error:
        raise RefusedError(f"This is not valid {FORMATS[suffix].name}: {error}") from error
    for node in list(graph.nodes):
        yield from (
            (f"<{node}>", {column: text for column, text in cells.items() if text}) for cells in graph.rows_of(node)
        )


class _Graph:
    def __init__(self) -> None:
        self.nodes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))

    def add(self, node: str, predicate: str, value: str) -> None:
        self.nodes[node][predicate].append(value.strip())

    def one(self, node: str, predicate: str) -> str:
        return next(iter(self.nodes[node][predicate]), "")

    def cells(self, node: str, predicates: Mapping[str, str]) -> Cells:
        said = self.nodes[node]
        return {column: "; ".join(said[predicate]) for column, predicate in predicates.items() if said.get(predicate)}

    def provenance(self, node: str, names: Mapping[str, str]) -> Cells:
        source = self.one(node, rdf.PROV + "wasDerivedFrom")
        found = self.cells(source, rdf.PROVENANCE)
        found["curator"] = self.one(self.one(source, rdf.PROV + "wasAttributedTo"), rdf.LABEL)
        return {name: found.get(column, "") for name, column in zip(names, columns.PROVENANCE, strict=True)}

    def results(self, node: str) -> list[Cells]:
        tested = self.nodes[node][rdf.OURS + "result"]
        return [self.cells(one, rdf.RESULT) | self.provenance(one, columns.RESULT_PROVENANCE) for one in tested]

    def rows_of(self, node: str) -> Iterator[Cells]:
        said, paper = self.nodes[node], self.one(node, rdf.OURS + "paper")
        base = self.cells(paper, rdf.PAPER) | {"paperId": _uuid(paper)}
        if rdf.OURS + "Fact" in said[rdf.TYPE]:
            yield (
                base
                | self.cells(node, rdf.FACT)
                | self.provenance(node, columns.PROVENANCE)
                | {"rowKind": columns.FACT}
            )
        elif rdf.OURS + "Sample" in said[rdf.TYPE]:
            base |= self.cells(node, rdf.SAMPLE)
            yield base | {"rowKind": columns.SAMPLE}
            yield from (base | result | {"rowKind": columns.EXTRACT} for result in self.results(node))
        elif paper or any(predicate.startswith(nubbe.PREDICATES) for predicate in said):
            base |= self.cells(self.one(node, rdf.OURS + "sample"), rdf.SAMPLE) | self.cells(node, rdf.RECORD)
            base |= self.provenance(node, columns.PROVENANCE) | {"rowKind": columns.RECORD, "recordId": _uuid(node)}
            base["parentId"] = _uuid(self.one(node, rdf.OURS + "parent"))
            results = self.results(node)
            detailed = {result.get("testedActivity") for result in results}
            results += [{"bioActivity": name} for name in said[nubbe.predicate("bioActivity")] if name not in detailed]
            for result, kind in product(results or [{}], said[rdf.TYPE] or [""]):
                yield base | result | {"molType": kind}


def _uuid(node: str) -> str:
    return node.removeprefix(rdf.UUID) if node.startswith(rdf.UUID) else ""

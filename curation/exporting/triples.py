"""RDF. A compound's node has only what NuBBE's queries expect of it, and links to nodes that hold the rest."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import BinaryIO

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Triple

from curation import columns, rdf
from curation.columns import Cells
from curation.exporting import snapshot
from curation.exporting.snapshot import PaperData, Part
from curation.filters import Filter
from curation.importing.cleaning import NUMBERS
from curation.models import Term
from pipeline import nubbe
from pipeline.ontology.concepts import concept_iri

_known = cache(NamedNode)
_INTEGERS = {
    "year",
    "page",
    "taxonId",
    "geonamesId",
    *(name for name in nubbe.DESCRIPTORS if name.startswith("number")),
}
_DOUBLES = {*NUMBERS, "latitude", "longitude"}
_IN_ENGLISH = ("bioActivity", "collectionType")


def write_turtle(file: BinaryIO, wanted: Filter) -> None:
    pyoxigraph.serialize(_triples(wanted), file, pyoxigraph.RdfFormat.TURTLE, prefixes=rdf.PREFIXES)


def write_json_ld(file: BinaryIO, wanted: Filter) -> None:
    pyoxigraph.serialize(_triples(wanted), file, pyoxigraph.RdfFormat.JSON_LD, prefixes=rdf.PREFIXES)


def _triples(wanted: Filter) -> Iterator[Triple]:
    curators: set[str] = set()
    for paper in snapshot.papers(wanted, every_fact=True):
        if paper.records or paper.samples or paper.facts:
            yield from _paper(paper, curators)
    for name in sorted(curators):
        yield _link(_curator(name), rdf.TYPE, _known(rdf.PROV + "Agent"))
        yield _link(_curator(name), rdf.LABEL, Literal(name))
    yield from _definitions()


def _paper(data: PaperData, curators: set[str]) -> Iterator[Triple]:
    paper = _node(data.cells["paperId"])

    def provenance(node: NamedNode, part: Part) -> Iterator[Triple]:
        source = _derived(node.value, "provenance")
        yield _link(node, rdf.PROV + "wasDerivedFrom", source)
        yield _link(source, rdf.TYPE, _known(rdf.PROV + "Entity"))
        yield _link(source, rdf.PROV + "wasQuotedFrom", paper)
        yield from _said(source, part.provenance, rdf.PROVENANCE)
        if name := part.provenance["curator"]:
            curators.add(name)
            yield _link(source, rdf.PROV + "wasAttributedTo", _curator(name))

    def results(node: NamedNode, part: Part) -> Iterator[Triple]:
        yield from (_link(node, rdf.OURS + "result", _node(result.uid)) for result in part.results)
        for result in part.results:
            yield from _said(_node(result.uid), result.cells, rdf.RESULT)
            yield from provenance(_node(result.uid), result)

    yield _link(paper, rdf.TYPE, _known(rdf.PREFIXES["bibo"] + "Article"))
    yield from _said(paper, data.cells, rdf.PAPER)
    for record in data.records:
        node, sample = _node(record.uid), record.sample.cells if record.sample else {}
        yield from _said(node, {"doi": data.cells["doi"]} | sample | record.cells, rdf.RECORD)
        yield from (_link(node, rdf.TYPE, NamedNode(columns.class_iri(name))) for name in record.classes)
        for activity in dict.fromkeys(part.cells["bioActivity"] for part in [record, *record.results]):
            yield from _said(node, {"bioActivity": activity}, {"bioActivity": nubbe.predicate("bioActivity")})
        linked = {
            "paper": data.cells["paperId"],
            "sample": record.sample and record.sample.uid,
            "parent": record.cells["parentId"],
        }
        yield from (_link(node, rdf.OURS + name, _node(uid)) for name, uid in linked.items() if uid)
        yield from provenance(node, record)
        yield from results(node, record)
    for part in data.samples:
        node = _node(part.uid)
        yield _link(node, rdf.TYPE, _known(rdf.OURS + "Sample"))
        yield _link(node, rdf.OURS + "paper", paper)
        yield from _said(node, part.cells, rdf.SAMPLE)
        yield from results(node, part)
    for fact in data.facts:
        node = _derived(paper.value, fact.uid)
        yield _link(node, rdf.TYPE, _known(rdf.OURS + "Fact"))
        yield _link(node, rdf.OURS + "paper", paper)
        yield _link(node, rdf.OURS + "term", _node(fact.uid))
        yield from _said(node, fact.cells, rdf.FACT)
        yield from provenance(node, fact)


def _definitions() -> Iterator[Triple]:
    for term in Term.objects.filter(definition__isnull=False, root=None).order_by("pk"):
        node, definition = _node(str(term.uid)), term.definition or {}
        links = [(rdf.PREFIXES["rdfs"] + "subClassOf", parent) for parent in definition["parents"]]
        links += [(concept_iri(attribute["relation"]), attribute) for attribute in definition["attributes"]]
        yield _link(node, rdf.LABEL, Literal(term.value))
        for predicate, concept in links:
            yield _link(node, predicate, target := NamedNode(concept_iri(concept["id"])))
            yield _link(target, rdf.LABEL, Literal(concept["label"]))


def _said(node: NamedNode, cells: Cells, predicates: Mapping[str, str]) -> Iterator[Triple]:
    return (
        _link(node, predicate, _literal(column, cells[column]))
        for column, predicate in predicates.items()
        if cells.get(column)
    )


def _literal(column: str, text: str) -> Literal:
    kind = "integer" if column in _INTEGERS and text.isdecimal() else "double" if column in _DOUBLES else None
    with suppress(ValueError):
        kind = "dateTime" if column == "date" and datetime.fromisoformat(text).isoformat() == text else kind
    if kind:
        return Literal(text, datatype=_known(rdf.PREFIXES["xsd"] + kind))
    return Literal(text, language="en") if column in _IN_ENGLISH else Literal(text)


def _link(node: NamedNode, predicate: str, value: NamedNode | Literal) -> Triple:
    return Triple(node, _known(predicate), value)


def _node(uid: str) -> NamedNode:
    return NamedNode(rdf.UUID + uid)


def _derived(*parts: str) -> NamedNode:
    """The same IRI in every export."""
    return _node(str(uuid.uuid5(uuid.NAMESPACE_URL, " ".join(parts))))


def _curator(name: str) -> NamedNode:
    return _derived(rdf.OURS + "curator", name)

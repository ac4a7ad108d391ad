"""The graph of papers and values: as GraphML, and as a folder that `benchmark` reads."""

import zipfile
from pathlib import PurePath
from typing import BinaryIO

import networkx as nx

from curation import corpus, files
from curation.filters import Filter
from curation.models import Paper
from pipeline import nubbe, sheets
from pipeline.graph.building import GraphPaper, build
from pipeline.graph.neighbours import PAPER


def _key(paper: Paper) -> str:
    return paper.doi or str(paper.uid)


def write_graphml(file: BinaryIO, wanted: Filter) -> None:
    values, _ = corpus.curated_values(wanted.papers())
    papers = Paper.objects.select_related("file").in_bulk(values)
    titles = {_key(paper): str(paper) for paper in papers.values()}
    network = build([GraphPaper(_key(papers[pk]), None, values=frozenset(values[pk])) for pk in sorted(values)]).network
    for node, data in network.nodes(data=True):
        texts = {"kind": node.kind, "key": node.key, "label": titles[node.key] if node.kind == PAPER else node.key}
        data.update({name: "".join(filter(str.isprintable, text)) for name, text in texts.items()})
    nx.write_graphml(nx.convert_node_labels_to_integers(network), file)


def write_benchmark(file: BinaryIO, wanted: Filter) -> None:
    """Only finished and imported papers. One with no DOI goes by its id."""
    curated = wanted.papers().filter(pk__in=Paper.objects.curated()).exclude(file=None)
    values, _ = corpus.curated_values(curated)
    column_of = {str(prop): column for prop, column in nubbe.PROPERTY_COLUMNS.items()}
    listing, rows = [["doi", "file"]], [list(nubbe.COLUMNS)]
    with zipfile.ZipFile(file, "w") as archive:
        for paper in curated.select_related("file").order_by("pk"):
            if paper.file:
                listing.append([_key(paper), f"papers/{paper.pk}{PurePath(paper.file.name).suffix}"])
                archive.writestr(listing[-1][1], files.fetch(paper.file.stored))
            for kind, value in sorted(values[paper.pk]):
                cells = {"doi": _key(paper), column_of.get(kind, kind): value}
                rows.append([cells.get(column, "") for column in nubbe.COLUMNS])
        archive.writestr("papers.csv", b"".join(sheets.csv_chunks(listing)))
        archive.writestr("flat-data.csv", b"".join(sheets.csv_chunks(rows)))

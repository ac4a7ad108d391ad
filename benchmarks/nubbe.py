"""NuBBE's papers and compounds from the data folder, for the benchmarks that use all of them."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pyoxigraph

from pipeline.cells import values_in
from pipeline.evaluation.folder import cached_document
from pipeline.leads.knowledge import Report
from pipeline.properties import Property
from pipeline.reading.document import Document, UnreadableError
from pipeline.reading.doi import normalise
from pipeline.sheets import read_table


def documents(data: Path) -> dict[str, Document]:
    found = {}
    for folder in (data / "natuke", data / "nubbe-unseen"):
        for row in read_table(folder / "papers.csv", ["doi", "file"]):
            try:
                found[str(normalise(row["doi"])).lower()] = cached_document(folder / row["file"])
            except UnreadableError as error:
                print(f"{row['file']}: {error}", file=sys.stderr)
    return found


def reports(data: Path, papers: dict[str, Document]) -> list[Report]:
    """Dated by the year that is read from each paper's text or, where it states none, the latest that it cites."""
    compounds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for triple in pyoxigraph.parse(path=data / "nubbe.ttl", format=pyoxigraph.RdfFormat.TURTLE):
        compounds[str(triple.subject)][triple.predicate.value.rpartition("/")[2]].append(
            getattr(triple.object, "value", "")
        )
    found = []
    for said in compounds.values():
        doi = str(normalise(said["doi"][0])).lower()
        species = [value for cell in said["collectionSpecie"] for _, value in values_in(Property.SPECIES, cell)]
        activities = [
            value for cell in said["biologicalActivity"] for _, value in values_in(Property.BIOACTIVITY, cell)
        ]
        classes = [iri.rpartition("/")[2] for iri in said["22-rdf-syntax-ns#type"]]
        year = (papers[doi].year or _latest_year(papers[doi])) if doi in papers else None
        found.append(
            Report(doi, year, said["smile"][0], "", next(iter(species), ""), tuple(activities), tuple(classes))
        )
    return found


def _latest_year(paper: Document) -> int | None:
    cited = Counter(
        int(year)
        for p in paper.paragraphs
        for year in re.findall(r"(?<![\w.–-])(?:19[5-9]|20[01])\d(?![\w–-])", p.text)
    )
    # A stray number, such as a page or an instrument, stands years apart from the rest.
    return max((year for year in cited if cited[year] + cited[year - 1] + cited[year - 2] > 1), default=None)

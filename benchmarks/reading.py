"""Measures the PDF reader against the publishers' own metadata and JATS XML.

python -m benchmarks.reading DATA [--errors] [--scans N]
"""

import argparse
import csv
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pymupdf
from rapidfuzz import fuzz

from pipeline.reading import files, sentences, tables
from pipeline.reading.document import Document, Section
from pipeline.reading.sections import BODY, FLOATS

# Its XML is another version of the text than its PDF.
DIFFERENT_XML = "PMC5427463"
SHORTEST_SENTENCE = 30


def key(text: str) -> str:
    """Latin letters and digits."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def metadata(row: dict[str, str], paper: Document) -> Iterator[tuple[str, bool, object]]:
    yield "DOI right, or rightly none", (paper.doi or "").lower() == row["doi"].lower(), paper.doi
    yield "title right", key(paper.title or "") == key(row["title"]), paper.title
    yield "year right", str(paper.year) == row["year"], paper.year
    yield "journal given", paper.journal is not None, None


def body(truth: Document, paper: Document, pdf: Path) -> Iterator[tuple[str, bool, object]]:
    plain = key("".join(page.get_text() for page in pymupdf.open(pdf).pages()))
    prose = [(key(p.text), p.section) for p in paper.paragraphs if p.section not in FLOATS]
    everything = "".join(text for text, _ in prose)
    for paragraph in truth.paragraphs:
        if paragraph.section in BODY and not paragraph.heading:
            for sentence in sentences.split(paragraph.text):
                if len(wanted := key(sentence)) >= SHORTEST_SENTENCE:
                    found = [section for text, section in prose if wanted in text]
                    yield "sentences in plain PyMuPDF text", wanted in plain, None
                    yield "sentences in the prose", wanted in everything, None
                    yield "sentences whole in one paragraph", bool(found), sentence
                    if found:
                        yield "of those, in the right section", paragraph.section in found, (found[0], sentence[:60])
    surnames = [[key(name.split()[-1]) for name in one.authors] for one in (truth, paper)]
    yield "author list right", surnames[0] == surnames[1], paper.authors


def rows_of(paper: Document) -> list[tuple[str, ...]]:
    found = (row for p in paper.paragraphs if p.section == Section.TABLE for row in tables.cells(p))
    return [cells for row in found if len(cells := tuple(filter(None, map(key, row)))) > 1]


def table_rows(truth: Document, paper: Document) -> Iterator[tuple[str, bool, object]]:
    read = set(rows_of(paper))
    for row in rows_of(truth):
        yield "table rows with every cell right", row in read, row


def as_scan(row: dict[str, str], pdf: Path, paper: Document) -> Iterator[tuple[str, bool, object]]:
    """The species are the italic binomials of the title."""
    scan = pymupdf.open()
    for page in pymupdf.open(pdf).pages(0, 1):
        scan.new_page(width=page.rect.width, height=page.rect.height).insert_image(
            page.rect, pixmap=page.get_pixmap(dpi=200)
        )
    read = files.read_bytes(scan.tobytes(deflate=True), pdf.name)
    yield "scans: title 95% alike", fuzz.ratio(key(read.title or ""), key(row["title"])) >= 95, read.title
    text = " ".join(p.text for p in read.paragraphs if p.section != Section.REFERENCES)
    italics = {p.text[start:end] for p in paper.paragraphs for start, end in p.italics}
    for species in re.findall(r"[A-Z][a-z]{2,} [a-z]{3,}", row["title"]):
        if species in italics:
            yield "scans: species of the title found", species in text, species


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds open-access/")
    parser.add_argument("--errors", action="store_true", help="list what was missed")
    parser.add_argument("--scans", type=int, default=0, help="also read the first page of N papers as an image")
    options = parser.parse_args()
    folder = options.data / "open-access"
    right, total, seconds = Counter[str](), Counter[str](), []
    with (folder / "manifest.csv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest))
    for number, row in enumerate(rows):
        pdf = folder / row["file"]
        start = time.process_time()
        paper = files.read(pdf)
        seconds.append((time.process_time() - start) / len(paper.page_sizes))
        checks = list(metadata(row, paper))
        if pdf.with_suffix(".xml").exists() and pdf.stem != DIFFERENT_XML:
            truth = files.read(pdf.with_suffix(".xml"))
            checks += [*body(truth, paper, pdf), *table_rows(truth, paper)]
        if number < options.scans:
            checks += as_scan(row, pdf, paper)
        for name, passed, detail in checks:
            right[name] += passed
            total[name] += 1
            if options.errors and not passed and detail is not None:
                print(f"{pdf.stem}: {name}: {detail}")
    for name, count in total.items():
        print(f"| {name} | {right[name]} of {count} | {right[name] / count:.1%} |")
    print(f"Read in {10 * median(seconds):.2f} s of CPU for 10 pages (median)")


if __name__ == "__main__":
    main()

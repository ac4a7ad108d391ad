import contextlib
import textwrap

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.reading import tables
from pipeline.reading.document import Document, UnreadableError
from pipeline.reading.files import read_bytes
from tests.reading import papers
from tests.reading.papers import section_of

BLOCKS = [papers.TITLE, *(text for heading, parts in papers.SECTIONS.items() for text in (heading, *parts))]
FILLER = " ".join([papers.RESULTS.replace("first", "second")] * 14)


def read(text, encoding="utf-8"):
    return read_bytes(text.encode(encoding), "paper.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("joint", ["\n\n", "\r\n\r\n", "\n"])
def test_a_typed_paper_has_its_title_and_sections(joint, encoding):
    paper = read(joint.join(BLOCKS), encoding)
    assert (paper.title, paper.doi) == (papers.TITLE, None)
    assert papers.sections_found(paper) == papers.EXPECTED


@pytest.mark.parametrize("joint", ["\n\n", "\n"])
def test_wrapped_lines_become_paragraphs(joint):
    paper = read(joint.join(textwrap.fill(block, 70, break_on_hyphens=False) for block in BLOCKS))
    assert papers.sections_found(paper) == papers.EXPECTED


def test_a_dump_with_no_line_breaks_is_cut_at_its_headings():
    opening = f"J. Test Chem. 21 (2008) 1-9 {papers.TITLE} Ann B. Placeholder, Bob Example Department of Tests, Nowhere"
    paper = read(" ".join([opening, *BLOCKS[1:]]).replace("Acknowledgements", f"{FILLER} Acknowledgements"))
    assert (paper.title, paper.year) == (papers.TITLE, 2008)
    assert section_of(paper, "Department of Tests") == "front"
    assert {text: section_of(paper, text[:50]) for text in papers.EXPECTED} == papers.EXPECTED


def test_methods_that_the_page_order_put_after_the_references_are_not_references():
    blocks = [papers.TITLE, "Results", FILLER, "Experimental", "Melting points are uncorrected.", "References"]
    paper = read("\n\n".join([*blocks, *papers.REFERENCES, papers.METHODS]))
    assert section_of(paper, papers.METHODS) == "methods"


def test_a_paper_with_no_headings_is_classified():
    paper = read(
        "\n\n".join([papers.TITLE, papers.ABSTRACT, "Keywords: amides", FILLER, papers.THANKS, *papers.REFERENCES])
    )
    found = [section_of(paper, text) for text in ("second of the amides", papers.THANKS, papers.REFERENCES[0])]
    assert found == ["results", "acknowledgement", "references"]


def test_portuguese_headings_are_known():
    paper = read("Amidas\n\nPARTE EXPERIMENTAL\n\nAs folhas foram coletadas.\n\nAGRADECIMENTOS\n\nAo CNPq.")
    assert [section_of(paper, text) for text in ("folhas", "CNPq")] == ["methods", "acknowledgement"]


def test_the_labels_of_a_structured_abstract_start_no_section():
    abstract = ["Abstract", "Background: Moulds spoil food.", "Results: Two amides were active."]
    paper = read("\n\n".join([papers.TITLE, *abstract, *BLOCKS[3:]]))
    assert section_of(paper, "Two amides were active") == "abstract"


def test_a_title_and_one_paragraph_is_an_abstract():
    paper = read(f"{papers.TITLE}.\n\nTwo amides were found.")
    assert (paper.title, section_of(paper, "Two amides")) == (papers.TITLE, "abstract")


def test_tab_separated_lines_are_a_table():
    paper = read(f"{papers.TITLE}\n\n{papers.RESULTS}\n\nCompound\t%\nlimonene\t4.1")
    assert tables.cells(paper.paragraphs[-1]) == [["Compound", "%"], ["limonene", "4.1"]]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*BLOCKS, FILLER, "\n", "\n\n", "Funding:", "\t", "- "]) | st.text(), max_size=12))
def test_any_text_is_refused_or_survives_json(pieces):
    with contextlib.suppress(UnreadableError):
        paper = read(" ".join(pieces))
        assert all(paragraph.text.strip() for paragraph in paper.paragraphs)
        assert msgspec.json.decode(msgspec.json.encode(paper), type=Document) == paper

import contextlib

import msgspec
import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.reading import limits, pages, tables
from pipeline.reading.document import Document, UnreadableError
from pipeline.reading.files import read_bytes
from tests.pdfs import encrypted, make_pdf, scanned
from tests.reading import papers
from tests.reading.papers import section_of

PAPER = make_pdf(papers.TITLE, papers.SECTIONS, "10.1000/own.7", year=2019)


def read(data):
    return read_bytes(data, "paper.pdf")


def drawn(*texts, rotation=0):
    """A page of (x, y, text) or (x, y, text, font), in the order given."""
    pdf = pymupdf.open()
    page = pdf.new_page()
    for x, y, text, *font in texts:
        page.insert_text((x, y), text, fontsize=10, fontname=font[0] if font else "tiro")
    page.set_rotation(rotation)
    return pdf.tobytes()


def in_a_line(*runs):
    x, texts = 72, []
    for text, font in runs:
        texts.append((x, 200, text, font))
        x += pymupdf.get_text_length(text, font, 10)
    return read(drawn(*texts)).paragraphs[0].text


def cells(paper):
    (table,) = (paragraph for paragraph in paper.paragraphs if paragraph.section == "table")
    return tables.cells(table)


def test_a_paper_gives_its_metadata_and_sections():
    paper = read(PAPER)
    assert (paper.title, paper.doi, paper.year) == (papers.TITLE, "10.1000/own.7", 2019)
    assert (paper.journal, paper.authors) == ("Journal of Test Papers", ("Ann Placeholder", "Bob Example"))
    assert papers.sections_found(paper) == papers.EXPECTED
    assert msgspec.json.decode(msgspec.json.encode(paper), type=Document) == paper


def test_a_cited_doi_is_never_the_papers():
    assert read(make_pdf(papers.TITLE, papers.SECTIONS)).doi is None


def test_a_paragraph_runs_across_columns_and_pages_without_the_running_heads():
    long = " ".join(f"Fraction {number} of the extract was dried and weighed again" for number in range(260)) + "."
    paper = read(make_pdf(papers.TITLE, {"Results": [long, papers.RESULTS]}, columns=2))
    (paragraph,) = (one for one in paper.paragraphs if "Fraction" in one.text)
    assert paragraph.text == long
    assert (paragraph.page_at(0), paragraph.page_at(len(long) - 1)) == (1, 3)
    assert not any("Journal of Test" in one.text for one in paper.paragraphs)


def test_columns_are_read_in_order_when_the_file_draws_them_line_by_line():
    left = ["The leaves of the plant were gathered in the dry", "season and they were kept in the shade until the"]
    right = ["weight no longer changed, and afterwards they were", "ground into a powder in a mill with steel blades."]
    lines = [(x, 200 + 12 * row, column[row]) for row in (0, 1) for x, column in ((72, left), (310, right))]
    assert [paragraph.text for paragraph in read(drawn(*lines)).paragraphs] == [" ".join(left + right)]


def test_hyphens_at_line_ends():
    lines = ["We measured how strong was the anti-", "fungal action of the new and rare ent-", "kaurene."]
    paper = read(drawn(*((72, 200 + 12 * row, line) for row, line in enumerate(lines))))
    assert paper.paragraphs[0].text.endswith("antifungal action of the new and rare ent-kaurene.")


def test_a_letter_in_a_font_of_its_own_before_a_unit_is_micro():
    assert (
        in_a_line(("It acted at 5 ", "tiro"), ("m", "cour"), ("M but not at 5 mM.", "tiro"))
        == "It acted at 5 µM but not at 5 mM."
    )


def test_the_symbol_font_is_greek():
    assert in_a_line(("It held ", "tiro"), ("b", "symb"), ("-pinene.", "tiro")) == "It held β-pinene."


def test_an_accent_joins_the_letter_that_it_is_printed_over():
    x = 72 + pymupdf.get_text_length("It grows in Bel", "tiro", 10)
    paper = read(drawn((72, 200, "It grows in Bel"), (x + 0.5, 200, "´"), (x, 200, "em today.")))
    assert paper.paragraphs[0].text == "It grows in Belém today."


def test_italics_are_kept():
    paper = read(make_pdf(papers.TITLE, ["Leaves of <i>Piper aduncum</i> were dried."]))
    assert [p.text[start:end] for p in paper.paragraphs for start, end in p.italics] == ["Piper aduncum"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_words_box_is_where_the_page_shows_it(rotation):
    data = drawn((100, 200, "Amides"), rotation=rotation)
    (word,) = read(data).paragraphs[0].words
    box = (word.x0, word.y0, word.x1, word.y1)

    def ink(clip):
        return sum(value < 128 for value in pymupdf.Pixmap(pages.render(data, 1, 1, clip)).samples)

    assert ink(box) == ink(None) > 0


def test_rendering_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIXELS", 50_000)
    picture = pymupdf.Pixmap(pages.render(PAPER, 1, 1_000))
    assert 40_000 < picture.width * picture.height <= 50_000
    with pytest.raises(UnreadableError, match="no page 9"):
        pages.render(PAPER, 9, 1)


def test_a_table_with_no_rules_is_read_as_cells_across_pages():
    rows = [["No.", "Compound", "RI", "%"]]
    rows += [[str(n), f"methyl ester {n}", str(900 + n), "" if n % 7 == 0 else f"{n / 10:.1f}"] for n in range(1, 80)]
    paper = read(
        make_pdf(papers.TITLE, {"Results": [papers.RESULTS, "Table 1. Composition of the oil.", rows, papers.METHODS]})
    )
    assert cells(paper) == rows
    assert [section_of(paper, text) for text in ("Composition of the oil", papers.METHODS)] == ["caption", "results"]


@pytest.mark.parametrize("numbers_at", [0, 5.5])
def test_a_name_on_two_lines_is_one_cell(numbers_at):
    rows = [(220, "Compound", "RI", "Area"), (236, "limonene", "1024", "4.1"), (252, "linalool", "1095", "2.0")]
    rows += [(268 + numbers_at, "", "1500", "0.3"), (295, "cedrol", "1600", "9.9")]
    texts = [(x, y, text) for y, *row in rows for x, text in zip((72, 200, 260), row, strict=True) if text]
    texts += [(72, 268, "cadina-1,4-dien-"), (72, 279, "3-yl acetate")]
    paper = read(drawn((72, 200, "Table 1. Composition of the oil."), *sorted(texts, key=lambda text: text[1])))
    assert cells(paper)[3:] == [["cadina-1,4-dien-3-yl acetate", "1500", "0.3"], ["cedrol", "1600", "9.9"]]


def test_a_scan_gives_its_title_and_species():
    paper = read(scanned(make_pdf(papers.TITLE, {"Experimental": "Leaves of <i>Casearia sylvestris</i> were dried."})))
    assert paper.title == papers.TITLE
    assert section_of(paper, "Casearia sylvestris") == "methods"


def test_a_garbled_text_layer_is_read_from_the_picture():
    pdf = pymupdf.open(stream=scanned(make_pdf(papers.TITLE, [papers.METHODS])))
    pdf[0].insert_text((50, 300), ("7KH$%OHD9HV Z#UH&F2OOHFW@G " * 4 + "\n") * 20, fontsize=6, render_mode=3)
    assert section_of(read(pdf.tobytes()), "collected in Araraquara")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (encrypted(PAPER), "encrypted"),
        (PAPER[: len(PAPER) // 2], "truncated"),
        (b"\n<!DOCTYPE html><html><body>403</body></html>", "HTML"),
        (b"Access denied", "not a PDF"),
        (b"\x89PNG\r\n", "image"),
        (drawn(), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(data)


@pytest.mark.parametrize("limit", ["MAX_PAGES", "MAX_BYTES"])
def test_a_file_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(UnreadableError, match="limit"):
        read(PAPER)


PIECES = st.sampled_from(
    [
        "Table 1.",
        "1",
        "2.5",
        "a-",
        "-",
        "Results",
        "Funding:",
        "Keywords:",
        "´",
        "(x)",
        papers.TITLE,
        papers.RESULTS[:70],
    ]
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.tuples(st.sampled_from([72, 110, 200, 330]), st.integers(2, 20).map(lambda row: row * 6), PIECES),
        min_size=1,
        max_size=25,
    )
)
def test_any_arrangement_of_words_is_read_with_boxes_inside_its_text(texts):
    with contextlib.suppress(UnreadableError):
        for paragraph in read(drawn(*texts)).paragraphs:
            assert all(0 <= word.start < word.end <= len(paragraph.text) for word in paragraph.words)


def test_funding_in_a_margin_does_not_end_the_introduction():
    sections = {
        "Introduction": [papers.ABSTRACT],
        "Funding": [papers.THANKS, papers.INTRODUCTION],
        "Results": papers.RESULTS,
    }
    paper = read(make_pdf(papers.TITLE, sections))
    assert [section_of(paper, text) for text in (papers.THANKS, papers.INTRODUCTION)] == [
        "acknowledgement",
        "introduction",
    ]


def test_a_journals_doi_stem_is_not_the_papers_doi_though_a_doi_may_have_no_digit():
    assert read(make_pdf(papers.TITLE, papers.SECTIONS, "10.1002/tp")).doi is None
    assert read(make_pdf(papers.TITLE, papers.SECTIONS, "10.5555/pepper")).doi == "10.5555/pepper"


@pytest.mark.parametrize(
    ("x", "step", "numbers_first"), [(30, 1, True), (30, 1, False), (560, 1, False), (30, 5, False)]
)
def test_a_manuscripts_line_numbers_are_dropped(x, step, numbers_first):
    lines = [
        (72, 100 + 20 * n, f"and then fraction {n} of the extract was dried, weighed and kept in the cold")
        for n in range(30)
    ]
    numbers = {n: (x, 100 + 20 * n, str(100 + n)) for n in range(0, 30, step)}
    mixed = [text for n, line in enumerate(lines) for text in sorted(filter(None, (line, numbers.get(n))))]
    numbered = read(drawn(*numbers.values(), *lines) if numbers_first else drawn(*mixed))
    assert [p.text for p in numbered.paragraphs] == [p.text for p in read(drawn(*lines)).paragraphs]


def test_a_table_that_fills_a_page_keeps_its_numbers():
    rows = [
        (x, 100 + 15 * n, text) for n in range(30) for x, text in ((72, str(n + 1)), (120, "limonene"), (300, "1.5"))
    ]
    assert [row[0] for row in cells(read(drawn(*rows)))][1:4] == ["2", "3", "4"]

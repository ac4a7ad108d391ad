import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.reading import dictionaries, tables
from pipeline.reading.dictionaries import Dictionary, Entry
from pipeline.reading.document import Document, Paragraph, Section, UnreadableError
from pipeline.reading.files import read_bytes
from tests.reading import papers

ARTICLE = f"""<article><front><journal-meta><journal-title>Test Papers</journal-title></journal-meta><article-meta>
<article-id pub-id-type="doi">10.1000/own.7</article-id>
<title-group><article-title>Amides of <italic>Piper aduncum</italic></article-title></title-group>
<contrib-group><contrib><name><surname>Placeholder</surname>
<given-names>Ann</given-names></name></contrib></contrib-group>
<pub-date pub-type="epub"><year>2018</year></pub-date><pub-date pub-type="ppub"><year>2019</year></pub-date>
<abstract><sec><title>Results</title><p>{papers.ABSTRACT}</p></sec></abstract></article-meta></front>
<body><p>{papers.INTRODUCTION}</p>
<sec><title>Experimental</title><sec><title>Plants</title><p>{papers.METHODS}</p></sec></sec>
<sec><title>Discussion</title><p>{papers.RESULTS}
<table-wrap><label>Table 1</label><caption><p>The oil.</p></caption><table>
<tr><th rowspan="2">Compound</th><th colspan="2">%</th></tr><tr><th>leaf</th><th>root</th></tr>
<tr><td>limonene</td><td/><td>4.1</td></tr></table></table-wrap></p></sec></body>
<back><fn-group><fn fn-type="financial-disclosure"><p>{papers.THANKS}</p></fn></fn-group>
<ref-list><ref><mixed-citation>{papers.REFERENCES[1]}</mixed-citation></ref></ref-list></back></article>"""


def read(xml):
    return read_bytes(xml.encode(), "paper.xml")


def test_jats_gives_metadata_sections_and_italics():
    paper = read(ARTICLE)
    assert (paper.doi, paper.title, paper.year) == ("10.1000/own.7", "Amides of Piper aduncum", 2019)
    assert (paper.journal, paper.authors) == ("Test Papers", ("Ann Placeholder",))
    assert papers.sections_found(paper) == papers.EXPECTED
    assert paper.paragraphs[0].italics == ((10, 23),)


def test_cells_that_span_keep_the_columns_aligned():
    caption, table = (p for p in read(ARTICLE).paragraphs if p.section in ("caption", "table"))
    assert caption.text == "Table 1 The oil."
    assert tables.cells(table) == [["Compound", "%", ""], ["", "leaf", "root"], ["limonene", "", "4.1"]]


def test_outside_entities_are_not_loaded_and_named_characters_are_kept(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("OUTSIDE")
    doctype = f'<!DOCTYPE article SYSTEM "absent.dtd" [<!ENTITY x SYSTEM "{outside.as_uri()}">]>'
    paper = read(f"{doctype}<article><body><p>&x;&alpha;-Pinene</p></body></article>")
    assert [paragraph.text for paragraph in paper.paragraphs] == ["α-Pinene"]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [(ARTICLE[:500], "truncated"), ("<?xml version='1.0'?><a/>", "not a JATS"), ("<article/>", "no text")],
)
def test_bad_xml_is_refused_with_its_cause(xml, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(xml)


def test_dictionary_terms_are_matched_by_sentence_outside_the_references():
    dictionary = dictionaries.parse(
        b'<dictionary title="d"><entry term="steam distillation" wikidataID="Q1"><synonym>HD</synonym></entry>'
        b'<entry term="steam"/><entry term="berry"/></dictionary>'
    )
    methods = Paragraph("Berries gave oil by Steam-distillation. HD is slow, hd is not.", Section.METHODS, page=3)
    found = dictionaries.match(dictionary, Document((methods, Paragraph("On steam.", Section.REFERENCES))))
    assert [(match.term, match.text) for match in found] == [
        ("berry", "Berries"),
        ("steam distillation", "Steam-distillation"),
        ("steam distillation", "HD"),
    ]
    assert (found[2].sentence, found[2].page, found[2].section) == ("HD is slow, hd is not.", 3, "methods")


def test_other_xml_is_no_dictionary():
    with pytest.raises(UnreadableError, match="not an ami dictionary"):
        dictionaries.parse(ARTICLE.encode())


TERMS = st.lists(st.text("abα<&\"'-3", min_size=1), min_size=1, max_size=3).map(" ".join)
ENTRIES = st.builds(Entry, TERMS, st.lists(TERMS, max_size=3).map(tuple), st.none() | st.just("Q42"))


@settings(derandomize=True, deadline=None)
@given(st.builds(Dictionary, TERMS, st.lists(ENTRIES, min_size=1, max_size=5).map(tuple)))
def test_a_saved_dictionary_loads_the_same(dictionary):
    assert dictionaries.parse(dictionaries.dump(dictionary)) == dictionary

import json

import msgspec
import pytest

from pipeline.reading.document import Document, Paragraph, Section
from pipeline.reading.profile import Funder, Profile, as_json, profile
from tests.reading import papers


def profile_of(text, section):
    return profile(Document((Paragraph(text, section),)))


@pytest.mark.parametrize("spelling", ["GC/MS", "GC–MS", "Gas chromatography-mass spectrometry", "CG-EM"])
def test_spellings_of_a_technique_have_one_name(spelling):
    assert profile_of(f"The oil was analysed ({spelling}).", Section.METHODS).techniques == ("GC-MS",)


def test_a_technique_in_a_reference_was_not_used():
    assert profile_of("A review of HPLC.", Section.REFERENCES).techniques == ()


def test_funders_have_their_grants_and_countries():
    thanks = (
        "This work was supported by the Fundação de Amparo à Pesquisa do Estado de São Paulo (FAPESP, 2019/01234-5) "
        "and by grant AB-1234 from the Example Science Foundation, Kenya. We thank Sample University for the spectra."
    )
    assert profile_of(thanks, Section.ACKNOWLEDGEMENT).funders == (
        Funder("FAPESP", ("2019/01234-5",), "Brazil"),
        Funder("Example Science Foundation", ("AB-1234",), "Kenya"),
    )


def test_keyphrases_are_the_authors_then_those_that_recur():
    keywords = Paragraph("Keywords: Piperaceae; moulds", Section.FRONT)
    abstract = Paragraph(
        "The essential oil of Piper aduncum is rare. We sold the essential oil of P. aduncum.", Section.ABSTRACT
    )
    found = profile(Document((keywords, abstract))).keyphrases
    assert (found[:2], set(found[2:4])) == (("Piperaceae", "moulds"), {"essential oil", "Piper aduncum"})


def test_a_profile_can_be_stored_and_printed():
    paper = Document((Paragraph(papers.THANKS, Section.ACKNOWLEDGEMENT, page=2),), year=2019)
    found = profile(paper)
    assert msgspec.json.decode(msgspec.json.encode(found), type=Profile) == found
    line = json.loads(json.dumps(as_json("a.pdf", paper, found)))
    assert list(line) == ["file", "doi", "title", "year", "journal", "authors", "keyphrases", "funders", "paragraphs"]
    assert line["paragraphs"] == [{"section": "acknowledgement", "page": 2, "text": papers.THANKS}]

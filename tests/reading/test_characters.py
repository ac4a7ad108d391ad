import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.reading import characters, doi, sentences
from pipeline.reading.hyphens import Spelling

seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("dumped", "printed"),
    [
        ("Sa˜o Paulo and Ribeira˜o Preto", "São Paulo and Ribeirão Preto"),
        ("Qu´ımica, S˜ao Carlos, Ciˆencias, Bel´em", "Química, São Carlos, Ciências, Belém"),
        ("Fundac¸a˜o do Ceara´, Quı´mica", "Fundação do Ceará, Química"),
        ("puriﬁed ﬂavones", "purified flavones"),
        ("anti\x00fun\x02gal", "antifungal"),
        ("5 \uf06dM of \uf061-pinene", "5 µM of α-pinene"),
        ("0.8 lM and 10 lg/mL", "0.8 µM and 10 µg/mL"),
        ("C-2´ and 5 mM", "C-2′ and 5 mM"),
    ],
)
def test_dumped_characters_are_repaired(dumped, printed):
    assert characters.repair(dumped) == printed


@seeded
@given(st.text())
def test_repaired_text_has_no_nul_and_can_be_stored(text):
    assert b"\0" not in characters.repair(text).encode()


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("anti- fungal", "antifungal"),
        ("anti- inflammatory", "anti-inflammatory"),
        ("3-O- methyl", "3-O-methyl"),
        ("3- O-methyl", "3-O-methyl"),
        ("ent- kaurene", "ent-kaurene"),
        ("α- pinene", "α-pinene"),
        ("trans- ferred", "transferred"),
        ("mono- and diterpenes", "mono- and diterpenes"),
        ("GC- MS", "GC-MS"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_if_it_is_the_names(broken, whole):
    assert Spelling(broken).mend(broken) == whole


def test_the_papers_own_spelling_settles_a_hyphen():
    assert Spelling("a semi-synthetic ester").mend("semi- synthetic") == "semi-synthetic"


@pytest.mark.parametrize(
    "expected",
    [
        ["Leaves of P. aduncum L. were dried.", "They gave 2 g (Fig. 2)."],
        ["Xylaria sp. CY-3 was studied by Example et al. (2001).", "It grew well."],
        ["We studied Piper aduncum L.", "The oil was active.12,13", "α-Pinene was not."],
        ["Casearia sylvestris Sw. (Salicaceae) is a tree.", "Dr. A. B. Example named it."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences.split(" ".join(expected)) == expected


@seeded
@given(st.text("Ab. ?\n(1"))
def test_sentences_hold_all_the_text_in_order(text):
    assert "".join("".join(sentences.split(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "written",
    [
        "10.1000/S01(98)Ab-7",
        " DOI: 10.1000/S01(98)Ab-7. ",
        "https://doi.org/10.1000/S01%2898%29Ab-7",
        "doi.org/10.1000/S01(98)Ab-7",
        "(doi:10.1000/ S01(98)Ab-7)",
        "https://publisher.example/doi/full/10.1000/S01(98)Ab-7?via=mail",
    ],
)
def test_a_doi_is_recognised_however_it_is_written(written):
    assert doi.normalise(written) == "10.1000/S01(98)Ab-7"


@pytest.mark.parametrize("written", ["", "n/a", "10.5 mg/mL", "10.1000/", "10.1000/.", "https://example.org/paper"])
def test_what_is_not_a_doi_gives_none(written):
    assert doi.normalise(written) is None


@seeded
@given(st.text("abX09.-()/ ;<>"))
def test_a_normalised_doi_stays_as_it_is(suffix):
    bare = doi.normalise(f"10.1000/{suffix}")
    assert bare is None or doi.normalise(bare) == bare

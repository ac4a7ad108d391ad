import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import quantities, sheets, structures
from pipeline.cells import values_in
from pipeline.properties import Property

cell = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12).map(str.strip)


@given(st.lists(st.tuples(cell, cell, cell), max_size=5))
def test_any_cells_come_back_from_csv_unchanged_and_none_is_a_formula(rows):
    read = sheets.parse_rows(b"".join(sheets.csv_chunks([("a", "b", "c"), *rows])))[1:]
    assert [tuple(map(sheets.restore, row)) for row in read] == rows
    assert not any(text.startswith(("=", "+", "@")) for row in read for text in row)


@given(st.floats(allow_nan=False, min_value=-1e30, max_value=1e30))
def test_a_written_number_is_read_back(value):
    assert quantities.number(quantities.written(value)) == value


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("12,5", "", 12.5),
        ("0,125", "", 0.125),
        ("1,234", ",", 1.234),
        ("1,234", ".", 1234),
        ("1.234,5", "", 1234.5),
        ("1,234.5", "", 1234.5),
        ("−0.5", "", -0.5),
        ("1 200", "", 1200),
        ("１２．５", "", 12.5),
    ],
)
def test_numbers_are_read_as_people_write_them(text, mark, value):
    assert quantities.number(text, mark) == value


@pytest.mark.parametrize("text", ["1,234", "1.2.3", "12 mg", "nan", "1e999"])
def test_what_is_ambiguous_or_no_number_is_refused(text):
    with pytest.raises(ValueError, match=text):
        quantities.number(text)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("12.5 ± 0.3", ("=", 12.5)),
        ("> 100", (">", 100)),
        ("3.1a (2.9-3.3)", ("=", 3.1)),
        ("<=2", ("≤", 2)),
        ("n.d.", None),
    ],
)
def test_potencies(text, read):
    assert quantities.potency(text) == read


@pytest.mark.parametrize(
    ("prop", "text", "values"),
    [
        (
            "name",
            "3,4-dihydroxybenzoic acid; protocatechuic acid",
            ["3,4-dihydroxybenzoic acid", "protocatechuic acid"],
        ),
        ("species", "Piper nigrum (Piperaceae),Senna alata", ["Piper nigrum (Piperaceae)", "Senna alata"]),
        ("species", "Aedes aegypti (Linnaeus, 1762)", ["Aedes aegypti (Linnaeus, 1762)"]),
        ("site", "Kunming, Yunnan province", ["Kunming, Yunnan province"]),
        ("site", "N/A/MG", ["N/A/MG"]),
        ("bioactivity", "Inhibition of 1,3-glucanase, Antifungal", ["Inhibition of 1,3-glucanase", "Antifungal"]),
        ("bioactivity", "N/A", []),
    ],
)
def test_a_cell_is_split_only_where_it_holds_several_values(prop, text, values):
    assert [value for _, value in values_in(Property(prop), text)] == values


def test_a_molfile_is_read_even_without_its_blank_first_line():
    block = structures.Chem.MolToMolBlock(structures.molecule("C[C@H](N)C(=O)O"))
    assert {structures.identify(text).smiles for text in (block, block.lstrip(), block.replace("\n", "\r\n"))} == {
        "C[C@H](N)C(=O)O"
    }


@pytest.mark.parametrize(
    ("stated", "same"), [("C17H19NO3", True), ("C17H20NO3", True), ("C17H19NO3Na", True), ("C17H19NO4", False)]
)
def test_a_measured_ion_is_the_same_formula(stated, same):
    assert structures.same_formula("C17H19NO3", stated) is same

import csv
import io

import pytest
import xlsxwriter

from curation import records
from curation.importing import planning, rows
from curation.models import Decision, Paper, Record, Term
from curation.refusals import RefusedError
from tests import lab

pytestmark = pytest.mark.django_db
TABLE = [
    ["doi", "name", "collectionSpecie", "collectionSite", "bioActivity", "molecularMass", "cLogP"],
    ["10.5555/one", "1,8-cineole", "Piper aduncum", "São Carlos/SP", "Antifungal", "154.253", "2.74"],
    ["10.5555/two", "(-)-epicatechin", "Senna alata", "Belém/PA", "Antioxidant", "290.2711", "-0.5"],
]


def saved(table=TABLE, delimiter=",", encoding="utf-8", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(table)
    return text.getvalue().encode(encoding)


def workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(TABLE, 2):
            sheet.write_row(number, 1, row)
    return file.getvalue()


SAVED_AS = {
    "clean": saved(),
    "semicolons and decimal commas": saved(
        [[*row[:5], *(cell.replace(".", ",") for cell in row[5:])] for row in TABLE], ";"
    ),
    "tabs in UTF-16": saved(delimiter="\t", encoding="utf-16", line_end="\r\n"),
    "BOM": saved(encoding="utf-8-sig"),
    "Windows-1252": saved(encoding="cp1252"),
    "other headers and order": saved(
        [row[::-1] for row in [["DOI", "Compound", "Species ", "Location", "ACTIVITY", "MW", "clogp"], *TABLE[1:]]]
    ),
    "title and empty rows": saved([["Our compounds, by name"], [], TABLE[0], [""] * 7, *TABLE[1:], []]),
    "DOIs as URLs": saved([TABLE[0], *([f"https://doi.org/{doi}", *rest] for doi, *rest in TABLE[1:])]),
    "workbook": workbook(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_gives_the_same_records_however_it_was_saved(way):
    lab.load(SAVED_AS[way])
    assert [[row[column] for column in TABLE[0]] for row in lab.rows()] == TABLE[1:]


def test_rows_of_one_compound_are_one_record_and_its_values_become_annotations():
    lab.load()
    paper = lab.with_doi("10.5555/one")
    assert (paper.records.count(), paper.results.count(), paper.samples.count()) == (1, 2, 1)
    assert lab.accepted(paper) == {
        "piperine",
        "Antifungal",
        "Cytotoxic",
        "Piper aduncum (Piperaceae)",
        "Araraquara/SP",
        "Plant Isolated",
    }


def test_loading_the_same_records_again_changes_nothing():
    lab.load()
    before = lab.export(), Decision.objects.count()
    for again in (lab.RECORDS, lab.RECORDS + "\n", lab.export()):
        lab.load(again)
    assert (lab.export(), Decision.objects.count()) == before


NUBBE_TURTLE = """@prefix p: <http://nubbe.db/property/> .
<http://nubbe.db/7> a <http://nubbe.db/Amide> ; p:doi "10.5555/ONE" ; p:smile "C1CCN(CC1)C(=O)/C=C/C=C/C2=CC3=C(C=C2)OCO3" ;
  p:collectionSpecie "Piper aduncum" ; p:collectionSite "Araraquara/SP" ; p:collectionType "Plant Isolated"@en ;
  p:tpsa "38,77" ; p:biologicalActivity "Antifungal"@en, "Antiviral"@en ."""


@pytest.mark.parametrize("order", [1, -1])
def test_the_same_compound_without_its_name_and_in_other_smiles_is_merged(order):
    for content, name in [(NUBBE_TURTLE, "nubbe.ttl"), (lab.RECORDS, "records.csv")][::order]:
        lab.load(content, name)
    record = lab.with_doi("10.5555/one").records.get()
    assert (str(record), sorted(record.classes), record.results.count()) == ("piperine", ["Alkaloid", "Amide"], 3)


def test_a_cell_with_two_values_gives_both_and_keeps_its_wording_until_it_is_edited(curator):
    lab.load('doi,name,site,species\n10.5555/a,emodin; frangulic acid,"Sobral/CE, Senna tora",Senna alata\n')
    paper = lab.with_doi("10.5555/a")
    assert lab.accepted(paper) == {"emodin", "Sobral/CE", "Senna tora", "Senna alata"}
    assert [(row["name"], row["collectionSite"]) for row in lab.rows()] == [
        ("emodin; frangulic acid", "Sobral/CE, Senna tora")
    ]
    with records.editing(paper, curator) as editor:
        editor.save(paper.records.get(), {"name": "rhein"})
    assert lab.rows()[0]["name"] == "rhein"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("not a doi,emodin,", "Row 3: doi: “not a doi” is not a DOI"),
        (",emodin,", "Row 3: It has no DOI or title"),
        ('10.5555/b,emodin,"1,234"', "Row 3: tpsa: “1,234” could be 1234 or 1.234"),
        ("10.5555/b,#NAME?,", "Row 3: name: The spreadsheet turned"),
        ("10.5555/b,1,8-cineole,9", "Row 3 has more cells"),
        ('10.5555/b,"emodin,\n10.5555/c,rhein,', "quotation mark"),
    ],
)
def test_one_wrong_row_loads_nothing_and_is_named(row, cause):
    with pytest.raises(RefusedError, match=cause):
        lab.load(f"doi,name,tpsa\n10.5555/a,piperine,\n{row}\n")
    assert not (Paper.objects.exists() or Term.objects.exists())


def test_the_preview_tells_new_known_doubtful_and_wrong_rows_apart_and_writes_nothing():
    lab.load()
    more = "10.5555/four,,Piper nigrum (Fabaceae),,,,,chavicine,\n10.5555/five,,,,,,,rhein,\nnonsense,,,,,,,emodin,\n"
    plan = planning.plan(rows.read("records.csv", (lab.RECORDS + more).encode()))
    assert [line.state() for line in plan.lines] == ["known"] * 4 + ["doubtful", "new", "wrong"]
    assert plan.lines[4].doubts == ["NCBI places Piper in Piperaceae, not in Fabaceae."]
    assert Record.objects.count() == 3


def test_an_import_never_overrules_a_curators_rejection(curator):
    paper = lab.add_paper("10.5555/one")
    lab.reject(paper, "name", "piperine", curator)
    assert "A curator rejected piperine" in lab.load()
    assert not paper.records.exists()


def test_a_cell_of_several_values_stops_stating_one_that_a_curator_takes_back(curator):
    lab.load('doi,name,species\n10.5555/a,piperine,"Piper aduncum, Piper nigrum"\n')
    assert [row["collectionSpecie"] for row in lab.rows()] == ["Piper aduncum, Piper nigrum"]
    lab.reject(lab.with_doi("10.5555/a"), "species", "Piper nigrum", curator)
    assert [row["collectionSpecie"] for row in lab.rows()] == ["Piper aduncum"]

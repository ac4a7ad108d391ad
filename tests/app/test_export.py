import csv
import io
import zipfile

import networkx as nx
import pyoxigraph
import pytest
from django.db import transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rdkit import Chem

from curation import papers, records
from curation.models import Paper, Record, Result, Sample
from pipeline import nubbe
from pipeline.evaluation.folder import load_study
from pipeline.sheets import parse_rows
from tests import lab

pytestmark = pytest.mark.django_db
FILES = {"csv": "a.csv", "xlsx": "a.xlsx", "turtle": "a.ttl", "jsonld": "a.jsonld"}
AWKWARD = [
    "(-)-epicatechin",
    "-",
    "=1+1",
    "'=x",
    "+3",
    "@a",
    'a "b", c',
    "α; β",
    "2′-oxo",
    "a\\b",
    "1e5",
    "007",
    "<b>&amp;",
    "_x000D_",
]
words = st.one_of(
    st.sampled_from(AWKWARD),
    st.text(st.characters(categories=["L", "N", "P", "Sm"], max_codepoint=0x36F), min_size=1, max_size=8),
)
notes = st.one_of(st.just(""), words, st.just("two\nlines"))
results = st.fixed_dictionaries(
    {
        "activity": st.sampled_from(["Antifungal", "Toxic to ants, bees", "=Cytotoxic"]),
        "outcome": st.sampled_from(Result.Outcome.values),
        "relation": st.sampled_from(["=", ">", "≤"]),
        "value": st.floats(-1e6, 1e6),
        "unit": notes,
    }
)
compounds = st.fixed_dictionaries(
    {
        "name": words,
        "label": notes,
        "comment": notes,
        "smiles": st.sampled_from(["", lab.PIPERINE]),
        "classes": st.lists(st.sampled_from(["Alkaloid", "β-lactam, odd", "50% x/y"]), unique=True, max_size=2),
        "presence": st.sampled_from(Record.Presence.values),
        "percentage": st.none() | st.floats(0, 100),
    }
)


def undone(action):
    with transaction.atomic():
        outcome = action()
        transaction.set_rollback(True)
    return outcome


@settings(max_examples=12, phases=[Phase.generate])
@given(
    st.lists(st.tuples(compounds, st.lists(results, max_size=2, unique_by=lambda r: r["activity"])), max_size=3),
    notes,
    results,
    words,
    st.booleans(),
)
def test_export_load_and_export_again_gives_the_same_rows(curator, found, part, of_extract, title, has_doi):
    def curate():
        paper = Paper.objects.create(doi="10.5555/a<b>" * has_doi, title=title, year=2020)
        lab.accept(paper, "species", "Senna tora", curator)
        with records.editing(paper, curator) as editor:
            sample = editor.save(
                Sample(), {"species": "Piper aduncum", "site": "São Carlos/SP", "part": part, "host": "Senna alata"}
            )
            editor.save(Result(), of_extract | {"sample": sample})
            parent = None
            for values, tested in found:
                parent = editor.save(Record(), values | {"sample": sample, "parent": parent})
                for result in tested:
                    editor.save(Result(), result | {"record": parent})
        return lab.rows(), {name: lab.export(name) for name in FILES}

    expected, files = undone(curate)
    for name, data in files.items():
        again = undone(lambda name=name, data=data: lab.load(data, FILES[name]) and lab.rows())
        assert sorted(again, key=str) == sorted(expected, key=str), name


def test_nubbes_columns_come_first_with_a_row_for_each_record_activity_and_class():
    lab.load()
    found = lab.rows()
    assert tuple(found[0])[:17] == nubbe.COLUMNS
    assert [(row["name"], row["bioActivity"]) for row in found] == [
        ("piperine", "Antifungal"),
        ("piperine", "Cytotoxic"),
        ("quercetin", "Antioxidant"),
        ("kaempferol", ""),
    ]
    assert (found[0]["family"], found[0]["taxonId"], round(float(found[0]["latitude"]))) == (
        "Piperaceae",
        "130377",
        -22,
    )


def test_no_row_pairs_values_that_nobody_has_paired(paper, curator):
    for prop, value in [
        ("name", "piperine"),
        ("name", "emodin"),
        ("species", "Piper aduncum"),
        ("species", "Senna alata"),
    ]:
        lab.accept(paper, prop, value, curator)
    lab.reject(paper, "name", "pellitorine", curator)
    found = lab.rows()
    assert sorted(row["name"] + row["collectionSpecie"] for row in found) == [
        "Piper aduncum",
        "Senna alata",
        "emodin",
        "piperine",
    ]
    assert [(row["curator"], "piperine" in row["evidence"]) for row in found if row["name"] == "piperine"] == [
        ("curator", True)
    ]
    papers.flag(paper, "off_topic", curator)
    assert lab.rows() == []


def test_an_inactive_result_or_an_extracts_is_never_a_compounds_bioactivity(paper, curator):
    with records.editing(paper, curator) as editor:
        sample = editor.save(Sample(), {"species": "Piper aduncum"})
        record = editor.save(Record(), {"name": "piperine", "sample": sample})
        editor.save(Result(), {"record": record, "activity": "Antiviral", "outcome": "inactive"})
        editor.save(Result(), {"sample": sample, "activity": "Antifungal"})
    assert [(row["name"], row["bioActivity"], row["testedActivity"]) for row in lab.rows()] == [
        ("piperine", "", "Antiviral"),
        ("", "", "Antifungal"),
    ]
    assert b"biologicalActivity" not in lab.export("turtle")


def test_no_cell_runs_as_a_formula():
    lab.load('doi,name\n10.5555/a,"=HYPERLINK(""x"")"\n')
    assert lab.rows()[0]["name"] == '\'=HYPERLINK("x")'
    assert '=HYPERLINK("x")' in parse_rows(lab.export("xlsx"))[1]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(lab.export("xlsx"))).read("xl/worksheets/sheet1.xml")


def test_turtle_answers_a_query_in_nubbes_vocabulary_as_the_original_did():
    original = b"""@prefix p: <http://nubbe.db/property/> .
    <http://nubbe.db/1> a <http://nubbe.db/Amide> ; p:doi "10.5555/a." ; p:smile "CC(N)=O" ; p:collectionSpecie "Piper nigrum" ;
      p:biologicalActivity "N/A"@en, "Anti-inflamatory"@en ; p:collectionType "Plant Isolated, Microorganism isolated"@en .
    <http://nubbe.db/2> p:doi "10.5555/b" ; p:smile "CCO" ; p:collectionSpecie "Piper nigrum (Piperaceae)" ."""
    query = """PREFIX p: <http://nubbe.db/property/> SELECT ?doi ?s ?species ?a ?t ?c
    { ?x p:doi ?doi ; p:smile ?s ; p:collectionSpecie ?species OPTIONAL { ?x p:biologicalActivity ?a ; p:collectionType ?t ; a ?c } }"""

    def answers(data):
        store = pyoxigraph.Store()
        store.load(data, pyoxigraph.RdfFormat.TURTLE)
        return sorted(str(tuple(row)) for row in store.query(query))

    lab.load(original, "nubbe.ttl")
    assert answers(lab.export("turtle")) == answers(original) != []


def test_coconut_leaves_out_derivatives_and_cited_compounds_unless_asked():
    lab.load(
        f"doi,name,smile,type,presence\n10.5555/a,made,CCO,Semisynthesis Product,\n10.5555/a,cited,CCN,,cited\n10.5555/a,real,{lab.PIPERINE},,\n"
    )
    assert [
        [row["name"] for row in csv.DictReader(io.StringIO(lab.export(name).decode()))]
        for name in ("coconut", "coconut-all")
    ] == [["real"], ["made", "cited", "real"]]


def test_sdf_and_graphml_open_in_their_libraries_and_follow_the_filter():
    lab.load()
    molecules = Chem.ForwardSDMolSupplier(io.BytesIO(lab.export("sdf", family="Fabaceae")))
    assert [(mol.GetProp("_Name"), mol.GetProp("doi")) for mol in molecules] == [
        ("quercetin", "10.5555/two"),
        ("kaempferol", "10.5555/three"),
    ]
    graph = nx.read_graphml(io.BytesIO(lab.export("graphml")))
    assert ("10.5555/one", "piperine") in {(graph.nodes[a]["key"], graph.nodes[b]["key"]) for a, b in graph.edges}


def test_the_benchmark_reads_the_exported_folder(paper, curator, tmp_path):
    lab.finish(paper, curator, species="Piper aduncum", name="piperine")
    zipfile.ZipFile(io.BytesIO(lab.export("benchmark"))).extractall(tmp_path)
    study, problems = load_study(tmp_path)
    assert (problems, study.candidates["name"], len(study.documents)) == ({}, ["piperine"], 1)

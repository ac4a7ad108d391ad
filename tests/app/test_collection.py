import http.server
import threading

import pytest

from curation import querying, search, terms, tidying
from curation.filters import Filter
from curation.models import Paper, Record
from curation.refusals import RefusedError
from pipeline.properties import Property
from tests import lab

pytestmark = pytest.mark.django_db


@pytest.fixture
def loaded(db):
    lab.load()
    lab.work()


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        ({"name": "QUERC"}, ["quercetin"]),
        ({"species": "Piperaceae"}, ["piperine"]),
        ({"species": "senna"}, ["kaempferol", "quercetin"]),
        ({"family": "Fabaceae", "year_from": 2010}, ["kaempferol"]),
        ({"bioactivity": "antimicrobial"}, ["piperine"]),
        ({"site": "Brazil"}, ["quercetin", "piperine"]),
        ({"site": "sao carlos"}, ["quercetin"]),
        ({"compound_class": "flavonoids"}, ["kaempferol", "quercetin"]),
        ({"substructure": "Oc1ccccc1O", "type": "Plant Isolated"}, ["quercetin", "piperine"]),
        ({"substructure": "[OH]c1ccccc1[OH]", "year_to": 2004}, ["piperine"]),
        ({"similar": lab.QUERCETIN}, ["quercetin", "kaempferol"]),
        ({"curator": "nobody"}, []),
    ],
)
def test_filters_follow_the_trees_and_the_structures(loaded, wanted, names):
    found = Filter(**wanted)
    assert [str(Record.objects.get(pk=pk)) for pk in found.page(0, 10)] == names
    assert set(found.papers()) == {record.paper for record in found.records()}


def test_passages_are_found_by_words_and_by_meaning_within_a_filter(paper):
    other = lab.add_paper(
        species="Senna alata", more=["The extract killed the larvae of mosquitoes that spread dengue fever. " * 8]
    )
    everything = Paper.objects.all()
    assert {passage.paper for passage in search.by_words("mosquito", everything)} == {other}
    assert search.by_meaning("insect control", everything)[0].paper == other
    assert {passage.paper for passage in search.by_meaning("insect control", everything.filter(pk=paper.pk))} == {paper}


def test_a_merge_is_proposed_loses_no_decision_and_can_be_undone(paper, curator):
    other = lab.add_paper(species="Senna alata")
    typo, right = (
        lab.accept(paper, "bioactivity", "Anti-inflamatory", curator),
        lab.accept(other, "bioactivity", "Anti-inflammatory", curator),
    )
    lab.reject(paper, "bioactivity", "Anti-inflammatory", curator)
    assert tidying.likely_duplicates(Property.BIOACTIVITY) == [(typo, right)]
    tidying.merge(typo, right)
    assert lab.accepted(paper) == {row["bioActivity"] for row in lab.rows()} == {"Anti-inflammatory"}
    tidying.unmerge(typo)
    assert dict(paper.annotations.values_list("term__value", "accepted")) == {
        "Anti-inflamatory": True,
        "Anti-inflammatory": False,
    }


def test_rejecting_a_merged_term_overrules_its_synonyms_acceptance(paper, curator):
    tidying.merge(lab.accept(paper, "name", "piperin", curator), terms.obtain("name", "piperine"))
    lab.reject(paper, "name", "piperine", curator)
    assert lab.accepted(paper) == set()


def test_compounds_that_differ_in_a_letter_or_prefix_are_not_proposed_as_one(paper, curator):
    for name in ("α-pinene", "β-pinene", "casearin A", "casearin B"):
        lab.accept(paper, "name", name, curator)
    assert tidying.likely_duplicates(Property.NAME) == []


def test_a_renamed_term_is_still_found_by_its_old_name(loaded):
    term = terms.find("name", "quercetin")
    for name in ("sophoretin", "quercetin", "sophoretin"):
        tidying.rename(term, name)
    assert terms.find("name", "quercetin") == term
    assert [row["name"] for row in lab.rows(name="quercetin")] == ["sophoretin"]
    with pytest.raises(RefusedError, match="Merge"):
        tidying.rename(term, "piperine")


def names():
    answer = querying.ask("SELECT ?name { ?x nubbeprop:smile ?s ; rdfs:label ?name } ORDER BY ?name")
    return [row["name"]["value"] for row in answer["results"]["bindings"]]


def test_sparql_sees_the_data_as_it_is_now_and_cannot_change_it(loaded):
    assert names() == ["kaempferol", "piperine", "quercetin"]
    tidying.rename(terms.find("name", "piperine"), "bioperine")
    with pytest.raises(RefusedError, match="can't be run"):
        querying.ask("DELETE WHERE { ?s ?p ?o }")
    assert names() == ["bioperine", "kaempferol", "quercetin"]


def test_a_query_that_takes_too_long_is_stopped_and_the_next_one_runs(loaded, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(RefusedError, match="was stopped"):
        patch.setattr(querying, "SECONDS", 1)
        querying.ask("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }")
    assert len(names()) == 3


@pytest.mark.parametrize("clause", ["SERVICE", "?s nubbeprop:numberOfH-bondDonors 5SERVICE"])
def test_sparql_reaches_no_other_server(loaded, clause):
    calls = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def handle(self):
            calls.append(self.client_address)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        query = f"SELECT * {{ {clause} <http://127.0.0.1:{server.server_port}/> {{ ?a ?b ?c }} }}"
        with pytest.raises(RefusedError):
            querying.ask(query)
        server.shutdown()
    assert calls == []

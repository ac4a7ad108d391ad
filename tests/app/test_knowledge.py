import pytest

from curation import concepts, definitions, dictionaries, jobs, leads, relating, vocabularies
from curation.filters import Filter
from curation.models import Job, Lead
from pipeline.reading.sources import Source
from tests import lab, writing

pytestmark = pytest.mark.django_db


def test_a_new_activity_gets_a_proposal_which_filters_and_the_rdf_follow_once_kept(curator):
    lab.load("doi,name,activity\n10.5555/a,emodin,inhibition of cathepsin K\n10.5555/a,rhein,Snail killing\n")
    lab.work()
    enzyme, snails = (result.activity for result in lab.with_doi("10.5555/a").results.order_by("pk"))
    assert enzyme.proposal["parents"][0]["label"] == "enzyme inhibition"
    assert [(a["relation"], a["label"]) for a in enzyme.proposal["attributes"]] == [("target", "cathepsin K")]
    assert not Filter(bioactivity="pesticidal").records()
    definitions.confirm(snails, "molluscicidal", [("target", "snails")])
    lab.work()
    assert [str(record) for record in Filter(bioactivity="pesticidal").records()] == ["rhein"]
    assert b"rdfs:subClassOf natuke:concept:molluscicidal" in lab.export("turtle").replace(b"\\:", b":")


def test_filters_follow_a_loaded_ontology_until_it_is_removed():
    lab.load()
    tree = b"[Term]\nid: X:1\nname: kitchen plant\n\n[Term]\nid: X:2\nname: Piper aduncum\nis_a: X:1 ! kitchen plant\n"
    assert list(vocabularies.load([Source("plants.obo", lambda: b"format-version: 1.2\nontology: x\n\n" + tree)])) == [
        ("plants.obo", 2, "")
    ]
    lab.work()
    assert [str(record) for record in Filter(species="kitchen plant").records()] == ["piperine"]
    concepts.remove("plants.obo")
    lab.work()
    assert not Filter(species="kitchen plant").records()


def test_papers_are_related_before_anyone_has_curated_them(paper):
    cousin, stranger = (
        lab.add_paper(species=name, compounds=("emodin", "rhein")) for name in ("Peperomia blanda", "Senna alata")
    )
    found = relating.nearest(paper, 5)
    assert [relative.paper for relative in found] == [cousin, stranger]
    assert "both study Piperaceae" in found[0].why


def test_a_lead_comes_from_a_similar_structure_and_never_enters_the_data():
    lab.load()
    before = lab.export()
    jobs.enqueue(Job.Kind.LEADS)
    lab.work()
    lead = Lead.objects.filter(source="kaempferol").order_by("-likelihood")[0]
    assert lead.value == "Antioxidant" and "similar to quercetin" in lead.why[0]["text"]
    assert not Lead.objects.filter(source="quercetin", value="Antioxidant")
    assert lab.export() == before


def test_a_dismissed_lead_stays_dismissed_and_a_refuted_one_is_not_offered():
    lab.load()
    leads.find(None)
    Lead.objects.filter(source="piperine", value="Antioxidant").update(mark="dismissed")
    lab.load(f"doi,smile,testedActivity,outcome\n10.5555/four,{lab.KAEMPFEROL},Antioxidant,inactive\n")
    leads.find(None)
    assert Lead.objects.get(source="piperine", value="Antioxidant").mark == "dismissed"
    assert not Lead.objects.filter(source="kaempferol", value="Antioxidant")


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("O=c1cc(-c2ccc(O)c(O)c2)oc2cc(O)cc(O)c12", "Antioxidant"),
        ("Senna tora", "Antioxidant"),
        ("kaempferol", "Antioxidant"),
    ],
)
def test_leads_are_given_for_a_structure_or_species_that_is_not_in_the_collection(query, best):
    lab.load()
    assert (
        next(lead.value for lead in leads.ask(leads.predictor(), query) if lead.link.target.kind == "bioactivity")
        == best
    )


def test_agreed_keyphrases_become_a_dictionary_whose_matches_are_exported(client, admin, paper):
    dictionaries.add_phrases("ours", ["voucher specimen"])
    assert dictionaries.add_phrases("ours", ["dodo"]).size == 2
    client.force_login(admin)
    assert "voucher specimen" in client.get(f"/papers/{paper.pk}/about").text
    exported = b"".join(client.get("/matches.csv").streaming_content).decode()
    assert "ours,voucher specimen,voucher specimen,A voucher specimen was deposited in a herbarium." in exported


def test_all_papers_that_used_a_technique_are_one_click_away(client, curator, paper):
    lab.add_paper(data=writing.text(species="Senna alata").replace(b"HPLC", b"GC/MS"))
    client.force_login(curator)
    page = client.get("/?technique=GC-MS").text
    assert "Senna alata" in page and "Piper aduncum" not in page

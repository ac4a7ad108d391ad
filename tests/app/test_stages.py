import numpy as np
import pytest

from curation import corpus, jobs, offers, sheet, stages, training
from curation.models import Comparison, Job, Stage
from curation.neighbours import StoredIndex
from pipeline.graph.building import build
from pipeline.graph.ephen import ephen
from pipeline.properties import Property
from pipeline.ranking import provenance
from tests import lab

pytestmark = pytest.mark.django_db
PEPPERS = ("Piper nigrum", "Piper hispidum", "Piper arboreum")
MOULDS = ("Penicillium citrinum", "Aspergillus terreus", "Fusarium solani")
CULTURE = "The endophytic fungus was fermented on rice, and the mycelium and broth of the culture were extracted. " * 6


def mould(species):
    return lab.add_paper(
        species=species, part="cultures", compounds=("citrinin", "patulin"), town="Kunming, China", more=[CULTURE]
    )


def curate_six(by):
    for name in PEPPERS:
        lab.finish(lab.add_paper(species=name), by, species=name, bioactivity="Molluscicidal")
    for name in MOULDS:
        lab.finish(mould(name), by, species=name, bioactivity="Antiviral")


@pytest.mark.parametrize("count", [0, 1, 5])
def test_a_retrain_works_with_few_papers(count, curator):
    for name in (PEPPERS + MOULDS)[:count]:
        lab.finish(lab.add_paper(species=name), curator, species=name)
    assert lab.retrain().counts["trained"] == count
    assert next(iter(lab.offered(lab.add_paper(), "species"))).startswith("Piper aduncum")


def test_a_value_accepted_on_similar_papers_rises_for_a_paper_that_never_mentions_it(paper, curator):
    other = mould("Xylaria cubensis")
    before = lab.offered(paper, "bioactivity").get("Molluscicidal", 0)
    curate_six(curator)
    assert lab.retrain().counts["topics"] > 1
    after = lab.offered(paper, "bioactivity")
    assert after["Molluscicidal"] > max(before, after["Antiviral"], lab.offered(other, "bioactivity")["Molluscicidal"])
    [suggestion] = [
        s for s in offers.newest(paper).suggestions.by_property["bioactivity"] if s.value == "Molluscicidal"
    ]
    assert suggestion.similar_papers and not suggestion.evidence


def test_a_retrain_neither_reorders_a_begun_paper_nor_brings_back_what_was_rejected(paper, curator):
    lab.reject(paper, "species", "Piper aduncum", curator)
    offer = offers.newest(paper)
    curate_six(curator)
    lab.retrain()
    assert offers.newest(paper) == offer
    jobs.enqueue(Job.Kind.SUGGEST, paper.pk)
    lab.work()
    [group] = sheet.groups(paper, curator, offers.newest(paper), Property.SPECIES)
    assert [row.verdict() for row in group.shown + group.folded if "aduncum" in row.value] == ["reject"]


def test_a_stage_is_scored_only_on_papers_and_with_values_that_it_had_not_learned(curator):
    curate_six(curator)
    assert lab.retrain().figures["species"]["papers"] == 6
    lab.finish(lab.add_paper(more=["It also gave blue dust."]), curator, species="Piper aduncum", name="blue dust")
    second = lab.retrain()
    assert (second.scored, second.figures["species"]["papers"], second.figures["species"]["hits@1"]) == (1, 1, 1)
    assert second.figures["name"]["hits@50"] == 0
    assert lab.retrain().figures == {}


def test_pgvector_and_numpy_rank_alike(curator):
    curate_six(curator)
    lab.load()
    stage = lab.retrain()
    exact = ephen(build(corpus.gather(corpus.fit_topics()).papers))
    for vector in exact.graph.texts[:6]:
        for kind in ("paper", *Property):
            stored, expected = (index.nearest(kind, vector, 50) for index in (StoredIndex(stage), exact))
            assert [near.key for near in stored] == [near.key for near in expected]
            assert np.allclose([near.similarity for near in stored], [near.similarity for near in expected], atol=1e-4)


def test_a_retrain_that_fails_leaves_the_live_stage_as_it_was(paper, monkeypatch):
    first = lab.retrain()
    monkeypatch.setattr(training, "flatten", lambda vectors: 1 / 0)
    job = stages.request_retrain()
    jobs.run(job.pk)
    assert list(Stage.objects.filter(live=True)) == list(Stage.objects.all()) == [first]
    assert "ZeroDivisionError" in Job.objects.get(pk=job.pk, state="failed").error


def test_an_admin_can_return_to_an_earlier_stage(paper, curator):
    first = lab.retrain()
    curate_six(curator)
    lab.retrain()
    stages.make_live(first)
    lab.work()
    assert (stages.live(), offers.newest(paper).stage) == (first, 1)
    assert lab.offered(paper, "species")


def test_an_admin_compares_methods_on_the_groups_papers(client, admin):
    curate_six(admin)
    client.force_login(admin)
    client.post("/comparisons/", {"methods": ["ephen", "frequency", "natuke"], "folds": 1})
    lab.work()
    report = client.get(f"/comparisons/{Comparison.objects.get().pk}/").text
    assert "6 papers" in report and "species hits@50" in report and "<svg" in report


def test_a_paper_that_the_starting_weights_were_fitted_on_is_never_scored(curator, monkeypatch):
    monkeypatch.setattr(provenance, "_digests", lambda: {provenance._digest("10.5555/seen")})
    lab.finish(lab.add_paper("10.5555/SEEN"), curator, species="Piper aduncum")
    lab.finish(lab.add_paper("10.5555/new", species="Senna alata"), curator, species="Senna alata")
    assert lab.retrain().figures["species"]["papers"] == 1


def test_the_papers_on_the_map_fill_it_however_many_imported_ones_have_no_text(db):
    lab.load()
    for species in ("Piper nigrum", "Senna alata", "Croton cajucara"):
        lab.add_paper(species=species, more=[f"{species} was studied at length. " * 30])
    places = [node.place for node in lab.retrain().nodes.exclude(place=[])]
    assert len(places) == 3
    assert [(min(axis), max(axis)) for axis in zip(*places, strict=True)] == [(0, 1), (0, 1)]

import pytest

from curation import checks, offers, proposals, records, review, tabular
from curation.models import Record, Result, Sample
from curation.refusals import ConflictError, RefusedError
from pipeline import columns
from tests import lab, writing

DEFAULTS = {"sample": "", "type": "Plant Isolated", "presence": "detected"}


def save(paper, by, entry, version=None, **values):
    with records.editing(paper, by) as editor:
        return editor.save(entry, values, version)


def enter(paper, by, block, **meaning):
    table = tabular.pasted(block)
    guessed, data = columns.guess(table.rows)
    meanings = [tabular.Meaning(c.role, about=c.about, measure=c.measure, unit=c.unit, **meaning) for c in guessed]
    sample = save(paper, by, Sample(), species="Piper aduncum") if not paper.samples.exists() else paper.samples.get()
    tabular.enter(paper, table, meanings, data, DEFAULTS | {"sample": str(sample.pk)}, by)


def test_records_are_proposed_from_accepted_values_and_exist_only_once_confirmed(paper, curator):
    offer = offers.newest(paper)
    review.accept_above(paper, offer, 0.5, curator)
    proposed = proposals.propose(paper, offer)
    assert not paper.records.exists()
    for _ in range(2):
        proposals.confirm(paper, proposed, curator)
    assert sorted(str(record).lower() for record in paper.records.all()) == sorted(writing.COMPOUNDS)
    assert str(paper.samples.get()) == "Piper aduncum (Piperaceae) · Araraquara/SP"
    assert {(r.record.label, str(r.activity)) for r in paper.results.all()} == {
        ("1", "Antifungal"),
        ("2", "Antifungal"),
        ("3", "Cytotoxic"),
    }


def test_with_two_species_a_compound_that_the_text_does_not_link_gets_no_sample(paper, curator):
    for prop, value in (("species", "Senna alata"), ("species", "Senna tora"), ("name", "emodin")):
        lab.accept(paper, prop, value, curator)
    assert [(p.name, p.sample) for p in proposals.propose(paper, offers.newest(paper))] == [("emodin", "")]


@pytest.mark.parametrize(
    "written", ["OC(=O)c1ccccc1", "InChI=1S/C7H6O2/c8-7(9)6-4-2-1-3-5-6/h1-5H,(H,8,9)", "OC(=O)c1cc\nccc1"]
)
def test_a_structure_is_checked_and_described(paper, curator, written):
    record = save(paper, curator, Record(), name="benzoic acid", smiles=written)
    assert (record.inchikey, record.formula) == ("WPYMKLBDIGXBTP-UHFFFAOYSA-N", "C7H6O2")
    assert float(record.descriptors["molecularMass"]) == pytest.approx(122.12, abs=0.01)


def test_a_bad_structure_saves_nothing(paper, curator):
    with pytest.raises(RefusedError, match="not a valid SMILES"):
        save(paper, curator, Record(), name="piperine", smiles="C1CC(")
    assert not (paper.records.exists() or paper.decisions.exists())


def test_a_known_name_brings_its_structure_and_another_name_for_it_is_pointed_out(paper, curator):
    lab.load()
    assert save(paper, curator, Record(), name="Quercetin").formula == "C15H10O7"
    twin = save(paper, curator, Record(), name="sophoretin", smiles=lab.QUERCETIN)
    assert checks.structure_warnings(paper, [twin])[twin.pk] == ["The same structure is recorded as quercetin."]


def test_a_formula_that_the_paper_contradicts_is_warned_of(paper, curator):
    record = save(paper, curator, Record(), name="piperine", smiles=lab.PIPERINE)
    assert not checks.structure_warnings(paper, [record])
    save(paper, curator, record, smiles=lab.QUERCETIN)
    assert "piperine: The structure is C15H10O7, but the paper gives C17H19NO3." in checks.before_done(paper, curator)


def test_two_people_never_overwrite_each_others_record(paper, curator, colleague):
    record = save(paper, curator, Record(), name="piperine")
    save(paper, colleague, record, record.version, label="1")
    with pytest.raises(ConflictError):
        save(paper, curator, record, record.version, label="2")
    assert paper.records.get().label == "1"


def test_a_deleted_record_stays_in_the_history(paper, curator):
    record = save(paper, curator, Record(), name="piperine", label="3a")
    with records.editing(paper, curator) as editor:
        editor.delete(record, record.version)
    assert "label: 3a" in paper.events.last().text


def test_an_inactive_result_does_not_give_the_paper_its_activity(paper, curator):
    record = save(paper, curator, Record(), name="piperine")
    save(paper, curator, Result(), record=record, activity="Antiviral", outcome="inactive")
    assert lab.accepted(paper) == {"piperine"}


def test_a_composition_table_becomes_records_without_its_totals(paper, curator):
    block = "No.\tCompound\tRI\tArea (%)\n1\tα-Pinene\t932\t12,5\n2\t1,8-Cineole\t1026\ttr\n3\tCamphor\t1141\t1,234\n\tMonoterpenes\t\t13,7\n\tTotal\t\t13,7\nOthers\t\t\t5,1"
    for _ in range(2):
        enter(paper, curator, block)
    found = [(str(r), r.percentage, r.presence) for r in paper.records.order_by("pk")]
    assert found == [("α-Pinene", 12.5, "detected"), ("1,8-Cineole", None, "detected"), ("Camphor", 1.234, "detected")]


def test_an_activity_table_becomes_results_without_its_control(paper, curator):
    record = save(paper, curator, Record(), name="piperine", label="1")
    block = "Compound\tHeLa IC50 (µM)\n1\t12.5 ± 0.3\npellitorine\t>100\nCrude extract\t40\ndillapiole\tn.t.\nDoxorubicin\t0.2"
    enter(paper, curator, block, activity="Cytotoxic")
    found = [
        (str(r.record or "extract"), r.outcome, r.relation, r.value, r.unit, r.target)
        for r in paper.results.order_by("pk")
    ]
    assert found == [
        ("piperine", "active", "=", 12.5, "µM", "HeLa"),
        ("pellitorine", "inactive", ">", 100, "µM", "HeLa"),
        ("extract", "active", "=", 40, "µM", "HeLa"),
    ]
    assert record.results.count() == 1


def test_an_ambiguous_number_enters_nothing_and_names_its_row(paper, curator):
    with pytest.raises(RefusedError, match=r"Row 3: “1,250” could be 1250 or 1\.250"):
        enter(paper, curator, "Compound\tIC50 (µM)\npiperine\t12\npellitorine\t1,250", activity="Cytotoxic")
    assert not paper.results.exists()


def test_a_table_with_a_row_for_each_target_gives_results_of_what_its_columns_name(paper, curator):
    block = "Bacterial strain\tMIC (mg/mL)\tpiperine MIC (mg/mL)\nS. aureus\t7.1\t0.5\nE. coli\tn.a.\t-"
    enter(paper, curator, block, activity="Antibacterial")
    found = [(str(r.record or "extract"), r.target, r.outcome, r.value) for r in paper.results.order_by("pk")]
    assert found == [
        ("extract", "S. aureus", "active", 7.1),
        ("piperine", "S. aureus", "active", 0.5),
        ("extract", "E. coli", "inactive", None),
    ]


def test_an_oils_activity_is_proposed_for_the_oil_and_for_none_of_its_compounds(paper, curator):
    enter(paper, curator, "Compound\t%\ncamphor\t12.5\nfenchone\t40.1")
    lab.accept(paper, "bioactivity", "Antiviral", curator)
    proposals.confirm(paper, proposals.propose(paper, offers.newest(paper)), curator)
    assert [(result.record, result.sample) for result in paper.results.all()] == [(None, paper.samples.get())]


def test_a_table_suggests_its_own_activity_and_none_when_it_has_two():
    assert columns.activity_in("MIC against Staphylococcus aureus") == "Antibacterial"
    assert columns.activity_in("Antifungal and cytotoxic activities") == ""

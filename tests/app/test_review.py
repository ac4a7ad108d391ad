import pytest
from django.db import IntegrityError, transaction

from curation import history, offers, records, review, sheet, terms
from curation.models import Decision, Record
from curation.refusals import ConflictError, RefusedError
from pipeline.properties import Property
from tests import lab

PIPER = "Piper aduncum (Piperaceae)"


def test_a_decision_keeps_the_evidence_probability_and_stage_that_it_was_offered_with(paper, curator):
    lab.accept(paper, "species", PIPER, curator)
    decision = paper.decisions.get()
    assert "Piper aduncum" in decision.evidence["text"]
    assert (decision.probability, decision.stage) == (lab.offered(paper, "species")[PIPER], 0)


def test_accepting_twice_is_one_decision_however_it_is_spelt(paper, curator):
    lab.accept(paper, "species", PIPER, curator)
    lab.accept(paper, "species", "piper  aduncum", curator)
    assert paper.decisions.count() == 1


def test_the_database_itself_refuses_to_change_or_delete_a_decision(paper, curator):
    lab.accept(paper, "species", PIPER, curator)
    for attempt in (lambda: Decision.objects.update(verdict="reject"), Decision.objects.all().delete):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            attempt()


def test_undo_walks_back_step_by_step_by_adding_decisions(paper, curator):
    lab.reject(paper, "name", "piperine", curator, reason="cited")
    lab.accept(paper, "name", "piperine", curator)
    review.undo(paper, curator)
    assert [(note.accepted, note.decision.reason) for note in paper.annotations.all()] == [(False, "cited")]
    review.undo(paper, curator)
    assert (paper.annotations.count(), paper.decisions.count()) == (0, 4)
    with pytest.raises(RefusedError, match="nothing to undo"):
        review.undo(paper, curator)


def test_accept_all_leaves_decided_values_alone_and_is_undone_in_one_step(paper, curator):
    lab.reject(paper, "species", PIPER, curator)
    assert review.accept_above(paper, offers.newest(paper), 0.5, curator) == len(lab.accepted(paper)) > 3
    assert PIPER not in lab.accepted(paper)
    review.undo(paper, curator)
    assert lab.accepted(paper) == set()


def test_a_click_on_a_stale_page_overwrites_nothing(paper, curator, colleague):
    lab.accept(paper, "species", PIPER, colleague)
    with pytest.raises(ConflictError, match="colleague accepted"):
        lab.reject(paper, "species", PIPER, curator, seen="withdraw")
    assert PIPER in lab.accepted(paper)


def test_undo_never_takes_back_what_someone_else_said_since(paper, curator, colleague):
    lab.reject(paper, "species", PIPER, curator)
    lab.accept(paper, "species", PIPER, colleague)
    with pytest.raises(ConflictError):
        review.undo(paper, curator)


def test_a_correction_takes_over_the_evidence(paper, curator):
    review.correct(paper, Property.SITE, "Araraquara/SP", "Ibate/SP", curator, offers.newest(paper), "withdraw")
    right, wrong = paper.annotations.order_by("-accepted")
    assert (str(right.term), wrong.accepted, wrong.decision.reason) == ("Ibate/SP", False, "misread")
    assert "Araraquara" in right.decision.evidence["text"]


def test_not_stated_and_an_accepted_value_exclude_each_other(paper, curator):
    review.mark_not_stated(paper, Property.SITE, True, curator)
    review.accept_above(paper, offers.newest(paper), 0.5, curator)
    assert "Araraquara/SP" not in lab.accepted(paper)
    lab.accept(paper, "site", "Araraquara/SP", curator)
    assert not sheet.groups(paper, curator, None, Property.SITE)[0].not_stated
    with pytest.raises(RefusedError):
        review.mark_not_stated(paper, Property.SITE, True, curator)


def test_a_value_that_a_record_uses_cannot_be_rejected(paper, curator):
    with records.editing(paper, curator) as editor:
        editor.save(Record(), {"name": "piperine"})
    with pytest.raises(RefusedError, match="used in this paper's records"):
        lab.reject(paper, "name", "piperine", curator)
    assert lab.accepted(paper) == {"piperine"}


def test_a_value_that_was_just_typed_in_is_suggested_for_a_waiting_paper(curator, django_capture_on_commit_callbacks):
    first, waiting = (
        lab.add_paper(species=name, more=["We also found blue dust."]) for name in ("Piper nigrum", "Senna alata")
    )
    assert "blue dust" not in lab.offered(waiting, "name")
    with django_capture_on_commit_callbacks(execute=True):
        lab.accept(first, "name", "blue dust", curator)
    lab.work()
    assert "blue dust" in lab.offered(waiting, "name")


def test_autocomplete_offers_what_is_in_use_and_the_starter_values_but_not_rejected_ones(paper, curator):
    lab.accept(paper, "bioactivity", "Antifungal against rusts", curator)
    lab.reject(paper, "bioactivity", "Antifungus typo", curator)
    assert terms.completions(Property.BIOACTIVITY, "antifung") == ["Antifungal against rusts", "Antifungal"]


def test_the_history_has_decisions_and_notes_newest_first(paper, curator):
    lab.accept(paper, "name", "piperine", curator)
    history.leave_note(paper, curator, "Check table 2")
    assert [str(line) for line in history.lines(paper, curator)] == ["Check table 2", "accepted name piperine"]

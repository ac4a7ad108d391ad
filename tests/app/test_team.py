import pytest
from sklearn.metrics import cohen_kappa_score

from curation import annotations, history, papers, progress, team, turns
from curation.models import Paper, Role
from curation.refusals import RefusedError
from tests import lab


@pytest.fixture
def two(db):
    return lab.add_paper(), lab.add_paper(species="Senna alata")


def test_two_people_are_never_given_the_same_paper(two, curator, colleague, reviewer):
    assert [turns.next_paper(person) for person in (curator, colleague, reviewer, curator)] == [*two, None, two[0]]


def test_a_skipped_paper_goes_to_someone_else_and_a_flagged_one_to_nobody(two, curator, colleague):
    turns.skip(turns.next_paper(curator), curator)
    assert turns.next_paper(curator) == two[1]
    assert turns.next_paper(colleague) == two[0]
    papers.flag(two[0], "needs_work", colleague)
    assert turns.next_paper(colleague) is None


@pytest.mark.parametrize(("order", "first"), [("informative", 1), ("easy", 0), ("date", 0)])
def test_the_queue_follows_the_chosen_order(two, curator, order, first):
    Paper.objects.filter(pk=two[1].pk).update(uncertainty=99)
    curator.queue_order = order
    assert turns.next_paper(curator) == two[first]


def test_double_curation_is_blind_and_only_settled_values_count(paper, curator, colleague, reviewer):
    turns.set_double(paper, True, reviewer)
    assert [turns.next_paper(person) for person in (curator, colleague, reviewer)] == [paper, paper, None]
    lab.finish(paper, curator, name="piperine", site="Araraquara/SP")
    assert annotations.seen_by(paper, colleague) == {}
    assert history.lines(paper, colleague) == lab.rows() == []

    lab.finish(paper, colleague, name="piperine", site="Ibate/SP")
    assert (lab.accepted(paper), paper.finished, len(annotations.disputes(paper))) == ({"piperine"}, None, 2)
    with pytest.raises(RefusedError, match="reviewer"):
        lab.accept(paper, "site", "Ibate/SP", colleague)

    lab.accept(paper, "site", "Araraquara/SP", reviewer)
    lab.reject(paper, "site", "Ibate/SP", reviewer)
    assert paper.finished and lab.accepted(paper) == {"piperine", "Araraquara/SP"}
    assert {row["property"]: row["same"] for row in progress.agreement()} == {"name": 1, "site": 0}


def test_kappa_is_cohens():
    pairs = [(True, True)] * 6 + [(False, False)] * 3 + [(True, False)] * 2 + [(False, True)]
    assert progress.kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert progress.kappa([(True, True)]) is None


def test_the_acceptance_rate_counts_only_what_was_suggested(paper, curator):
    lab.accept(paper, "name", "piperine", curator)
    lab.reject(paper, "name", "pellitorine", curator)
    lab.accept(paper, "name", "never offered", curator)
    assert progress.acceptance()[0][0]["share"] == 0.5


def test_an_invitation_makes_one_account_with_its_role(client, admin):
    link, password = f"/join/{team.invite(Role.REVIEWER)}/", "long enough phrase"
    client.post(link, {"username": "new", "password1": password, "password2": password})
    assert type(admin).objects.get(username="new").role == Role.REVIEWER
    assert client.get(link).status_code == 404


def test_the_last_admin_cannot_step_down(admin):
    with pytest.raises(RefusedError, match="no admin"):
        team.set_access(admin, Role.CURATOR, active=True)

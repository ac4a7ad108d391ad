"""What stands for a paper, worked out from its decisions."""

from collections.abc import Iterable
from dataclasses import dataclass

from curation.models import Annotation, Decision, Paper, User, Verdict

# A property and a standing term's id; no term stands for "not stated".
Slot = tuple[str, int | None]
Standing = dict[Slot, Decision]

_PRECEDENCE = [Verdict.WITHDRAW, Verdict.REJECT, Verdict.ACCEPT]


def slot_of(decision: Decision) -> Slot:
    return decision.property, (decision.term.root_id or decision.term.pk) if decision.term else None


def latest(decisions: Iterable[Decision]) -> list[Decision]:
    """The last word on each term as it was decided, before any merge."""
    return list({(decision.property, decision.term_id): decision for decision in decisions}.values())


def standing(decisions: Iterable[Decision]) -> Standing:
    """Where merged terms were decided differently, the acceptance counts: the other was rejected as its duplicate."""
    ranked = sorted(latest(decisions), key=lambda decision: (_PRECEDENCE.index(Verdict(decision.verdict)), decision.pk))
    return {slot_of(decision): decision for decision in ranked if decision.verdict != Verdict.WITHDRAW}


def accepted(decided: Standing) -> set[Slot]:
    return {slot for slot, decision in decided.items() if decision.verdict == Verdict.ACCEPT}


def all_decisions(paper: Paper) -> list[Decision]:
    return list(paper.decisions.select_related("term__root", "by").order_by("pk"))


def finishers(paper: Paper) -> list[User]:
    return [turn.user for turn in paper.assignments.exclude(finished=None).select_related("user").order_by("finished")]


def is_blind(paper: Paper) -> bool:
    return paper.double and len(finishers(paper)) < 2


def own(decisions: Iterable[Decision], user: User) -> list[Decision]:
    return [decision for decision in decisions if decision.by_id == user.pk and not decision.settles]


@dataclass(frozen=True)
class DoubleReading:
    """Two curators' blind decisions on one paper, and a reviewer's rulings."""

    curators: list[User]
    sides: list[Standing]
    rulings: Standing

    @classmethod
    def of(cls, decisions: list[Decision], curators: list[User]) -> "DoubleReading":
        sides = [standing(own(decisions, user)) for user in curators[:2]]
        return cls(curators[:2], sides, standing(decision for decision in decisions if decision.settles))

    def disagreements(self) -> set[Slot]:
        """Values that one accepted and the other did not."""
        return {slot for slot in accepted(self.sides[0]) ^ accepted(self.sides[1]) if slot[1]}

    def settled(self) -> Standing:
        disputed = accepted(self.sides[0]) ^ accepted(self.sides[1])
        agreed = {slot: decision for side in self.sides for slot, decision in side.items() if slot not in disputed}
        return agreed | self.rulings


def official(paper: Paper) -> Standing:
    """What may be trained on and exported."""
    decisions = all_decisions(paper)
    if not paper.double:
        return standing(decisions)
    curators = finishers(paper)
    if len(curators) < 2:
        return standing(decision for decision in decisions if decision.settles)
    return DoubleReading.of(decisions, curators).settled()


def seen_by(paper: Paper, user: User) -> Standing:
    return standing(own(all_decisions(paper), user)) if is_blind(paper) else official(paper)


def disputes(paper: Paper) -> set[Slot]:
    """The disagreements that wait for a reviewer."""
    if not paper.double or is_blind(paper):
        return set()
    reading = DoubleReading.of(all_decisions(paper), finishers(paper))
    return reading.disagreements() - set(reading.rulings)


def derive(paper: Paper) -> None:
    """Bring the stored annotations in line with the decisions. The caller holds the paper's lock."""
    wanted = {(term, decision.pk): decision for (_, term), decision in official(paper).items() if term}
    stored = {(term, decision): pk for pk, term, decision in paper.annotations.values_list("pk", "term", "decision")}
    if gone := [pk for key, pk in stored.items() if key not in wanted]:
        Annotation.objects.filter(pk__in=gone).delete()
    Annotation.objects.bulk_create(
        Annotation(paper=paper, term_id=key[0], decision=decision, accepted=decision.verdict == Verdict.ACCEPT)
        for key, decision in wanted.items()
        if key not in stored
    )

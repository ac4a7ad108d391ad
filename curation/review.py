"""What a curator can say about a paper's values."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from curation import annotations, offers, terms
from curation.batches import Batch, batch
from curation.models import Decision, Offer, Paper, Reason, Term, User, Verdict
from curation.refusals import ConflictError, RefusedError
from pipeline.properties import Property
from pipeline.ranking.suggestions import Evidence


def decide(
    paper: Paper,
    prop: Property,
    value: str,
    verdict: Verdict,
    by: User,
    offer: Offer | None = None,
    seen: str | None = None,
    reason: str = "",
    evidence: Evidence | None = None,
) -> Term:
    """Record one decision, with the evidence and probability that the value was offered with."""
    with batch(paper, by) as step:
        term = terms.obtain(prop, value)
        details = offered_with(offer, term) | ({"evidence": asdict(evidence)} if evidence else {})
        step.decide(prop, term, verdict, seen, reason=reason if verdict == Verdict.REJECT else "", **details)
        if step.made and verdict == Verdict.ACCEPT and "probability" not in details:
            transaction.on_commit(lambda: offers.renew_mentioning(term), robust=True)
    return term


def correct(paper: Paper, prop: Property, value: str, right: str, by: User, offer: Offer | None, seen: str) -> Term:
    """Accept the right value on the wrong one's evidence."""
    with batch(paper, by) as step:
        new, old = terms.obtain(prop, right), terms.obtain(prop, value)
        details = offered_with(offer, old)
        if new != old:
            step.decide(prop, old, Verdict.REJECT, seen, reason=Reason.MISREAD, **details)
            details = offered_with(offer, new) or {"evidence": details.get("evidence")}
        step.decide(prop, new, Verdict.ACCEPT, **details)
    return new


def accept_above(paper: Paper, offer: Offer, probability: float, by: User) -> int:
    """Accept the undecided suggestions that are at least this likely, but none that look misread."""
    with batch(paper, by) as step:
        for prop, suggestions in offer.suggestions.by_property.items():
            for suggestion in suggestions if step.verdict_on(prop, None) != Verdict.ACCEPT else ():
                if round(suggestion.score, 2) >= probability and not suggestion.doubtful:
                    term = terms.obtain(prop, suggestion.value)
                    if step.verdict_on(prop, term) == Verdict.WITHDRAW:
                        step.decide(prop, term, Verdict.ACCEPT, **offers.details(offer, suggestion))
    return len(step.made)


def mark_not_stated(paper: Paper, prop: Property, marked: bool, by: User) -> None:
    with batch(paper, by) as step:
        if marked and any(kind == prop and term for kind, term in annotations.accepted(step.standing)):
            raise RefusedError(f"This paper has an accepted {prop}. Take that back first.")
        step.decide(prop, None, Verdict.ACCEPT if marked else Verdict.WITHDRAW)


def undo(paper: Paper, by: User) -> list[Decision]:
    """Take back this person's last step on the paper; again, and the one before. Returns what was taken back."""
    with batch(paper, by) as step:
        undone = {decision.undoes for decision in step.earlier}
        effective = [d for d in step.earlier if not d.undoes and d.batch not in undone]
        last = next((d.batch for d in reversed(effective) if d.by_id == by.pk and not d.source_id), None)
        if last is None:
            raise RefusedError("You have nothing to undo on this paper.")
        taken = [decision for decision in effective if decision.batch == last]
        for decision in annotations.latest(taken):
            _restore(
                step, decision, [d for d in effective if (d.property, d.term) == (decision.property, decision.term)]
            )
    return taken


def offered_with(offer: Offer | None, term: Term) -> dict[str, Any]:
    suggestion = offer and offers.suggestion_for(offer, term)
    return offers.details(offer, suggestion) if offer and suggestion else {}


def _restore(step: Batch, decision: Decision, on_its_term: list[Decision]) -> None:
    if (newest := on_its_term[-1]).batch != decision.batch:
        raise ConflictError(f"{newest.by or 'An import'} {newest} after you, so your step can't be undone.")
    before = next((d for d in reversed(on_its_term) if d.batch != decision.batch), None)
    kept = {field: getattr(before, field) for field in ("reason", "evidence", "probability", "stage")} if before else {}
    verdict = before.verdict if before else Verdict.WITHDRAW
    step.write(decision.property, decision.term, verdict, undoes=decision.batch, **kept)

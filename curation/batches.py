"""Decisions that are made in one step, and undone in one step. Every person's decision is written here."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Q

from curation import annotations, history, turns
from curation.models import Decision, Paper, Term, User, Verdict
from curation.models.records import TERM_FIELDS, Entry
from curation.refusals import ConflictError, RefusedError
from pipeline.cells import values_in
from pipeline.spelling import term_key


class Batch:
    def __init__(self, paper: Paper, by: User) -> None:
        self.paper, self.by, self.id = paper, by, uuid.uuid4()
        self.made: list[Decision] = []
        blind = annotations.is_blind(paper)
        self.settles = paper.double and not blind
        if self.settles and not by.reviews:
            raise RefusedError("Both curators have finished this paper. Only a reviewer can change its values now.")
        if blind and by in annotations.finishers(paper):
            raise RefusedError("You have finished this paper. Reopen it to change your decisions.")
        # The decisions that this person's next one would follow on from.
        self.earlier = annotations.all_decisions(paper)
        if paper.double:
            self.earlier = annotations.own(self.earlier, by) if blind else [d for d in self.earlier if d.settles]
        self.standing = annotations.seen_by(paper, by) if paper.double else annotations.standing(self.earlier)

    def verdict_on(self, prop: str, term: Term | None) -> str:
        decision = self.standing.get((prop, term.pk if term else None))
        return decision.verdict if decision else Verdict.WITHDRAW

    def decide(self, prop: str, term: Term | None, verdict: str, seen: str | None = None, **details: Any) -> None:
        """Saying again what already stands changes nothing. `seen` is the verdict that the user was looking at."""
        slot, now = (prop, term.pk if term else None), self.verdict_on(prop, term)
        stands = self.standing.get(slot)
        if verdict == now and (stands is None or details.get("reason", "") in ("", stands.reason)):
            return
        if seen is not None and seen != now:
            last = stands or next((d for d in self.earlier[::-1] if annotations.slot_of(d) == slot), None)
            change = f"{last.by or 'An import'} {last}" if last else "This value changed"
            raise ConflictError(f"{change} while you had this page open. Look again before you change it.")
        if verdict == Verdict.ACCEPT and term:
            self.decide(prop, None, Verdict.WITHDRAW)
        for other in annotations.latest(self.earlier):
            if annotations.slot_of(other) == slot and other.term != term and other.verdict != Verdict.WITHDRAW:
                self.write(prop, other.term, Verdict.WITHDRAW)
        self.write(prop, term, verdict, **details)

    def write(self, prop: str, term: Term | None, verdict: str, **details: Any) -> None:
        decision = Decision.objects.create(
            paper=self.paper,
            property=prop,
            term=term,
            verdict=verdict,
            by=self.by,
            batch=self.id,
            settles=self.settles,
            **details,
        )
        self.made.append(decision)
        self.earlier.append(decision)
        self.standing[annotations.slot_of(decision)] = decision


@contextmanager
def batch(paper: Paper, by: User) -> Iterator[Batch]:
    with transaction.atomic():
        paper.lock()
        step = Batch(paper, by)
        yield step
        if step.made:
            annotations.derive(paper)
            _protect_records(paper, step.made, by)
            turns.worked_on(paper, by)


def _protect_records(paper: Paper, made: list[Decision], by: User) -> None:
    """An export must never state a value that its paper no longer has."""
    for term in {d.term.canonical() for d in made if d.term and d.verdict != Verdict.ACCEPT}:
        spellings = [term, *term.synonyms.all()]
        used = (
            paper.records.filter(Q(name__in=spellings) | Q(type__in=spellings)).exists()
            or paper.samples.filter(Q(species__in=spellings) | Q(site__in=spellings)).exists()
            or paper.results.filter(activity__in=spellings).exclude(outcome="inactive").exists()
        )
        if not paper.annotations.filter(term=term, accepted=True).exists():
            if used:
                raise RefusedError(f"{term} is used in this paper's records. Change or delete those first.")
            if paper.imported:
                _drop_wordings(paper, {(term.property, spelling.key) for spelling in spellings}, by)


def _drop_wordings(paper: Paper, gone: set[tuple[str, str]], by: User) -> None:
    """An imported cell with several values is exported as it was written, until one of them is taken back."""
    entries: list[Entry] = [*paper.samples.exclude(wording={}), *paper.records.exclude(wording={})]
    for entry in entries:
        for field in entry.wording.keys() & TERM_FIELDS.keys() - {"name", "host"}:
            cell = entry.wording[field]
            if gone & {(prop, term_key(prop, value)) for prop, value in values_in(TERM_FIELDS[field], cell)}:
                del entry.wording[field]
                entry.save(update_fields=["wording"])
                history.record(paper, by, f"changed the {field} of {entry} from “{cell}” to “{entry.cell(field)}”")

"""Everything that has been done to a paper."""

from curation import annotations
from curation.models import Decision, Event, Paper, User
from curation.refusals import RefusedError


def record(paper: Paper, by: User | None, text: str) -> None:
    Event.objects.create(paper=paper, by=by, text=text)


def leave_note(paper: Paper, by: User, text: str) -> None:
    if not text.strip():
        raise RefusedError("Type a note first.")
    Event.objects.create(paper=paper, by=by, text=text.strip(), note=True)


def lines(paper: Paper, reader: User) -> list[Decision | Event]:
    """Newest first. While a paper is curated blind, each person sees only what she did herself."""
    own = {"by": reader} if annotations.is_blind(paper) else {}
    found: list[Decision | Event] = [
        *paper.decisions.filter(**own).select_related("term", "by", "source"),
        *paper.events.filter(**own).select_related("by"),
    ]
    return sorted(found, key=lambda line: line.created, reverse=True)

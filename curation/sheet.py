"""The review sheet: a paper's suggestions, in the order they were offered, with what has been decided on each."""

import hashlib
from dataclasses import dataclass

from curation import annotations, definitions, papers, terms
from curation.models import Decision, Offer, Paper, User, Verdict
from pipeline.properties import Property
from pipeline.ranking.suggestions import Evidence, Suggestion
from pipeline.spelling import term_key

# With so many rows above it, the probability from which a suggestion is shown unfolded.
SHOWN_FROM = {6: 0.5, 2: 0.1, 1: 0.02, 0: 0.0}


def is_systematic(name: str) -> bool:
    """Locants, primes and Greek letters are where reading a PDF goes wrong."""
    return any(character.isdigit() or not character.isascii() for character in name)


@dataclass(frozen=True)
class Row:
    property: Property
    value: str
    suggestion: Suggestion | None
    decision: Decision | None

    def id(self) -> str:
        return "s-" + hashlib.sha1(f"{self.property} {term_key(self.property, self.value)}".encode()).hexdigest()[:12]

    def verdict(self) -> str:
        return self.decision.verdict if self.decision else Verdict.WITHDRAW

    def evidence(self) -> tuple[Evidence, ...]:
        if self.suggestion:
            return self.suggestion.evidence
        kept = self.decision and self.decision.evidence
        return (Evidence(**kept),) if kept and "paragraph" in kept else ()

    def is_new_activity(self) -> bool:
        term = self.decision.term if self.decision and self.verdict() == Verdict.ACCEPT else None
        return bool(term and definitions.needs_placing(term.canonical()))

    def easily_misread(self) -> bool:
        systematic = self.property == Property.NAME and is_systematic(self.value)
        return systematic or bool(self.suggestion and self.suggestion.doubtful)


@dataclass(frozen=True)
class Group:
    property: Property
    shown: list[Row]
    folded: list[Row]
    not_stated: bool


def groups(paper: Paper, user: User, offer: Offer | None, only: Property | None = None) -> list[Group]:
    decided = annotations.seen_by(paper, user)
    offered = {
        prop: offer.suggestions.by_property.get(prop, ()) if offer else () for prop in Property if only in (None, prop)
    }
    known = terms.find_all((prop, suggestion.value) for prop, found in offered.items() for suggestion in found)
    sheet = []
    for prop, suggestions in offered.items():
        rows: dict[object, Row] = {}
        for suggestion in suggestions:
            if term := known.get((prop, suggestion.value)):
                rows.setdefault(term.pk, Row(prop, term.value, suggestion, decided.get((prop, term.pk))))
            else:
                rows[suggestion.value] = Row(prop, suggestion.value, suggestion, None)
        for decision in sorted(decided.values(), key=lambda decision: decision.pk):
            if decision.property == prop and decision.term and decision.verdict != Verdict.WITHDRAW:
                term = decision.term.canonical()
                rows.setdefault(term.pk, Row(prop, term.value, None, decision))
        shown: list[Row] = []
        folded: list[Row] = []
        for row in rows.values():
            score = row.suggestion.score if row.suggestion else 0
            likely = score >= next(least for rows_above, least in SHOWN_FROM.items() if len(shown) >= rows_above)
            (shown if likely or row.decision else folded).append(row)
        sheet.append(Group(prop, shown, folded, (prop, None) in annotations.accepted(decided)))
    return sheet


def similar_papers(rows: list[Row]) -> dict[str, Paper]:
    return papers.by_key({key for row in rows if row.suggestion for key in row.suggestion.similar_papers})

"""Records prefilled from a paper's accepted values and suggested links. None exists until a curator confirms it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from curation import offers, terms
from curation.models import Offer, Paper, Record, Result, Sample, Term, User
from curation.records import Editor, editing
from curation.refusals import ConflictError
from pipeline.properties import Property
from pipeline.ranking.suggestions import Evidence, Suggestions


@dataclass(frozen=True)
class Proposal:
    """A record or, with no name, the results of a sample's extract. `sample` is a key of `sample_choices`."""

    name: str
    sample: str
    label: str = ""
    type: str = ""
    presence: str = Record.Presence.ISOLATED
    outcomes: dict[str, str] = field(default_factory=dict)


def accepted_terms(paper: Paper) -> dict[str, list[Term]]:
    found = defaultdict(list)
    for note in paper.annotations.filter(accepted=True).select_related("term").order_by("decision"):
        found[note.term.property].append(note.term)
    return found


@dataclass(frozen=True)
class SampleChoice:
    key: str
    label: str
    species: Term | None


def sample_choices(paper: Paper) -> list[SampleChoice]:
    """The stored samples, then those that the accepted species and sites could make, keyed "species:site"."""
    stored = paper.samples.select_related("species__root", "site").order_by("pk")
    choices = [SampleChoice(str(s.pk), str(s), s.species and s.species.canonical()) for s in stored]
    accepted, sampled = accepted_terms(paper), {choice.species for choice in choices}
    for species in (term for term in accepted[Property.SPECIES] if term not in sampled):
        sites = accepted[Property.SITE]
        # With several sites, which one goes with this species is the curator's to say.
        for site in sites if len(sites) == 1 else [None, *sites]:
            label = f"{species} · {site}" if site else str(species)
            choices.append(SampleChoice(f"{species.pk}:{site.pk if site else ''}", label, species))
    return choices


def chosen_sample(editor: Editor, key: str) -> Sample | None:
    """The sample with this key, made if it was only a possibility."""
    species_id, proposed, site_id = key.partition(":")
    if not key:
        return None
    if not proposed:
        if sample := editor.paper.samples.filter(pk=int(key)).first():
            return sample
        raise ConflictError("Someone else has just deleted that sample.")
    species, site = (Term.objects.filter(pk=int(pk or 0)).first() for pk in (species_id, site_id))
    if made := editor.paper.samples.filter(species=species, site=site).first():
        return made
    suggestion = editor.offer and species and offers.suggestion_for(editor.offer, species)
    host = suggestion.host if suggestion else None
    return editor.save(Sample(), {"species": str(species or ""), "site": str(site or ""), "host": host or ""})


def propose(paper: Paper, offer: Offer | None) -> list[Proposal]:
    accepted, suggested = accepted_terms(paper), offer.suggestions if offer else Suggestions({}, (), ())
    names = suggested.by_property.get(Property.NAME, ())
    known = terms.find_all(
        [(Property.NAME, s.value) for s in names]
        + [pair for link in suggested.links for pair in ((Property.NAME, link.name), (Property.SPECIES, link.species))]
        + [(Property.NAME, link.name) for link in suggested.activity_links if link.name]
        + [(Property.BIOACTIVITY, link.activity) for link in suggested.activity_links]
    )
    # A name that is given with its share of a chromatogram was detected, not isolated.
    shares = {
        known.get((Property.NAME, s.value))
        for s in names
        if {"GC", "GC-MS"} & set(paper.techniques) and any(map(_gives_share, s.evidence))
    }
    labels = {known.get((Property.NAME, s.value)): s.label or "" for s in reversed(names)}
    pairs = {(known.get((Property.NAME, k.name)), known.get((Property.SPECIES, k.species))) for k in suggested.links}
    outcomes: dict[Term | None, dict[str, str]] = defaultdict(dict)
    for link in sorted(suggested.activity_links, key=lambda link: link.score):
        activity = known.get((Property.BIOACTIVITY, link.activity))
        compound = known.get((Property.NAME, link.name or ""))
        if activity in accepted[Property.BIOACTIVITY] and (compound or not link.name):
            outcomes[compound][str(activity)] = str(link.outcome)

    samples: dict[Term | None, str] = {}
    for choice in sample_choices(paper):
        samples.setdefault(choice.species, choice.key)
    kind = str(accepted[Property.TYPE][0]) if len(accepted[Property.TYPE]) == 1 else ""
    recorded = {r.name.canonical() for r in paper.records.select_related("name__root") if r.name}
    proposals = []
    for name in (term for term in accepted[Property.NAME] if term not in recorded):
        sources = [key for species, key in samples.items() if len(samples) == 1 or (name, species) in pairs]
        presence = Record.Presence.DETECTED if name in shares else Record.Presence.ISOLATED
        proposals += [
            Proposal(str(name), key, labels.get(name, ""), kind, presence, outcomes[name]) for key in sources or [""]
        ]

    proposals.sort(key=lambda proposal: (int(re.sub(r"\D", "", proposal.label) or 10**6), proposal.label))

    tested = {str(result.activity.canonical()) for result in paper.results.select_related("activity__root")}
    if untested := {str(activity) for activity in accepted[Property.BIOACTIVITY]} - tested:
        of_extract = {activity: outcome for activity, outcome in outcomes[None].items() if activity in untested}
        isolated = Record.Presence.ISOLATED
        if not (paper.records.filter(presence=isolated).exists() or any(p.presence == isolated for p in proposals)):
            # With no pure compound to test, an accepted activity is the extract's.
            linked = {activity for proposal in proposals for activity in proposal.outcomes}
            of_extract = dict.fromkeys(untested - linked, str(Result.Outcome.ACTIVE)) | of_extract
        proposals += [Proposal("", key, outcomes=of_extract if len(samples) == 1 else {}) for key in samples.values()]
    return proposals


def _gives_share(evidence: Evidence) -> bool:
    return bool(re.search(r"\d ?%|\t\d+[.,]\d", evidence.text))


def confirm(paper: Paper, proposals: Iterable[Proposal], by: User) -> None:
    """Confirming the same rows twice makes each record and result once."""
    with editing(paper, by) as editor:
        for proposal in proposals:
            sample = chosen_sample(editor, proposal.sample)
            subject: dict[str, Any] = {"sample": sample}
            if proposal.name:
                details = {"label": proposal.label, "type": proposal.type, "presence": proposal.presence}
                subject = {"record": record_for(editor, proposal.name, sample, details)}
            for activity, outcome in proposal.outcomes.items():
                if not paper.results.filter(**subject, activity=terms.obtain(Property.BIOACTIVITY, activity)).exists():
                    editor.save(Result(), subject | {"activity": activity, "outcome": outcome})


def record_for(editor: Editor, name: str, sample: Sample | None, details: dict[str, Any]) -> Record:
    """The paper's record of this compound in this sample, made with these details if there is none."""
    term = terms.obtain(Property.NAME, name)
    if record := editor.paper.records.filter(name__in=[term, *term.synonyms.all()], sample=sample).first():
        return record
    note = editor.paper.annotations.filter(term=term).select_related("decision").first()
    evidence = note.decision.evidence if note else None
    return editor.save(Record(), {"name": name, "sample": sample, "evidence": evidence} | details)

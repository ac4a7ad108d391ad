"""The records tab. A changed cell is saved at once, and only what follows from it is sent back."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from curation import checks, offers, proposals, records
from curation.models import Paper, Record, Result, Role, Sample
from curation.views.access import Request, cleaned, role_required
from pipeline import quantities
from pipeline.properties import Property

SAMPLE_KEY = r"^\d{1,18}(:\d{0,18})?$"


class NumberField(forms.FloatField):
    def to_python(self, value: Any) -> Any:
        try:
            return quantities.number(value.strip().removesuffix("%")) if value and value.strip() else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


def _text() -> forms.CharField:
    return forms.CharField(required=False)


class SampleForm(forms.Form):
    species, site, part, voucher, strain, host = (_text() for _ in range(6))


class RecordForm(forms.Form):
    name, label, type, classes, comment = (_text() for _ in range(5))
    smiles = forms.CharField(required=False, strip=False)
    sample = forms.RegexField(SAMPLE_KEY, required=False)
    presence = forms.ChoiceField(choices=Record.Presence.choices)
    percentage = NumberField(required=False, min_value=0, max_value=100)
    parent = forms.IntegerField(required=False)

    def clean_classes(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["classes"].split(";") if name.strip()]


class ResultForm(forms.Form):
    subject = forms.RegexField(r"^(record \d{1,18}|sample \d{1,18}(:\d{0,18})?)$", label="Tested")
    activity = forms.CharField()
    outcome = forms.ChoiceField(choices=Result.Outcome.choices)
    target, measure, unit, potency = (_text() for _ in range(4))

    def clean_potency(self) -> quantities.Potency | None:
        written = self.cleaned_data["potency"]
        try:
            if written and not quantities.potency(written):
                raise ValueError("Write a number, such as 12.5 or >100.")
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error
        return quantities.potency(written)


class ProposalForm(forms.Form):
    name, label, type = (_text() for _ in range(3))
    sample = forms.RegexField(SAMPLE_KEY, required=False)
    presence = forms.ChoiceField(choices=Record.Presence.choices, required=False)


class VersionForm(forms.Form):
    id = forms.IntegerField(required=False)
    version = forms.IntegerField(required=False)


KINDS: dict[str, tuple[Any, type[forms.Form]]] = {
    "sample": (Sample, SampleForm),
    "record": (Record, RecordForm),
    "result": (Result, ResultForm),
}


def tab(request: Request, pk: int, **extra: Any) -> HttpResponse:
    paper = get_object_or_404(Paper.objects.select_related("file"), pk=pk)
    stored = list(
        paper.records.select_related(
            "name__root", "type__root", "parent__name", "sample__species", "sample__site"
        ).order_by("pk")
    )
    activities = [str(term) for term in proposals.accepted_terms(paper)[Property.BIOACTIVITY]]
    closed = records.closed_to(paper, request.user)
    context = {
        "paper": paper,
        "closed": closed,
        "samples": paper.samples.select_related("species__root", "site__root", "host__root").order_by("pk"),
        "records": stored,
        "results": paper.results.select_related(
            "activity__root", "record__name", "sample__species", "sample__site"
        ).order_by("pk"),
        "warnings": checks.structure_warnings(paper, stored),
        "proposals": [] if closed else proposals.propose(paper, offers.newest(paper)),
        "sample_choices": proposals.sample_choices(paper),
        "activities": activities,
        "presences": Record.Presence.values,
        "outcomes": Result.Outcome.values,
    }
    return render(request, "records/_tab.html", context | extra)


@require_POST
@role_required(Role.CURATOR)
def save(request: Request, pk: int, kind: str) -> HttpResponse:
    paper, (model, form) = get_object_or_404(Paper, pk=pk), _kind(kind)
    which, values = cleaned(VersionForm(request.POST)), cleaned(form(request.POST))
    with records.editing(paper, request.user) as editor:
        entry = editor.save(model(pk=which["id"]), _resolved(editor, values), which["version"] or 0)
    if not which["id"]:
        return tab(request, pk)
    warnings = checks.structure_warnings(paper, [entry]) if model is Record else {}
    return render(request, "records/_saved.html", {"paper": paper, "entry": entry, "kind": kind, "warnings": warnings})


@require_POST
@role_required(Role.CURATOR)
def delete(request: Request, pk: int, kind: str) -> HttpResponse:
    which = cleaned(VersionForm(request.POST))
    with records.editing(get_object_or_404(Paper, pk=pk), request.user) as editor:
        editor.delete(_kind(kind)[0](pk=which["id"]), which["version"])
    return tab(request, pk, toast="Deleted. What it held is in the history.")


@require_POST
@role_required(Role.CURATOR)
def confirm(request: Request, pk: int) -> HttpResponse:
    activities, confirmed = request.POST.getlist("activity"), []
    for row in request.POST.getlist("rows"):
        values = cleaned(ProposalForm(request.POST, prefix=row))
        chosen = zip(activities, request.POST.getlist(f"{row}-outcome"), strict=False)
        outcomes = {activity: outcome for activity, outcome in chosen if outcome in Result.Outcome.values}
        confirmed.append(
            proposals.Proposal(**values | {"presence": values["presence"] or "isolated"}, outcomes=outcomes)
        )
    proposals.confirm(get_object_or_404(Paper, pk=pk), confirmed, request.user)
    return tab(request, pk, toast="Records saved.")


def _kind(kind: str) -> tuple[Any, type[forms.Form]]:
    if kind not in KINDS:
        raise Http404
    return KINDS[kind]


def _resolved(editor: records.Editor, values: dict[str, Any]) -> dict[str, Any]:
    """The form's keys and texts as the fields of an entry."""
    paper = editor.paper
    if "sample" in values:
        values["sample"] = proposals.chosen_sample(editor, values["sample"])
        values["parent"] = paper.records.filter(pk=values["parent"]).first()
    if "subject" in values:
        kind, key = values.pop("subject").split()
        values["record"] = paper.records.filter(pk=key).first() if kind == "record" else None
        values["sample"] = proposals.chosen_sample(editor, key) if kind == "sample" else None
        values["relation"], values["value"] = values.pop("potency") or ("", None)
    return values

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from curation import annotations, checks, evidence, jobs, offers, review, sheet, stages, terms, turns
from curation.models import Job, Offer, Paper, Reason, Role, Verdict
from curation.models.terms import PROPERTIES
from curation.views.access import Request, cleaned, role_required
from curation.views.papers import to_next
from pipeline.properties import Property


class PropertyForm(forms.Form):
    property = forms.TypedChoiceField(choices=PROPERTIES, coerce=Property)
    value = forms.CharField(required=False)


class DecisionForm(PropertyForm):
    verdict = forms.TypedChoiceField(choices=Verdict.choices, coerce=Verdict)
    seen = forms.ChoiceField(choices=Verdict.choices, required=False)
    reason = forms.ChoiceField(choices=Reason.choices, required=False)
    right = forms.CharField(required=False)
    paragraph = forms.IntegerField(min_value=0, required=False)
    start = forms.IntegerField(min_value=0, required=False)
    end = forms.IntegerField(min_value=0, required=False)


class ThresholdForm(forms.Form):
    percent = forms.IntegerField(min_value=1, max_value=100)


def page(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper.objects.select_related("file"), pk=pk)
    if request.user.curates and not paper.finished:
        turns.attend(paper, request.user)
    offer, stage = offers.newest(paper), stages.live()
    context = {
        "others": [] if paper.double or paper.finished else turns.others_on(paper, request.user),
        "outdated": offer and stage and offer.stage != stage.number and not paper.finished,
        "done_by_me": paper.finished or request.user in annotations.finishers(paper),
        "disputes": len(annotations.disputes(paper)),
        "properties": list(Property),
    }
    return render(request, "review/page.html", context | _sheet(request, paper, offer))


def suggestions(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    return render(request, "review/_groups.html", _sheet(request, paper, _offer(request, paper)))


def folded(request: Request, pk: int) -> HttpResponse:
    paper, prop = get_object_or_404(Paper, pk=pk), cleaned(PropertyForm(request.GET))["property"]
    return render(request, "review/_folded.html", _sheet(request, paper, _offer(request, paper), prop))


def complete(request: Request) -> HttpResponse:
    form = cleaned(PropertyForm(request.GET))
    context = {"values": terms.completions(form["property"], form["value"]), "typed": form["value"]}
    return render(request, "review/_completions.html", context)


@require_POST
@role_required(Role.CURATOR)
def decide(request: Request, pk: int) -> HttpResponse:
    """A click on a row, which sends what it showed as `seen`; or a value that is typed in or selected in the paper."""
    paper, form = get_object_or_404(Paper, pk=pk), cleaned(DecisionForm(request.POST))
    prop, offer = form["property"], _offer(request, paper)
    marked = evidence.at(paper, form["paragraph"], form["start"], form["end"]) if form["end"] else None
    seen = form["seen"] or None
    review.decide(paper, prop, form["value"], form["verdict"], request.user, offer, seen, form["reason"], marked)
    context = _sheet(request, paper, offer, prop)
    if not seen:
        return render(request, "review/_groups.html", context)
    [group] = context["groups"]
    rows = (row for row in group.shown + group.folded if row.value == form["value"])
    context["row"] = next(rows, None) or sheet.Row(prop, form["value"], None, None)
    return render(request, "review/_decided.html", context | {"group": group})


@require_POST
@role_required(Role.CURATOR)
def correct(request: Request, pk: int) -> HttpResponse:
    paper, form = get_object_or_404(Paper, pk=pk), cleaned(DecisionForm(request.POST))
    offer = _offer(request, paper)
    review.correct(paper, form["property"], form["value"], form["right"], request.user, offer, form["seen"])
    return render(request, "review/_groups.html", _sheet(request, paper, offer, form["property"]))


@require_POST
@role_required(Role.CURATOR)
def not_stated(request: Request, pk: int) -> HttpResponse:
    paper, form = get_object_or_404(Paper, pk=pk), cleaned(DecisionForm(request.POST))
    review.mark_not_stated(paper, form["property"], form["verdict"] == Verdict.ACCEPT, request.user)
    return render(request, "review/_groups.html", _sheet(request, paper, _offer(request, paper), form["property"]))


@require_POST
@role_required(Role.CURATOR)
def accept_all(request: Request, pk: int) -> HttpResponse:
    paper, percent = get_object_or_404(Paper, pk=pk), cleaned(ThresholdForm(request.POST))["percent"]
    offer = _offer(request, paper)
    count = review.accept_above(paper, offer, percent / 100, request.user) if offer else 0
    said = f"Accepted {count}. Press U to undo." if count else f"No undecided suggestion reaches {percent}%."
    return render(request, "review/_groups.html", _sheet(request, paper, offer) | {"toast": said})


@require_POST
@role_required(Role.CURATOR)
def undo(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    taken = review.undo(paper, request.user)
    said = f"Undone: {taken[-1] if len(taken) == 1 else f'{len(taken)} decisions'}."
    return render(request, "review/_groups.html", _sheet(request, paper, _offer(request, paper)) | {"toast": said})


@role_required(Role.CURATOR)
def renew(request: Request, pk: int) -> HttpResponse:
    """POST asks for new suggestions; the page then polls with GET, and reloads when they are there."""
    paper = get_object_or_404(Paper, pk=pk)
    if request.method == "POST":
        jobs.enqueue(Job.Kind.SUGGEST, paper.pk)
    if jobs.unfinished().filter(kind=Job.Kind.SUGGEST, subject=paper.pk).exists():
        return render(request, "review/_renewing.html", {"paper": paper})
    return HttpResponseClientRedirect(paper.get_absolute_url())


@role_required(Role.CURATOR)
def done(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    if request.method != "POST":
        return render(
            request, "review/_done.html", {"paper": paper, "problems": checks.before_done(paper, request.user)}
        )
    turns.finish(paper, request.user)
    return to_next(request)


@require_POST
@role_required(Role.CURATOR)
def skip(request: Request, pk: int) -> HttpResponse:
    turns.skip(get_object_or_404(Paper, pk=pk), request.user)
    return to_next(request)


@require_POST
@role_required(Role.CURATOR)
def reopen(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    turns.reopen(paper, request.user)
    return HttpResponseClientRedirect(paper.get_absolute_url())


@require_POST
@role_required(Role.CURATOR)
def attend(request: Request, pk: int) -> HttpResponse:
    turns.attend(get_object_or_404(Paper, pk=pk), request.user)
    return HttpResponse(status=204)


def _offer(request: Request, paper: Paper) -> Offer | None:
    """The one that the page was opened with, so that a retrain never reorders it."""
    pk = request.POST.get("offer") or request.GET.get("offer", "")
    return (pk.isdecimal() and paper.offers.filter(pk=pk).first()) or offers.newest(paper)


def _sheet(request: Request, paper: Paper, offer: Offer | None, only: Property | None = None) -> dict[str, Any]:
    groups = sheet.groups(paper, request.user, offer, only)
    similar = sheet.similar_papers([row for group in groups for row in group.shown + group.folded])
    return {"paper": paper, "offer": offer, "groups": groups, "similar": similar, "reasons": Reason.choices}

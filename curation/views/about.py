"""The side tabs of a paper: its details, and its history."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from curation import dictionaries, history, intake, papers, relating, turns
from curation.models import Paper, Reading, Role, Upload
from curation.views.access import Request, cleaned, role_required
from pipeline.reading.doi import normalise


class DetailsForm(forms.Form):
    version = forms.IntegerField()
    doi = forms.CharField(label="DOI", required=False, max_length=500)
    title = forms.CharField(required=False)
    authors = forms.CharField(required=False)
    journal = forms.CharField(required=False)
    year = forms.IntegerField(required=False, min_value=1500, max_value=2200)

    def clean_doi(self) -> str:
        written = self.cleaned_data["doi"]
        if written and not normalise(written):
            raise forms.ValidationError("A DOI looks like 10.1000/xyz123.")
        return normalise(written) or ""

    def clean_authors(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["authors"].split(";") if name.strip()]


class NoteForm(forms.Form):
    text = forms.CharField(label="Note", max_length=20_000)


class FlagForm(forms.Form):
    flag = forms.ChoiceField(choices=Paper.Flag.choices, required=False)


def tab(request: Request, pk: int, **extra: Any) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    context = {
        "paper": paper,
        "profile": Reading.objects.filter(pk=pk).values_list("profile", flat=True).first(),
        "supplements": paper.uploads.filter(state=Upload.State.SUPPLEMENT),
        "matches": dictionaries.counts(paper),
    }
    return render(request, "review/_about.html", context | extra)


@require_POST
@role_required(Role.CURATOR)
def edit(request: Request, pk: int) -> HttpResponse:
    details = cleaned(DetailsForm(request.POST))
    version = details.pop("version")
    papers.edit(get_object_or_404(Paper, pk=pk), details, version, request.user)
    return tab(request, pk, toast="Details saved.")


@require_POST
@role_required(Role.CURATOR)
def attach(request: Request, pk: int) -> HttpResponse:
    for file in request.FILES.getlist("files"):
        intake.attach(get_object_or_404(Paper, pk=pk), file.name or "", file.read(), request.user)
    return tab(request, pk)


def related_tab(request: Request, pk: int) -> HttpResponse:
    return render(request, "review/_related.html", {"related": relating.nearest(get_object_or_404(Paper, pk=pk), 12)})


def history_tab(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    return render(request, "review/_history.html", {"paper": paper, "lines": history.lines(paper, request.user)})


@require_POST
@role_required(Role.CURATOR)
def note(request: Request, pk: int) -> HttpResponse:
    history.leave_note(get_object_or_404(Paper, pk=pk), request.user, cleaned(NoteForm(request.POST))["text"])
    return history_tab(request, pk)


@require_POST
@role_required(Role.CURATOR)
def flag(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    papers.flag(paper, cleaned(FlagForm(request.POST))["flag"], request.user)
    return render(
        request, "_toast.html", {"toast": f"Flagged: {paper.get_flag_display()}." if paper.flag else "Flag removed."}
    )


@require_POST
@role_required(Role.REVIEWER)
def double(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    turns.set_double(paper, request.POST.get("double") == "yes", request.user)
    return HttpResponseClientRedirect(paper.get_absolute_url())

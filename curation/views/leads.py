from collections.abc import Iterable

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation import heartbeat, jobs
from curation.models import Job, Lead, Paper, Role
from curation.papers import by_key
from curation.refusals import RefusedError
from curation.views.access import Request, cleaned, role_required
from curation.views.transfers import download
from pipeline.sheets import csv_chunks


class MarkForm(forms.Form):
    mark = forms.ChoiceField(choices=Lead.Mark.choices, required=False)


def page(request: Request) -> HttpResponse:
    context = {
        "kinds": Lead.Kind.choices,
        "marks": Lead.Mark.choices,
        "orders": [("likelihood", "Likeliest first"), ("importance", "Most important first")],
        "job": Job.objects.filter(kind=Job.Kind.LEADS).order_by("pk").last(),
        "has_worker": heartbeat.has_worker(jobs.TRAINING),
    }
    try:
        shown = Paginator(_wanted(request), 50).get_page(request.GET.get("page"))
    except RefusedError as error:
        return render(request, "leads/page.html", context | {"error": error})
    return render(request, "leads/page.html", context | {"leads": shown, "papers": _papers(shown)})


@require_POST
@role_required(Role.CURATOR)
def find(request: Request) -> HttpResponse:
    jobs.enqueue(Job.Kind.LEADS, by=request.user)
    return redirect("leads")


@require_POST
@role_required(Role.CURATOR)
def mark(request: Request, pk: int) -> HttpResponse:
    Lead.objects.filter(pk=pk).update(**cleaned(MarkForm(request.POST)))
    return render(request, "leads/_marks.html", {"lead": get_object_or_404(Lead, pk=pk)})


def export(request: Request) -> HttpResponseBase:
    leads = list(_wanted(request))
    papers, rows = (
        _papers(leads),
        [["hypothesis", "about", "value", "likelihood", "importance", "mark", "why", "papers"]],
    )
    for lead in leads:
        cited = dict.fromkeys(
            papers[key].doi or str(papers[key]) for path in lead.why for key in path["papers"] if key in papers
        )
        why = "; ".join(path["text"] for path in lead.why)
        rows.append(
            [
                lead.get_kind_display(),
                lead.source,
                lead.value,
                str(lead.likelihood),
                str(lead.importance),
                lead.mark,
                why,
                "; ".join(cited),
            ]
        )
    return download("leads.csv", csv_chunks(rows))


def _wanted(request: Request) -> QuerySet[Lead] | list[Lead]:
    asked = request.GET
    if query := asked.get("for", "").strip():
        from curation import leads

        return [leads.drafted(found) for found in leads.ask(leads.predictor(), query)]
    found = (
        Lead.objects.filter(mark=asked["mark"])
        if asked.get("mark")
        else Lead.objects.filter(current=True).exclude(mark="dismissed")
    )
    found = found.filter(Q(source__icontains=asked.get("q", "")) | Q(value__icontains=asked.get("q", "")))
    found = found.filter(kind=asked["kind"]) if asked.get("kind") else found
    return found.order_by("-importance" if asked.get("order") == "importance" else "-likelihood", "pk")


def _papers(leads: Iterable[Lead]) -> dict[str, Paper]:
    return by_key({key for lead in leads for path in lead.why for key in path["papers"]})

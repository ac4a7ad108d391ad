from django import forms
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from curation import heartbeat, jobs
from curation.models import Comparison, Job, Role
from curation.views.access import Request, cleaned, role_required
from curation.views.transfers import download
from pipeline.evaluation import METHOD_NAMES
from pipeline.sheets import csv_chunks


class ComparisonForm(forms.Form):
    methods = forms.MultipleChoiceField(choices=[(name, name) for name in METHOD_NAMES])
    folds = forms.IntegerField(min_value=1, max_value=10)


class LeadsTestForm(forms.Form):
    year = forms.IntegerField(min_value=1800, max_value=2200)


@role_required(Role.ADMIN)
def page(request: Request) -> HttpResponse:
    if request.method == "POST":
        with transaction.atomic():
            form = LeadsTestForm if "year" in request.POST else ComparisonForm
            comparison = Comparison.objects.create(**{"methods": []} | cleaned(form(request.POST)), by=request.user)
            jobs.enqueue(Job.Kind.COMPARE, comparison.pk, request.user)
        return redirect("comparison", comparison.pk)
    context = {
        "comparisons": Comparison.objects.defer("report", "table").select_related("by").order_by("-pk"),
        "methods": METHOD_NAMES,
    }
    return render(request, "model/comparisons.html", context)


@role_required(Role.ADMIN)
def one(request: Request, pk: int) -> HttpResponse:
    context = {
        "job": Job.objects.filter(kind=Job.Kind.COMPARE, subject=pk).last(),
        "comparison": get_object_or_404(Comparison, pk=pk),
        "has_worker": heartbeat.has_worker(jobs.TRAINING),
    }
    return render(request, "model/comparison.html", context)


@role_required(Role.ADMIN)
def table(request: Request, pk: int) -> HttpResponseBase:
    return download("importance.csv", csv_chunks(get_object_or_404(Comparison, pk=pk).table or ()))

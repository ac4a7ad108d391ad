from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation import heartbeat, jobs
from curation.models import Comparison, Job, Role
from curation.views.access import Request, cleaned, role_required
from pipeline.evaluation import METHOD_NAMES


class ComparisonForm(forms.Form):
    methods = forms.MultipleChoiceField(choices=[(name, name) for name in METHOD_NAMES])
    folds = forms.IntegerField(min_value=1, max_value=10)


@role_required(Role.ADMIN)
def page(request: Request) -> HttpResponse:
    if request.method == "POST":
        with transaction.atomic():
            comparison = Comparison.objects.create(**cleaned(ComparisonForm(request.POST)), by=request.user)
            jobs.enqueue(Job.Kind.COMPARE, comparison.pk, request.user)
        return redirect("comparison", comparison.pk)
    context = {
        "comparisons": Comparison.objects.defer("report").select_related("by").order_by("-pk"),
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

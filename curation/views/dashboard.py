from django.http import HttpResponse
from django.shortcuts import render

from curation import progress
from curation.views.access import Request
from pipeline.properties import Property


def page(request: Request) -> HttpResponse:
    totals = progress.totals()
    context = {
        "totals": totals,
        "all": sum(totals.values()),
        "handled": sum(totals.values()) - totals["Waiting"],
        "properties": list(Property),
        "acceptance": progress.acceptance(),
        "times": progress.minutes_per_paper(),
        "agreement": progress.agreement(),
    }
    return render(request, "dashboard.html", context)

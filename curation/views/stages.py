from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from curation import heartbeat, jobs, stages
from curation.models import Job, Paper, Role, Stage
from curation.views.access import Request, role_required
from pipeline.evaluation.charts import line_chart
from pipeline.properties import Property

PLOTTED = {"hits@1": "hits@1", "hits@5": "hits@5", "hits@20": "hits@20", "MRR": "mrr"}


def page(request: Request) -> HttpResponse:
    made = list(Stage.objects.select_related("by"))
    # A stage that was returned to is measured more than once; its latest figures stand.
    measured = {prop: {s.scored: s.figures[prop] for s in made if prop in s.figures} for prop in Property}
    charts = [
        mark_safe(line_chart(prop, {name: {n: row[key] for n, row in rows.items()} for name, key in PLOTTED.items()}))
        for prop, rows in measured.items()
        if rows
    ]
    context = {
        "stages": made[::-1],
        "charts": charts,
        "properties": list(Property),
        "measured": {
            n: [measured[prop].get(n) for prop in Property]
            for n in sorted({*(n for m in measured.values() for n in m)})
        },
        "job": Job.objects.filter(kind=Job.Kind.RETRAIN).order_by("pk").last(),
        "has_worker": heartbeat.has_worker(jobs.TRAINING),
        "new": Paper.objects.curated().exclude(nodes__in=stages.trained_nodes(stages.live())).count(),
    }
    return render(request, "model/stages.html", context)


@require_POST
@role_required(Role.ADMIN)
def retrain(request: Request) -> HttpResponse:
    stages.request_retrain(request.user)
    return redirect("stages")


@require_POST
@role_required(Role.ADMIN)
def make_live(request: Request, pk: int) -> HttpResponse:
    stages.make_live(get_object_or_404(Stage, pk=pk))
    return redirect("stages")

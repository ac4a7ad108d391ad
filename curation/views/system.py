from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation import heartbeat, jobs
from curation.models import Job, Role
from curation.views.access import Request, role_required


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    answers = heartbeat.health()
    return JsonResponse(answers, status=200 if all(answers.values()) else 503)


@role_required(Role.ADMIN)
def page(request: Request) -> HttpResponse:
    workers = list(heartbeat.workers())
    context = {
        "health": heartbeat.health(),
        "queues": [
            {"name": name, "owed": jobs.unfinished(name).count(), "workers": [w for w in workers if w.queue == name]}
            for name in jobs.QUEUES
        ],
        "running": Job.objects.filter(state=Job.State.RUNNING),
        "failed": Job.objects.filter(state=Job.State.FAILED).order_by("-pk")[:100],
    }
    return render(request, "admin/system.html", context)


@require_POST
@role_required(Role.ADMIN)
def retry(request: Request, pk: int) -> HttpResponse:
    jobs.retry(get_object_or_404(Job, pk=pk))
    return redirect("system")

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation import demo, heartbeat, intake, jobs, turns
from curation.models import Annotation, Assignment, Paper, Role, Upload, User
from curation.views.access import Request, cleaned, role_required
from curation.views.collection import filter_of
from curation.views.transfers import sent_files
from pipeline.properties import Property

PAGE = 50
UNREAD = (Upload.State.QUEUED, Upload.State.READING)


class OrderForm(forms.Form):
    order = forms.ChoiceField(choices=User.Order.choices, required=False)


def page(request: Request) -> HttpResponse:
    twice = Assignment.objects.exclude(finished=None).values("paper").annotate(n=Count("pk")).filter(n__gte=2)
    shelves = {
        "All": Paper.objects.all(),
        "Waiting": Paper.objects.waiting(),
        "Done": Paper.objects.curated(),
        "To settle": Paper.objects.filter(double=True, finished=None, pk__in=twice.values("paper")),
        "Flagged": Paper.objects.exclude(flag=""),
    }
    shelf = request.GET.get("show", "") if request.GET.get("show") in shelves else "All"
    papers = shelves[shelf]
    if words := request.GET.get("q", "").strip():
        papers = papers.filter(Q(title__icontains=words) | Q(doi__icontains=words) | Q(file__name__icontains=words))
    if wanted := filter_of(request):
        papers = papers.filter(pk__in=wanted.papers())
    if technique := request.GET.get("technique"):
        papers = papers.filter(techniques__contains=[technique])
    species = Annotation.objects.filter(accepted=True, term__property=Property.SPECIES).select_related("term")
    papers = papers.select_related("file").prefetch_related(Prefetch("annotations", species, "species")).order_by("-pk")
    unread = Upload.objects.filter(state__in=UNREAD).order_by("pk")
    context = {
        # Counted first: a file that is read meanwhile is then listed by this page or by the next poll.
        "unread_count": unread.count(),
        "unread": unread[:6],
        "troubled": Upload.objects.filter(state__in=["failed", "duplicate"])
        .select_related("paper")
        .order_by("-pk")[:PAGE],
        "papers": Paginator(papers, PAGE).get_page(request.GET.get("page")),
        "shelves": {name: found.count() for name, found in shelves.items()},
        "shelf": shelf,
        "filtered": bool(wanted),
        "has_worker": heartbeat.has_worker(jobs.PAPERS),
        "has_demo": Upload.objects.filter(demo=True).exists(),
        "limit": settings.MAX_REQUEST_BYTES,
        "orders": User.Order.choices,
    }
    return render(request, "papers/_list.html" if request.htmx else "papers/page.html", context)


@require_POST
@role_required(Role.CURATOR)
def upload(request: Request) -> HttpResponse:
    receipts = list(intake.receive_all(sent_files(request), request.user))
    return render(request, "papers/_receipts.html", {"receipts": [receipt for receipt in receipts if not receipt.new]})


@require_POST
@role_required(Role.CURATOR)
def resolve_upload(request: Request, pk: int) -> HttpResponse:
    troubled = get_object_or_404(Upload, pk=pk)
    match request.POST.get("action"):
        case "retry":
            intake.read_again(troubled, troubled.given_doi)
        case "separate":
            intake.read_again(troubled, doi="")
        case "supplement":
            intake.keep_as_supplement(troubled)
        case "dismiss":
            intake.dismiss(troubled)
    return redirect("papers")


@require_POST
@role_required(Role.CURATOR)
def add_demo(request: Request) -> HttpResponse:
    demo.add(request.user)
    return redirect("papers")


@require_POST
@role_required(Role.CURATOR)
def remove_demo(request: Request) -> HttpResponse:
    demo.remove()
    return redirect("papers")


@require_POST
@role_required(Role.CURATOR)
def next_paper(request: Request) -> HttpResponse:
    if order := cleaned(OrderForm(request.POST))["order"]:
        request.user.queue_order = order
        request.user.save(update_fields=["queue_order"])
    return to_next(request)


def to_next(request: Request) -> HttpResponse:
    if paper := turns.next_paper(request.user):
        return redirect(paper)
    messages.info(request, "No other paper is waiting for you.")
    return redirect("papers")

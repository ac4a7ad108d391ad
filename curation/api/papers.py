from typing import Any

import msgspec
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from ninja import File, Query, Router, UploadedFile

from curation import annotations, history, intake, offers, review, turns
from curation.api import shapes
from curation.filters import Filter, Text
from curation.models import Decision, Paper, Role, Upload
from curation.views.access import Request, require
from curation.views.transfers import sent_files

router = Router()


@router.get("/papers", response=shapes.PaperPage)
def list_papers(request: Request, wanted: Query[Filter], page: Query[shapes.Paging], doi: Text = "") -> Any:
    """Oldest first."""
    found: QuerySet[Paper] = Paper.objects.with_doi(doi) if doi else Paper.objects.all()
    found = (found.filter(pk__in=wanted.papers()) if wanted else found).select_related("file").order_by("pk")
    return {"items": list(found[page.offset : page.offset + page.limit]), "count": found.count()}


@router.post("/papers", response=list[shapes.ReceiptOut])
def upload_papers(request: Request, files: File[list[UploadedFile]]) -> Any:
    """Stores the files and answers at once. Follow each upload until it is ready, when it has a paper."""
    require(request.user, Role.CURATOR)
    return list(intake.receive_all(sent_files(request), request.user))


@router.get("/uploads/{int:pk}", response=shapes.UploadOut)
def get_upload(request: Request, pk: int) -> Any:
    return get_object_or_404(Upload, pk=pk)


@router.get("/papers/{int:pk}", response=shapes.PaperOut)
def get_paper(request: Request, pk: int) -> Any:
    return get_object_or_404(Paper, pk=pk)


@router.get("/papers/{int:pk}/suggestions", response=dict[str, Any])
def get_suggestions(request: Request, pk: int) -> Any:
    """`stage`, then `suggestions`, `links` and `activity_links` as the suggest command prints them."""
    if not (offer := offers.newest(get_object_or_404(Paper, pk=pk))):
        raise Http404
    found = msgspec.to_builtins(offer.suggestions)
    return {"stage": offer.stage, "suggestions": found.pop("by_property"), **found}


@router.get("/papers/{int:pk}/annotations", response=list[shapes.AnnotationOut])
def list_annotations(request: Request, pk: int) -> Any:
    """What stands for the paper. Accepting no value means that the property is not stated."""
    decided = annotations.seen_by(get_object_or_404(Paper, pk=pk), request.user).values()
    return [
        {"property": d.property, "value": d.term and str(d.term.canonical()), "verdict": d.verdict} for d in decided
    ]


@router.get("/papers/{int:pk}/decisions", response=list[shapes.DecisionOut])
def list_decisions(request: Request, pk: int) -> Any:
    """Every decision, newest first."""
    return [line for line in history.lines(get_object_or_404(Paper, pk=pk), request.user) if isinstance(line, Decision)]


@router.post("/papers/{int:pk}/decisions", response=list[shapes.AnnotationOut])
def decide(request: Request, pk: int, decision: shapes.DecisionIn) -> Any:
    """Sending the same decision twice makes one. Answers with the paper's annotations."""
    require(request.user, Role.CURATOR)
    paper = get_object_or_404(Paper, pk=pk)
    said = decision.property, decision.value, decision.verdict
    review.decide(paper, *said, request.user, offers.newest(paper), reason=decision.reason)
    return list_annotations(request, pk)


@router.post("/papers/{int:pk}/finish", response=shapes.PaperOut)
def finish_paper(request: Request, pk: int) -> Any:
    require(request.user, Role.CURATOR)
    turns.finish(paper := get_object_or_404(Paper, pk=pk), request.user)
    return paper

from typing import Any

from django.db.models import Count, Prefetch
from django.forms.utils import pretty_name
from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from pydantic import ValidationError

from curation import search
from curation.exporting.formats import FORMATS, named, spool
from curation.filters import Filter
from curation.models import Annotation, Record, Result, Term
from curation.refusals import RefusedError
from curation.views.access import Request
from pipeline.properties import Property

PAGE = 50
MAP_MARGIN = 6


def filter_of(request: Request) -> Filter:
    try:
        return Filter.model_validate(request.GET.dict())
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusedError(f"{pretty_name(str(first['loc'][0]))}: {first['msg']}.") from error


def with_details(ids: list[int]) -> list[Record]:
    results = Prefetch("results", Result.objects.select_related("activity__root").order_by("pk"))
    related = ("paper", "name__root", "type__root", "sample__species__root", "sample__site__root", "sample__host__root")
    found = Record.objects.select_related(*related).prefetch_related(results).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def records(request: Request) -> HttpResponse:
    number = int(page) if (page := request.GET.get("page", "")).isdecimal() and 0 < len(page) < 7 else 1
    context: dict[str, Any] = {"number": number, "formats": FORMATS, "properties": list(Property)}
    try:
        wanted = filter_of(request)
        ids = wanted.page(max(0, number - 1) * PAGE, PAGE + 1)
        # Counting the records with a substructure would mean testing every one.
        total = None if wanted.substructure else wanted.screened().count()
        context |= {
            "records": with_details(ids[:PAGE]),
            "more": len(ids) > PAGE,
            "total": total,
            "filtered": bool(wanted),
        }
    except RefusedError as error:
        context["error"] = error
    return render(request, "collection/records.html", context)


def search_passages(request: Request) -> HttpResponse:
    text, find = (
        request.GET.get("q", "").strip(),
        search.by_meaning if request.GET.get("by") == "meaning" else search.by_words,
    )
    passages = find(text[:2000], filter_of(request).papers()) if text else []
    return render(request, "collection/search.html", {"passages": passages, "properties": list(Property)})


def sites(request: Request) -> HttpResponse:
    notes = Annotation.objects.filter(
        accepted=True, term__property=Property.SITE, paper__in=filter_of(request).papers()
    )
    counts = dict(notes.values_list("term").annotate(Count("pk")))
    listed = sorted(((counts[term.pk], term) for term in Term.objects.filter(pk__in=counts)), key=lambda pair: -pair[0])
    placed = [
        (count, term, term.longitude, -term.latitude)
        for count, term in listed
        if term.latitude is not None and term.longitude is not None
    ]
    xs, ys = [x for _, _, x, _ in placed] or [-174, 174], [y for *_, y in placed] or [-78, 54]
    height = max(max(ys) - min(ys) + 2 * MAP_MARGIN, (max(xs) - min(xs) + 2 * MAP_MARGIN) / 1.6)
    box = ((min(xs) + max(xs) - 1.6 * height) / 2, (min(ys) + max(ys) - height) / 2, 1.6 * height, height)
    context = {
        "sites": listed,
        "box": " ".join(f"{side:.2f}" for side in box),
        "dots": [(count, term, x, y, round(height / 150 * (1 + count**0.4), 3)) for count, term, x, y in placed],
        "properties": list(Property),
    }
    return render(request, "collection/map.html", context)


def export(request: Request) -> FileResponse:
    return exported(request.GET.get("format", "csv"), filter_of(request))


def exported(name: str, wanted: Filter) -> FileResponse:
    form = named(name)
    response = FileResponse(spool(name, wanted), content_type=form.content_type, as_attachment=True, filename=form.file)
    response.block_size = 2**18
    return response

"""A page for each compound, species, site and activity, and the tidying of the vocabulary."""

import math

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from curation import terms, tidying
from curation.models import Annotation, Paper, Record, Role, Term
from curation.views.access import Request, cleaned, role_required
from pipeline.properties import Property

NEIGHBOURS = 18


class TidyForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ("rename", "synonym", "merge", "unmerge")])
    text = forms.CharField(label="Value", required=False)


def index(request: Request) -> HttpResponse:
    prop = Property(name) if (name := request.GET.get("property", "")) in tuple(Property) else Property.SPECIES
    found = (
        terms.under(prop, text) if (text := request.GET.get("q", "").strip()) else Term.objects.filter(property=prop)
    )
    counts = (
        _accepted().filter(term__in=found).values("term", "term__value", "term__family").annotate(papers=Count("pk"))
    )
    context = {
        "property": prop,
        "properties": list(Property),
        "values": Paginator(counts.order_by("-papers", "term__value"), 100).get_page(request.GET.get("page")),
        "duplicates": tidying.likely_duplicates(prop) if request.user.reviews and not text else [],
    }
    return render(request, "collection/values.html", context)


def page(request: Request, pk: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    if term.root:
        return redirect(term.root)
    notes = _accepted().filter(term=term)
    together = _accepted().filter(paper__in=notes.values("paper")).exclude(term=term)
    counts = together.values_list("term", "term__property", "term__value").annotate(papers=Count("pk"))
    nearest = sorted(counts.order_by("-papers", "term")[:NEIGHBOURS], key=lambda row: row[1])
    named = Record.objects.filter(name__in=[term, *term.synonyms.all()])
    context = {
        "term": term,
        "notes": Paginator(notes.select_related("paper__file", "decision").order_by("paper"), 50).get_page(
            request.GET.get("page")
        ),
        "structures": named.exclude(inchikey="").order_by("inchikey").distinct("inchikey")[:4],
        "neighbours": [(*row, *_on_ring(number / len(nearest))) for number, row in enumerate(nearest)],
    }
    return render(request, "collection/term.html", context)


@require_POST
@role_required(Role.REVIEWER)
def tidy(request: Request, pk: int) -> HttpResponse:
    term, form = get_object_or_404(Term, pk=pk), cleaned(TidyForm(request.POST))
    match form["action"]:
        case "rename":
            tidying.rename(term, form["text"])
        case "synonym":
            tidying.add_synonym(term, form["text"])
        case "merge":
            tidying.merge(term, into := terms.obtain(term.property, form["text"]))
            messages.success(request, f"“{term}” is now a synonym of “{into}”. You can undo that on its page.")
        case "unmerge":
            tidying.unmerge(term)
    if "back" in request.POST:
        return redirect(f"{reverse('values')}?property={term.property}")
    return redirect(Term.objects.get(pk=pk))


def _accepted() -> QuerySet[Annotation]:
    return Annotation.objects.filter(accepted=True, paper__in=Paper.objects.exported())


def _on_ring(turn: float) -> tuple[int, int]:
    """Down the right side and up the left, at even heights, so that no labels overlap."""
    side, height = (1, 4 * turn - 0.9) if turn < 0.5 else (-1, 2.9 - 4 * turn)
    return round(side * 130 * math.sqrt(1.1 - min(1, height**2))), round(155 * height)

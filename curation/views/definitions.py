from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation import concepts, definitions
from curation.models import Role, Term, Vocabulary
from curation.views.access import Request, cleaned, role_required
from curation.views.transfers import sent_files
from curation.vocabularies import load
from pipeline.properties import Property


class DefinitionForm(forms.Form):
    parent = forms.CharField(label="Kind of")


@role_required(Role.CURATOR)
def dialog(request: Request, pk: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk, property=Property.BIOACTIVITY).canonical()
    if request.method != "POST":
        return render(request, "collection/_place.html", {"term": term, "shown": term.definition or term.proposal})
    relations, targets = (
        [text.replace("\0", "") for text in request.POST.getlist(name)] for name in ("relation", "target")
    )
    definitions.confirm(term, cleaned(DefinitionForm(request.POST))["parent"], zip(relations, targets, strict=False))
    return render(request, "collection/_placed.html", {"term": term, "toast": f"{term} is placed."})


@role_required(Role.ADMIN)
def vocabularies(request: Request) -> HttpResponse:
    if request.method != "POST":
        loaded = Vocabulary.objects.annotate(size=Count("concepts")).order_by("name")
        return render(request, "admin/vocabularies.html", {"vocabularies": loaded})
    for pk in filter(str.isdecimal, request.POST.getlist("remove")):
        concepts.remove(get_object_or_404(Vocabulary, pk=pk).name)
    for name, size, error in load(sent_files(request)):
        messages.add_message(
            request, messages.ERROR if error else messages.SUCCESS, f"{name}: {error or f'{size} terms.'}"
        )
    return redirect("vocabularies")

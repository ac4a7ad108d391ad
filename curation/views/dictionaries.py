from collections import Counter

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation import dictionaries
from curation.models import Dictionary, Paper, Reading, Role
from curation.refusals import RefusedError
from curation.views.access import Request, cleaned, role_required
from curation.views.transfers import download
from pipeline.sheets import csv_chunks


class PhrasesForm(forms.Form):
    title = forms.CharField(max_length=200)


def techniques(request: Request) -> HttpResponse:
    used = Counter(name for names in Paper.objects.values_list("techniques", flat=True) for name in names)
    return render(request, "papers/techniques.html", {"techniques": used.most_common()})


def matches(request: Request, pk: int | None = None) -> HttpResponseBase:
    papers = Paper.objects.filter(pk=pk) if pk else Paper.objects.exported()
    return download("dictionary-matches.csv", csv_chunks(dictionaries.rows(papers)))


@role_required(Role.ADMIN)
def page(request: Request) -> HttpResponse:
    for file in request.FILES.getlist("files"):
        try:
            loaded = dictionaries.load(file.read())
            messages.success(request, f"Loaded {loaded}, with {loaded.size} terms.")
        except RefusedError as error:
            messages.error(request, f"{file.name}: {error}")
    if request.method == "POST":
        return redirect("dictionaries")
    lists = Reading.objects.values_list("profile__keyphrases", flat=True)
    phrases = Counter(phrase.lower() for found in lists for phrase in found).most_common(120)
    context = {"dictionaries": Dictionary.objects.defer("xml").order_by("title"), "phrases": phrases}
    return render(request, "admin/dictionaries.html", context)


@require_POST
@role_required(Role.ADMIN)
def save_phrases(request: Request) -> HttpResponse:
    phrases = [" ".join(filter(str.isprintable, phrase.split())) for phrase in request.POST.getlist("phrase")]
    if not any(phrases):
        raise RefusedError("Tick the keyphrases to keep first.")
    dictionaries.add_phrases(cleaned(PhrasesForm(request.POST))["title"], filter(None, phrases))
    return redirect("dictionaries")


@role_required(Role.ADMIN)
def one(request: Request, pk: int) -> HttpResponseBase:
    dictionary = get_object_or_404(Dictionary, pk=pk)
    if request.method == "POST":
        dictionary.delete()
        return redirect("dictionaries")
    return download(f"{' '.join(dictionary.title.split())}.xml", [bytes(dictionary.xml)], "application/octet-stream")

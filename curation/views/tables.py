from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from curation import proposals, tabular
from curation.models import Paper, Record, Role
from curation.views import records
from curation.views.access import Request, cleaned, role_required
from pipeline import columns
from pipeline.properties import Property


class SourceForm(forms.Form):
    table = forms.IntegerField(required=False)
    pasted = forms.CharField(required=False, strip=False)


class DefaultsForm(forms.Form):
    sample = forms.RegexField(records.SAMPLE_KEY, required=False)
    type = forms.CharField(required=False)
    presence = forms.ChoiceField(choices=Record.Presence.choices)


class MeaningForm(forms.Form):
    role = forms.ChoiceField(choices=[(role, role) for role in columns.ROLES], required=False)
    sample = forms.RegexField(records.SAMPLE_KEY, required=False)
    activity, about, measure, unit = (forms.CharField(required=False) for _ in range(4))


@role_required(Role.CURATOR)
def choose(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    return render(request, "records/_choose_table.html", {"paper": paper, "tables": tabular.tables_of(paper)})


@require_POST
@role_required(Role.CURATOR)
def preview(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    table, accepted, samples = _table(request, paper), proposals.accepted_terms(paper), proposals.sample_choices(paper)
    guessed, data = columns.guess(table.rows, table.caption)
    context = {
        "paper": paper,
        "table": table,
        "columns": guessed,
        "data": data,
        "by_target": any(column.role == "target" for column in guessed),
        "roles": columns.ROLES,
        "sample_choices": samples,
        "sample": samples[0].key if len(samples) == 1 else "",
        "type": accepted[Property.TYPE][0] if len(accepted[Property.TYPE]) == 1 else "",
        "activity": columns.activity_in(" ".join([table.caption, *(cell for row in table.rows for cell in row)])),
        "presences": Record.Presence.values,
        "presence": "detected" if any(column.role == "percentage" for column in guessed) else "isolated",
    }
    return render(request, "records/_table.html", context)


@require_POST
@role_required(Role.CURATOR)
def enter(request: Request, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    table = _table(request, paper)
    meanings = [
        tabular.Meaning(**cleaned(MeaningForm(request.POST, prefix=f"c{n}"))) for n in range(len(table.rows[0]))
    ]
    rows = [int(row) for row in request.POST.getlist("rows") if row.isdecimal()]
    tabular.enter(paper, table, meanings, rows, cleaned(DefaultsForm(request.POST)), request.user)
    return records.tab(request, pk, toast=f"Entered {len(rows)} rows.")


def _table(request: Request, paper: Paper) -> tabular.Table:
    source = cleaned(SourceForm(request.POST))
    if source["table"] is None:
        return tabular.pasted(source["pasted"])
    if table := tabular.tables_of(paper).get(source["table"]):
        return table
    raise Http404

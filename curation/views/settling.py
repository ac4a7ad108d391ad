from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from curation import annotations, review
from curation.models import Paper, Role
from curation.refusals import RefusedError
from curation.views.access import Request, cleaned, role_required
from curation.views.review import DecisionForm


@role_required(Role.REVIEWER)
def tab(request: Request, pk: int) -> HttpResponse:
    paper = _twice_curated(pk)
    reading = annotations.DoubleReading.of(annotations.all_decisions(paper), annotations.finishers(paper))
    rows = []
    for slot in sorted(reading.disagreements(), key=str):
        sides = [side.get(slot) for side in reading.sides]
        made = next(decision for decision in sides if decision)
        rows.append({"term": made.term, "evidence": made.evidence, "sides": sides, "ruling": reading.rulings.get(slot)})
    return render(request, "review/_settle.html", {"paper": paper, "curators": reading.curators, "rows": rows})


@require_POST
@role_required(Role.REVIEWER)
def settle(request: Request, pk: int) -> HttpResponseBase:
    form = cleaned(DecisionForm(request.POST))
    review.decide(_twice_curated(pk), form["property"], form["value"], form["verdict"], request.user, seen=form["seen"])
    return tab(request, pk)


def _twice_curated(pk: int) -> Paper:
    paper = get_object_or_404(Paper, pk=pk, double=True)
    if annotations.is_blind(paper):
        raise RefusedError("Two curators have to finish this paper first.")
    return paper

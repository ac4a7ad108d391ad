from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from curation import columns, files
from curation.importing import loading, planning, rows
from curation.models import Import, Role
from curation.refusals import RefusedError
from curation.views.access import Request, role_required

LISTED = 200


@role_required(Role.ADMIN)
def page(request: Request) -> HttpResponse:
    for file in request.FILES.getlist("file"):
        checksum = files.checksum_in(files.store("imports", file.read()))
        return redirect(f"{reverse('preview_import', args=[checksum])}?{urlencode({'name': file.name})}")
    return render(
        request, "collection/import.html", {"imports": Import.objects.select_related("by").order_by("-pk")[:30]}
    )


@role_required(Role.ADMIN)
def preview(request: Request, checksum: str) -> HttpResponse:
    """The address holds the file's name and the chosen columns, so a POST to it loads just what was shown."""
    try:
        name, data = request.GET.get("name", ""), files.fetch(f"imports/{checksum}")
    except OSError as error:
        raise Http404 from error
    chosen = {
        position: column if column in columns.READ else ""
        for position, column in enumerate(request.GET.getlist("column"))
    }
    if request.method == "POST":
        messages.success(request, loading.load(name, data, request.user, chosen).partition("\n")[0])
        return redirect("records")
    table = rows.read(name, data, chosen)
    context = {"name": name, "table": table, "columns": columns.READ}
    try:
        plan = planning.plan(table)
    except RefusedError as error:
        return render(request, "collection/preview.html", context | {"error": error})
    lines = sorted(plan.lines, key=lambda line: planning.STATES.index(line.state()))
    return render(
        request, "collection/preview.html", context | {"plan": plan, "counts": plan.counts(), "lines": lines[:LISTED]}
    )

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from curation import querying, records, stages
from curation.api import shapes
from curation.filters import Filter, Text
from curation.models import Job, Paper, Record, Result, Role, Sample, Stage
from curation.views.access import Request, require
from curation.views.collection import exported, with_details
from pipeline.sheets import decode

router = Router()


@router.get("/records", response=shapes.RecordPage)
def list_records(request: Request, wanted: Query[Filter], page: Query[shapes.Paging]) -> Any:
    """Newest first; with `similar`, the most similar first."""
    return {
        "items": _shaped(wanted.page(page.offset, page.limit)),
        "count": None if wanted.substructure else wanted.screened().count(),
    }


@router.post("/papers/{int:pk}/records", response=shapes.RecordOut)
def add_record(request: Request, pk: int, record: shapes.RecordIn) -> Any:
    """Its values are accepted for the paper. A sample that the paper already has is used again."""
    require(request.user, Role.CURATOR)
    with records.editing(get_object_or_404(Paper, pk=pk), request.user) as editor:
        sample = editor.sample_like(record.sample.dict()) if record.sample else None
        saved = editor.save(Record(), record.dict(exclude={"sample", "results"}) | {"sample": sample})
        for result in record.results:
            editor.save(Result(), result.dict() | {"record": saved})
    return _shaped([saved.pk])[0]


@router.patch("/records/{int:pk}", response=shapes.RecordOut)
def change_record(request: Request, pk: int, change: shapes.RecordChange) -> Any:
    """Changes the fields that are sent. Answers 409 if the record has moved on from `version`."""
    require(request.user, Role.CURATOR)
    record = get_object_or_404(Record, pk=pk)
    with records.editing(record.paper, request.user) as editor:
        editor.save(record, change.dict(exclude_unset=True, exclude={"version"}), change.version)
    return _shaped([pk])[0]


@router.delete("/records/{int:pk}", response={204: None})
def delete_record(request: Request, pk: int, version: int) -> Any:
    require(request.user, Role.CURATOR)
    record = get_object_or_404(Record, pk=pk)
    with records.editing(record.paper, request.user) as editor:
        editor.delete(record, version)
    return Status(204, None)


@router.get("/export")
def export(request: Request, wanted: Query[Filter], format: shapes.FormatName = "csv") -> Any:
    """The file itself."""
    return exported(format, wanted)


@router.get("/stages", response=list[shapes.StageOut])
def list_stages(request: Request) -> Any:
    return Stage.objects.all()


@router.post("/stages", response=shapes.JobOut)
def retrain(request: Request) -> Any:
    """Follow the job until it is done."""
    require(request.user, Role.ADMIN)
    return stages.request_retrain(request.user)


@router.get("/jobs/{int:pk}", response=shapes.JobOut)
def get_job(request: Request, pk: int) -> Any:
    require(request.user, Role.ADMIN)
    return get_object_or_404(Job, pk=pk)


@router.get("/sparql")
def sparql(request: Request, query: Text) -> HttpResponse:
    """A read-only query on the Turtle export. Answers with SPARQL's JSON results, or with Turtle."""
    answer = querying.ask(query)
    if isinstance(answer, str):
        return HttpResponse(answer, "text/turtle")
    return JsonResponse(answer, content_type="application/sparql-results+json")


@router.post("/sparql")
def post_sparql(request: Request) -> Any:
    """The same, with the query as the form field `query` or as a body of type application/sparql-query."""
    direct = request.content_type == "application/sparql-query"
    return sparql(request, decode(request.body) if direct else request.POST.get("query", ""))


def _shaped(ids: list[int]) -> list[dict[str, Any]]:
    def result(found: Result) -> dict[str, Any]:
        return {name: getattr(found, name) for name in shapes.ResultIn.model_fields} | {
            "activity": found.cell("activity")
        }

    def sample(found: Sample | None) -> dict[str, str] | None:
        return {name: found.cell(name) for name in shapes.SampleIn.model_fields} if found else None

    return [
        {name: getattr(record, name, None) for name in shapes.RecordOut.model_fields}
        | {
            "name": record.cell("name"),
            "type": record.cell("type"),
            "paper": record.paper_id,
            "doi": record.paper.doi,
        }
        | {"sample": sample(record.sample), "results": [result(found) for found in record.results.all()]}
        for record in with_details(ids)
    ]

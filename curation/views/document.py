"""The paper itself: its text, its pages and its files."""

import gzip

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from curation import evidence, files
from curation.models import Reading, Record, Upload
from curation.views.access import Request
from pipeline import guarded, structures
from pipeline.reading.document import UnreadableError

PAGE_ZOOM = 2.0
CROP_ZOOM = 3.0

# Their addresses carry the file's checksum, or the structure's key.
unchanging = cache_control(private=True, max_age=7 * 24 * 3600)


@unchanging
def text(request: Request, pk: int) -> HttpResponse:
    packed = bytes(get_object_or_404(Reading, pk=pk).gzipped)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(packed, "application/json", headers={"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})
    return HttpResponse(gzip.decompress(packed), "application/json")


@unchanging
def page_image(request: Request, pk: int, page: int) -> HttpResponse:
    return _image(get_object_or_404(Upload, paper=pk, state=Upload.State.READY), page, PAGE_ZOOM)


@unchanging
def crop(request: Request, pk: int, paragraph: int, start: int, end: int) -> HttpResponse:
    upload = get_object_or_404(Upload, paper=pk, state=Upload.State.READY)
    place = evidence.crop(get_object_or_404(Reading, pk=pk).document([paragraph]), paragraph, start, end)
    return _image(upload, place[0], CROP_ZOOM, place[1]) if place else HttpResponse(status=204)


@unchanging
def structure(request: Request, pk: int) -> HttpResponse:
    record = get_object_or_404(Record.objects.exclude(inchikey=""), pk=pk)
    return HttpResponse(structures.draw(record.smiles), "image/svg+xml")


def file(request: Request, pk: int) -> FileResponse:
    """Always a download: a browser must not run an uploaded page as ours."""
    upload = get_object_or_404(Upload, pk=pk)
    name = upload.name.rpartition("/")[2]
    return FileResponse(
        default_storage.open(upload.stored), content_type="application/octet-stream", as_attachment=True, filename=name
    )


def _image(upload: Upload, page: int, zoom: float, clip: guarded.Box | None = None) -> HttpResponse:
    try:
        image = guarded.render(upload.stored, lambda: files.fetch(upload.stored), page, zoom, clip)
    except UnreadableError as error:
        raise Http404 from error
    return HttpResponse(image, "image/png" if image.startswith(b"\x89PNG") else "image/jpeg")

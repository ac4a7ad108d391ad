"""Files on their way from a browser, and to one."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from pipeline.reading.sources import Source, expand


def download(
    name: str, chunks: Iterable[bytes], content_type: str = "text/csv; charset=utf-8"
) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, name)
    return StreamingHttpResponse(chunks, content_type=content_type, headers={"Content-Disposition": disposition})


def sent_files(request: HttpRequest) -> Iterator[Source]:
    """Only ZIPs are opened up: a manifest would name files on the server."""
    for file in request.FILES.getlist("files"):
        name, path = file.name or "unnamed", file.temporary_file_path()  # type: ignore[attr-defined]
        if name.lower().endswith(".zip"):
            yield from (Source(member.name.replace(path, name, 1), member.read) for member in expand(Path(path)))
        else:
            yield Source(name, file.read)

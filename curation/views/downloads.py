"""Responses that a browser saves as a file."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(
    name: str, chunks: Iterable[bytes], content_type: str = "text/csv; charset=utf-8"
) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, name)
    return StreamingHttpResponse(chunks, content_type=content_type, headers={"Content-Disposition": disposition})

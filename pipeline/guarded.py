"""Files are opened in another process: PyMuPDF is not thread-safe, and a PDF can crash or hang it."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from pipeline.isolation import Isolated, StoppedError
from pipeline.reading.document import Document, UnreadableError

T = TypeVar("T")
SECONDS = 60
SECONDS_PER_PAGE = 15  # enough to OCR a page on a busy laptop

_reader = Isolated()


def read(data: bytes, name: str) -> Document:
    seconds = SECONDS + SECONDS_PER_PAGE * _call(SECONDS, _count_pages, data)
    return msgspec.json.decode(_call(seconds, _read, data, name), type=Document)


def render(data: bytes, page: int, zoom: float, clip: tuple[float, float, float, float] | None = None) -> bytes:
    return _call(SECONDS_PER_PAGE, _render, data, page, zoom, clip)


def warm_up() -> None:
    _call(SECONDS, _count_pages, b"%PDF")


def _call(seconds: float, function: Callable[..., T], *arguments: object) -> T:
    try:
        return _reader.call(seconds, function, *arguments)
    except StoppedError as error:
        raise UnreadableError(f"Reading this file {error}. Print it to a new PDF, and add that instead.") from error


def _count_pages(data: bytes) -> int:
    if b"%PDF" in data[:1024]:
        import pymupdf

        # The reader names what is wrong with a file that does not open.
        with suppress(Exception), pymupdf.open(stream=data, filetype="pdf") as pdf:
            return int(pdf.page_count)
    return 0


def _read(data: bytes, name: str) -> bytes:
    from pipeline.reading.files import read_bytes

    return msgspec.json.encode(read_bytes(data, name))


def _render(data: bytes, page: int, zoom: float, clip: tuple[float, float, float, float] | None) -> bytes:
    from pipeline.reading import pages

    return pages.render(data, page, zoom, clip)

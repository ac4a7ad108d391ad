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
KEPT_BYTES = 100 * 2**20
Box = tuple[float, float, float, float]

_reader = Isolated()
_kept: dict[str, bytes] = {}


def read(data: bytes, name: str) -> Document:
    seconds = SECONDS + SECONDS_PER_PAGE * _call(SECONDS, _count_pages, data)
    return msgspec.json.decode(_call(seconds, _read, data, name), type=Document)


def render(name: str, fetch: Callable[[], bytes], page: int, zoom: float, clip: Box | None = None) -> bytes:
    """The other process keeps the last few files, by name, so that a thesis is not sent again for each page."""
    image = _call(SECONDS_PER_PAGE, _render, name, None, page, zoom, clip)
    return image or _call(SECONDS, _render, name, fetch(), page, zoom, clip)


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


def _render(name: str, data: bytes | None, page: int, zoom: float, clip: Box | None) -> bytes:
    from pipeline.reading import pages

    if not (data := data or _kept.pop(name, None)):
        return b""
    _kept[name] = data
    while len(_kept) > 1 and sum(map(len, _kept.values())) > KEPT_BYTES:
        del _kept[next(iter(_kept))]
    return pages.render(data, page, zoom, clip)

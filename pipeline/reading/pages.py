"""Pictures of a PDF's pages, in the coordinates of its words' boxes."""

import math

import pymupdf

from pipeline.reading.document import UnreadableError
from pipeline.reading.pdf.opening import ERRORS, bounded_zoom, open_pdf


def render(data: bytes, page: int, zoom: float, clip: tuple[float, float, float, float] | None = None) -> bytes:
    """A PNG of the page, counted from 1, at `zoom` pixels to the point, or fewer where that would pass the limit."""
    with open_pdf(data) as pdf:
        if not 1 <= page <= pdf.page_count:
            raise UnreadableError(f"The PDF has no page {page}.")
        try:
            shown = pdf[page - 1]
            area = shown.rect & clip if clip else shown.rect
            if area.is_empty or not 0 < zoom < math.inf:
                raise UnreadableError("The part of the page that was asked for is empty.")
            zoom = bounded_zoom(area, zoom)
            return bytes(shown.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=area).tobytes("png"))
        except ERRORS as error:
            raise UnreadableError(f"Page {page} of the PDF is damaged.") from error

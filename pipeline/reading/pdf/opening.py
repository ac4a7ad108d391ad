"""Opens a PDF, or says why it can't be."""

import math

import pymupdf

from pipeline.reading import limits
from pipeline.reading.document import UnreadableError

ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)
TAIL = 4_096

# MuPDF would print its complaints among a command's results.
pymupdf.TOOLS.mupdf_display_errors(False)


def open_pdf(data: bytes) -> pymupdf.Document:
    unfinished = b"%%EOF" not in data.rstrip(b"\0 \r\n")[-TAIL:]
    broken = UnreadableError(
        "The PDF is truncated: its end is missing. Download it again." if unfinished else "The PDF is damaged."
    )
    try:
        pdf = pymupdf.open(stream=data, filetype="pdf")
        if pdf.needs_pass:
            raise UnreadableError("The PDF is encrypted and needs a password. Send a copy without one.")
        # MuPDF would rebuild half a download, and the paper would silently lack its last pages.
        if pdf.page_count == 0 or (unfinished and pdf.is_repaired):
            raise broken
    except ERRORS as error:
        raise broken from error
    if pdf.page_count > limits.MAX_PAGES:
        raise UnreadableError(f"The PDF has {pdf.page_count:,} pages, and the limit is {limits.MAX_PAGES:,}.")
    return pdf


def bounded_zoom(area: pymupdf.Rect, zoom: float) -> float:
    """Allows for each side being rounded up to whole pixels."""
    fitting = math.sqrt(limits.MAX_PIXELS / (area.width * area.height))
    return min(
        zoom, limits.MAX_PIXELS / (fitting * area.width * area.height + 2 * (area.width + area.height) + 4 / fitting)
    )

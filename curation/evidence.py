"""Places in a paper's text: the sentence around them, and the part of the page that shows them."""

import re
from dataclasses import asdict
from typing import Any

from curation.models import Paper
from curation.refusals import RefusedError
from pipeline.guarded import Box
from pipeline.ranking.suggestions import Evidence
from pipeline.reading import sentences
from pipeline.reading.document import Document, Section

CROP_MARGIN = (40, 1.5)


def at(paper: Paper, paragraph: int | None, start: int | None, end: int) -> Evidence:
    document = paper.reading.document([paragraph or 0]) if paper.file_id else Document(())
    if paragraph is None or start is None or paragraph >= len(document.paragraphs):
        raise RefusedError("That place is not in this paper.")
    return within(document, paragraph, start, end)


def within(document: Document, paragraph: int, start: int, end: int) -> Evidence:
    found = document.paragraphs[paragraph]
    if found.section == Section.TABLE:
        first, last = found.text.rfind("\n", 0, start) + 1, (found.text + "\n").find("\n", end)
    else:
        around = [span for span in sentences.spans(found.text) if span[0] < end and span[1] > start] or [(start, end)]
        first, last = around[0][0], around[-1][1]
    return Evidence(text=found.text[first:last], page=found.page_at(start), paragraph=paragraph, start=start, end=end)


def of_number(paper: Paper, value: float | None) -> dict[str, Any] | None:
    """Where a potency is printed, among the results and tables. A whole number must stand there only once."""
    if value is None or not paper.file_id:
        return None
    document, (whole, _, decimals) = paper.reading.document(boxes_of=()), f"{value:.10g}".partition(".")
    digits = rf"{re.escape(whole)}[.,]{decimals}0*" if decimals else rf"{re.escape(whole)}(?:[.,]0+)?"
    places = [
        (number, *found.span())
        for number, paragraph in enumerate(document.paragraphs)
        if paragraph.section in (Section.RESULTS, Section.TABLE)
        for found in re.finditer(rf"(?<![\w.,]){digits}(?![.,]?\d)", paragraph.text)
    ]
    return asdict(at(paper, *places[0])) if places and (decimals or len(places) == 1) else None


def crop(document: Document, paragraph: int, start: int, end: int) -> tuple[int, Box] | None:
    """The page and box of these characters, with a little around them."""
    words = [
        w for p in document.paragraphs[paragraph : paragraph + 1] for w in p.words if w.start < end and w.end > start
    ]
    words = [word for word in words if word.page == words[0].page and abs(word.y0 - words[0].y0) < 40]
    if not words:
        return None
    (across, down), (width, height) = CROP_MARGIN, document.page_sizes[words[0].page - 1]
    left, top = max(0, min(w.x0 for w in words) - across), max(0, min(w.y0 for w in words) - down)
    right, bottom = min(width, max(w.x1 for w in words) + across), min(height, max(w.y1 for w in words) + down)
    return (words[0].page, (left, top, right, bottom)) if left < right and top < bottom else None

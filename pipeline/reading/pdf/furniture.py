"""Running heads, running feet and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pipeline.reading import headings
from pipeline.reading.pdf.shapes import Line
from pipeline.reading.wording import pattern

MARGIN = 0.14
EDGE_DEPTH = 32
SAME_PLACE = 6
PAGE_NUMBER = re.compile(r"(?i)[-–|\s]*(?:page\s)?\d{1,5}(?:\s?(?:of|de|/)\s?\d{1,4})?[-–|\s]*")


def find(frames: Sequence[Sequence[Line]]) -> list[Line]:
    """Lines at a page's edge that are a number, or that other pages repeat in the same place."""
    found, repeats = [], defaultdict(list)
    for lines in frames:
        top, bottom = min(line.y0 for line in lines), max(line.y0 for line in lines)
        for line in lines:
            depth = min(line.y0 - top, bottom - line.y0)
            if depth > EDGE_DEPTH or MARGIN < (line.y0 - line.frame.top) / line.frame.height < 1 - MARGIN:
                continue
            letters = re.sub(r"[\W\d]", "", line.text)
            if depth < line.size and PAGE_NUMBER.fullmatch(line.text):
                found.append(line)
            elif len(letters) > 3 and not (
                pattern("layout", "caption").match(line.text) or headings.named_section(line.text)
            ):
                repeats[letters].append((line, depth))
    for alike in repeats.values():
        for line, depth in alike:
            pages = {other.frame.page for other, _ in alike if abs(other.y0 - line.y0) < SAME_PLACE}
            if len(pages) > (1 if depth < 2 * line.size else 2) or (len(alike) > 2 and depth < line.size):
                found.append(line)
    return found

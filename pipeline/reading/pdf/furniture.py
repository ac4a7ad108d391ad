"""Running heads, running feet and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pipeline.reading import headings
from pipeline.reading.pdf.shapes import Line
from pipeline.reading.wording import pattern

HEAD, MARGIN = 0.075, 0.14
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
            if depth < line.size and (PAGE_NUMBER.fullmatch(line.text) or _names_the_paper(line, lines)):
                found.append(line)
            if len(letters) > 3 and not (
                pattern("layout", "caption").match(line.text) or headings.named_section(line.text)
            ):
                repeats[letters].append((line, depth))
    for alike in repeats.values():
        for line, depth in alike:
            pages = {other.frame.page for other, _ in alike if abs(other.y0 - line.y0) < SAME_PLACE}
            if len(pages) > (1 if depth < 2 * line.size else 2) or (len(alike) > 2 and depth < line.size):
                found.append(line)
    return list(dict.fromkeys(found))


def _names_the_paper(line: Line, page: Sequence[Line]) -> bool:
    """A short paper prints each of its running heads only once."""
    named = re.search(r"\bet al\.?(?:$|\s?[/:|]|\s\d+$)", line.text) or pattern("imprint", "volume_year").search(
        line.text
    )
    at_head = line.y0 < line.frame.top + HEAD * line.frame.height
    if not (named and at_head and line.frame.page > 1):
        return False
    return not any(0.5 < (other.baseline - line.baseline) / line.size < 1.7 for other in page)

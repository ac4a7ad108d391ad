"""Running heads, running feet, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from pipeline.reading import headings
from pipeline.reading.pdf.shapes import Line, Token
from pipeline.reading.wording import pattern

HEAD, MARGIN = 0.075, 0.14
EDGE_DEPTH = 32
SAME_PLACE = 6
FEWEST_STEPS = 4
# In lower case. Fewer are a table, whose rows are numbered too.
WORDS_PER_LINE = 2.5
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


def without_line_numbers(lines: Sequence[Line]) -> list[Line]:
    """A manuscript counts its lines in a margin: at even steps, beside prose, and outside all else on the page."""
    words = [token for line in lines for token in line.tokens if not token.text.isdecimal()]
    if sum(token.text.islower() for token in words) <= WORDS_PER_LINE * len(lines):
        return list(lines)
    left, right = min(token.x0 for token in words), max(token.x1 for token in words)
    ends = sorted({token for line in lines for token in (line.tokens[0], line.tokens[-1])}, key=lambda t: t.baseline)
    counted: set[Token] = set()
    for margin in ([t for t in ends if t.x1 < left], [t for t in ends if t.x0 > right]):
        steps = Counter(int(b.text[-4:]) - int(a.text[-4:]) for a, b in pairwise(margin))
        if any(steps[step] >= max(FEWEST_STEPS, 0.8 * steps.total()) for step in (1, 5, 10)):
            counted.update(margin)
    if not counted:
        return list(lines)
    return [Line(kept, line.frame) for line in lines if (kept := [t for t in line.tokens if t not in counted])]


def _names_the_paper(line: Line, page: Sequence[Line]) -> bool:
    """A short paper prints each of its running heads only once."""
    named = re.search(r"\bet al\.?(?:$|\s?[/:|]|\s\d+$)", line.text) or pattern("imprint", "volume_year").search(
        line.text
    )
    at_head = line.y0 < line.frame.top + HEAD * line.frame.height
    if not (named and at_head and line.frame.page > 1):
        return False
    return not any(0.5 < (other.baseline - line.baseline) / line.size < 1.7 for other in page)

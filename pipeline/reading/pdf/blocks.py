"""Stacks a page's lines into paragraphs, headings and captions."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pipeline.reading import headings
from pipeline.reading.document import Section
from pipeline.reading.pdf.shapes import Block, Body, Line, overlap, same_size
from pipeline.reading.wording import pattern

OPEN_STACKS = 8
HEADING_LENGTH = 160
FINISHED = re.compile(r"[.!?:][\"”’)\]]?(?:\s?\[?\d{1,3}(?:[,–−-]\s?\d{1,3})*\]?)?$")


def build(lines: Sequence[Line], body: Body) -> list[Block]:
    blocks = [_labelled(part, body) for stack in _stacks(lines, body) for part in _parts(stack, body)]
    if lines[0].frame.page == 1:
        for block in blocks:
            block.footnote = _is_footnote(block, blocks, body)
    return blocks


def _is_footnote(block: Block, page: Sequence[Block], body: Body) -> bool:
    """Small type at the foot of a column, under running text: addresses, dates and the like."""
    if block.size > 0.95 * body.size or block.y0 < block.frame.top + block.frame.height / 2 or block.heading:
        return False
    running = [
        other
        for other in page
        if same_size(other.size, body.size) and len(other.lines) > 1 and overlap(other, block) > 0
    ]
    is_under = running and all(other.y0 < block.y0 for other in running)
    return bool(is_under) and not pattern("layout", "narration").search(block.text)


def is_keyword_list(lines: Sequence[Line]) -> bool:
    """The label on a line of its own, over a keyword on each line."""
    return bool(pattern("layout", "keywords").fullmatch(lines[0].text.rstrip(": ")))


def _stacks(lines: Sequence[Line], body: Body) -> list[list[Line]]:
    stacks: list[list[Line]] = []
    for line in lines:
        for stack in reversed(stacks[-OPEN_STACKS:]):
            above = stack[-1]
            if line.baseline - above.baseline > 0.5 * line.size and overlap(above, line) > 0:
                if _follows(above, line, body):
                    stack.append(line)
                else:
                    stacks.append([line])
                break
        else:
            stacks.append([line])
    return stacks


def _follows(above: Line, line: Line, body: Body) -> bool:
    reach = line.size * max(2.1 if line.size > 1.2 * body.size else 1.65, 1.25 * body.leading / body.size)
    alike = same_size(above.size, line.size) or (line.frame.recognised and 0.75 < above.size / line.size < 1.33)
    return alike and line.baseline - above.baseline < reach and not (above.tabular or line.tabular)


def _parts(stack: list[Line], body: Body) -> Iterator[list[Line]]:
    right = max(line.x1 for line in stack)
    leading = min((below.baseline - above.baseline for above, below in pairwise(stack)), default=0)
    part = stack[:1]
    for line in stack[1:]:
        if _breaks(part, line, right, leading, body):
            yield part
            part = []
        part.append(line)
    yield part


def _breaks(part: list[Line], line: Line, right: float, leading: float, body: Body) -> bool:
    above = part[-1]
    finished, lower = bool(FINISHED.search(above.text)), line.text[0].islower()
    spaced = line.baseline - above.baseline > leading + 0.3 * line.size
    short = right - above.x1 > line.tokens[0].x1 - line.tokens[0].x0 + 1.5 * line.size
    if len(part) == 1 and headings.named_section(above.text) and not above.text[0].islower():
        return not headings.named_section(f"{above.text} {line.text}")
    if is_keyword_list(part) and not spaced:
        return False
    if lower and not (spaced and finished):
        return False
    if spaced or (headings.named_section(line.text) and (finished or short)):
        return True
    if line.size > 1.2 * body.size:
        return above.style[0] != line.style[0]
    if pattern("layout", "caption").match(part[0].text):
        return short and finished and len(" ".join(one.text for one in part)) > 20
    if above.style != line.style and (finished or short or all(one.style[0] for one in part)):
        return not (above.style[0] and not short and not finished and len(part) == 1 and line.tokens[0].bold)
    indented = abs(line.x0 - above.x0) > 0.6 * line.size and (len(part) > 1 or line.x0 > above.x0)
    centred = abs(line.x0 + line.x1 - above.x0 - above.x1) < line.size < abs(line.x0 - above.x0)
    return (finished and (short or indented)) or (
        short and not centred and right - above.x1 > 0.25 * (right - above.x0)
    )


def _labelled(lines: list[Line], body: Body) -> Block:
    block = Block(lines)
    if pattern("layout", "caption").match(block.text) and not _is_sentence_end(block, body):
        block.section = Section.CAPTION
    else:
        block.heading = _is_heading(block, body)
    return block


def _is_sentence_end(block: Block, body: Body) -> bool:
    """A column can start with the "Table 2." that ends a sentence, in the body's own type."""
    label = block.lines[0].tokens[0]
    plain = same_size(label.size, body.size) and not (label.bold or label.italic or label.text.isupper())
    return plain and len(block.lines) > 4 and not block.frame.recognised


def _is_heading(block: Block, body: Body) -> bool:
    text = block.text
    if headings.named_section(text):
        return not text[0].islower() or text.startswith("a ")
    if len(text) > HEADING_LENGTH or block.lines[0].tabular or text[0].islower() or not re.search(r"[^\W\d]{3}", text):
        return False
    styled = all(any(line.style) for line in block.lines) or text.isupper() or block.size > 1.08 * body.size
    numbered = (
        (headings.depth(text) or 0) > 1 and not FINISHED.search(text) and not re.search(r"[a-z]{2}\. [A-Z]", text)
    )
    apart = (
        len(block.lines) == 1
        and block.x1 - block.x0 < 0.9 * body.width
        and re.fullmatch(r"[A-Z][a-z]+(?: [A-Za-z-]+){1,9}", text)
    )
    return block.size > 0.85 * body.size and (
        styled or numbered or bool(apart) or bool(headings.named_section(text, "minor"))
    )

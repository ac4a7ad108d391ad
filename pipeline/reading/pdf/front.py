"""Who wrote the paper, what it is called and where it appeared: from its first page and its running heads."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pipeline.reading import headings, imprint, sections
from pipeline.reading.document import Document, Paragraph, Section
from pipeline.reading.hyphens import Spelling
from pipeline.reading.pdf.shapes import Block, Body, Line, overlap, same_size
from pipeline.reading.pdf.writing import prose
from pipeline.reading.wording import pattern
from pipeline.spelling import fold

BYLINE_BLOCKS, OPENING_BLOCKS = 6, 80


def find_title(
    blocks: Sequence[Block], running: Sequence[Line], properties: Mapping[str, str], body: Body
) -> list[Block]:
    """The blocks that the file's own title matches, or else those in the largest type that are no masthead."""
    page = [block for block in blocks if block.frame.page == blocks[0].frame.page and block.section == Section.FRONT]
    printed = (line.text for line in (*running, *(line for block in page for line in block.lines)))
    heads = " ".join(_key(journal) for text in printed if (journal := imprint.journal([text])))
    groups = [group for group in _groups(page, body) if _may_be_title(" ".join(block.text for block in group), heads)]
    stated = _key(properties.get("title", ""))

    counts = Counter(word for block in blocks[:OPENING_BLOCKS] for word in _long_words(block.text))

    def prominence(group: list[Block]) -> tuple[bool, float]:
        first, text = group[0], " ".join(block.text for block in group)
        emphasis = 1 + 0.12 * first.lines[0].style[0] + 0.08 * text.isupper() - 0.3 * (len(text.split()) < 4)
        # A title's words come back in the abstract; a logo's, as OCR reads it, don't.
        echo = 0.4 + 0.2 * min(3, sum(counts[word] > 1 for word in _long_words(text)))
        lateness = 0.25 * (first.y0 - first.frame.top) / first.frame.height
        return len(stated) > 30 and _key(text) == stated, min(first.size, 2.2 * body.size) * (
            emphasis - lateness
        ) * echo

    best = max(groups, key=prominence, default=[])
    stands_out = best and (best[0].size > 1.05 * body.size or best[0].lines[0].style[0] or best[0].text.isupper())
    return best if stands_out else []


def describe(
    document: Document,
    title: Sequence[Block],
    blocks: Sequence[Block],
    running: Sequence[Line],
    properties: Mapping[str, str],
    spelling: Spelling,
) -> Document:
    lines = [_without_logo(line) for block in title for line in block.lines]
    name = pattern("imprint", "around_title").sub("", prose(lines, spelling).text) if lines else None
    notes = [line.text for line in running] + [p.text for p in document.paragraphs if _is_own_note(p, name)]
    edges = [line.text for block in blocks if block.frame.page == 1 for line in block.lines if _is_at_edge(line)]
    notes += [text for text in edges if not sections.is_citation(text)]
    stated = [properties.get(key, "") for key in ("subject", "title", "doi")]
    dois = imprint.dois(notes) or imprint.dois(stated)
    following = blocks[blocks.index(title[-1]) + 1 :][:BYLINE_BLOCKS] if title else []
    return replace(
        document,
        title=name,
        doi=dois[0] if dois else None,
        year=imprint.year(notes) or imprint.year(stated[:1]),
        journal=imprint.journal(notes + stated[:1])
        or imprint.running_name([line.text for line in running], name or "")
        or properties.get("journal"),
        authors=_authors(following),
    )


def _long_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{5,}", text.lower())


def _key(text: str) -> str:
    return re.sub(r"[^a-z]", "", fold(text))


def _groups(blocks: Sequence[Block], body: Body) -> list[list[Block]]:
    """A title's lines can be set too far apart, or too unlike, to have been stacked."""
    groups: list[list[Block]] = []
    for block in blocks:
        group = next((group for group in groups[-3:] if _continues_title(group[-1], block, body)), None)
        if group:
            group.append(block)
        else:
            groups.append([block])
    return groups


def _continues_title(above: Block, block: Block, body: Body) -> bool:
    if (
        not -0.3 < (block.y0 - above.y1) / block.size < 1.2
        or overlap(above, block) < 0
        or not _may_be_title(above.text, "")
    ):
        return False
    if above.text.endswith(",") and block.text[0].islower():
        return True
    alike = block.size > 1.15 * body.size or (above.heading and block.heading)
    if block.frame.recognised:
        return alike and 0.82 < above.size / block.size < 1.22
    return alike and same_size(above.size, block.size) and above.lines[-1].style[0] == block.lines[0].style[0]


def _without_logo(line: Line) -> Line:
    """OCR reads a badge beside the title as a word or two at the end of its line."""
    gaps = (
        index
        for index in range(1, len(line.tokens))
        if line.tokens[index].x0 - line.tokens[index - 1].x1 > 2 * line.size
    )
    return Line(line.tokens[: next(gaps, None)], line.frame)


def _may_be_title(text: str, heads: str) -> bool:
    key = _key(text)
    if len(key) < 6 or len(text) > imprint.TITLE_LENGTH or (len(key) < 50 and key in heads):
        return False
    return not (headings.named_section(text) or pattern("imprint", "masthead").search(text) or sections.is_note(text))


def _is_own_note(paragraph: Paragraph, title: str | None) -> bool:
    """A citation is of another work, unless it says that it is this one's."""
    text = paragraph.text
    if len(text) < 700 and pattern("imprint", "cite_this").search(text):
        return True
    if paragraph.page != 1 or paragraph.section == Section.REFERENCES:
        return False
    if title and len(title) > 30 and _key(title) in _key(text):
        return True
    is_front = paragraph.section == Section.FRONT or len(text) < 120
    if sections.is_citation(text):
        return bool(pattern("layout", "imprint").search(text))
    return is_front and not (sections.is_prose(text) and not sections.is_note(text))


def _is_at_edge(line: Line) -> bool:
    return not 0.075 < (line.y0 - line.frame.top) / line.frame.height < 0.93


def _authors(blocks: Sequence[Block]) -> tuple[str, ...]:
    names: list[str] = []
    size = None
    for block in blocks:
        if headings.named_section(block.text) or (size and not same_size(size, block.size)):
            break
        # Raised marks point to addresses, and part the names as commas do.
        byline = " ".join(
            "".join(
                ","
                if token.size < 0.85 * line.size and token.baseline < line.baseline - 1
                else " " * token.spaced + token.text
                for token in line.tokens
            )
            for line in block.lines
        )
        if found := [] if pattern("imprint", "masthead").search(block.text) else imprint.authors(byline):
            names, size = names + found, block.size
        elif names:
            break
    return tuple(dict.fromkeys(names))

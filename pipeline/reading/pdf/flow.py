"""Joins what columns, pages, figures and footnotes have parted."""

import re
from collections.abc import Sequence

from pipeline.reading import headings, sections, sentences
from pipeline.reading.document import Section
from pipeline.reading.pdf.blocks import FINISHED
from pipeline.reading.pdf.shapes import Block, Body, overlap, same_size

LOOK_BACK = 40
SCRAP_WORDS = 4
CONTINUED = re.compile(r"(?i)^(?:tab\w+\.?\s?\w{1,4}\W{0,4})?\(?cont(?:inu(?:ed|a\w+)|d)?\b\.?\)?|\(continu[\w ]+\)")


def join(blocks: Sequence[Block], body: Body) -> list[list[Block]]:
    """The blocks of each paragraph, in the order of the paragraphs' beginnings."""
    paragraphs: list[list[Block]] = []
    for index, block in enumerate(blocks):
        if block.section == Section.TABLE:
            start = _table_continued(paragraphs, block)
        elif block.section == Section.CAPTION or block.footnote:
            start = None
        elif CONTINUED.fullmatch(block.text):
            block.section, block.heading, start = Section.CAPTION, False, None
        else:
            start = _text_continued(paragraphs, block)
            if start is None and _is_scrap(block, blocks[index + 1 : index + 4], body):
                block.section, block.heading = Section.CAPTION, False
                after_scrap = paragraphs and paragraphs[-1][-1].section == Section.CAPTION
                start = paragraphs[-1] if after_scrap and _has_few_words(paragraphs[-1][-1]) else None
        if start is None:
            paragraphs.append([block])
        else:
            start.append(block)
    return paragraphs


def _has_few_words(block: Block) -> bool:
    return len(re.findall(r"[^\W\d]{3,}", block.text)) <= SCRAP_WORDS


def _is_scrap(block: Block, following: Sequence[Block], body: Body) -> bool:
    """Lettering inside a figure."""
    if block.frame.page == 1 or not _has_few_words(block) or headings.named_section(block.text):
        return False
    if block.heading:
        return not headings.depth(block.text) and all(map(_has_few_words, following))
    return not (same_size(block.size, body.size) and re.search(r"[a-z]{3}", block.text)) and not block.text.endswith(
        "."
    )


def _text_continued(paragraphs: Sequence[list[Block]], block: Block) -> list[Block] | None:
    lower = block.text[0].islower()
    if sections.is_note(block.text) and not lower:
        return None
    for distance, paragraph in enumerate(reversed(paragraphs[-LOOK_BACK:])):
        last = paragraph[-1]
        if paragraph[0].section != Section.FRONT or last.footnote:
            continue
        if paragraph[0].heading:
            if not lower or headings.named_section(last.text) or distance == 0:
                return None
            continue
        directly_above = last.frame == block.frame and overlap(last, block) > 0 and abs(block.y0 - last.y1) < block.size
        if directly_above and lower and not FINISHED.search(last.text) and 0.85 < last.size / block.size < 1.18:
            return paragraph
        if not same_size(last.size, block.size) or sections.is_note(last.text):
            continue
        if _runs_on(last, block):
            return paragraph
        if not lower:
            return None
    return None


def _runs_on(last: Block, block: Block) -> bool:
    line = last.lines[-1]
    if block.heading and (headings.named_section(block.text) or headings.depth(block.text) or block.lines[0].style[0]):
        return False
    if block.text[0].islower():
        return not FINISHED.search(last.text) or bool(re.search(r"\b\w{1,4}\.$", last.text))
    full = last.x1 - line.x1 < 0.15 * (last.x1 - last.x0) and line.x1 - line.x0 > 0.7 * (block.x1 - block.x0)
    elsewhere = last.frame != block.frame or not -line.size < block.y0 - last.y1 < 4 * line.size
    wordy = len(last.text) > 30 and (elsewhere or line.tabular or block.lines[0].tabular)
    tail = last.text[-40:]
    one_sentence = all(end != len(tail) for _, end in sentences.spans(f"{tail} {block.text[:20]}"))
    is_text = not _has_few_words(block) or bool(FINISHED.search(block.text))
    return full and wordy and one_sentence and is_text


def _table_continued(paragraphs: list[list[Block]], table: Block) -> list[Block] | None:
    """The same columns again, on the next page or column, under no caption or one that says "continued"."""
    marks: list[list[Block]] = []
    for paragraph in reversed(paragraphs[-4:]):
        last = paragraph[-1]
        if last.rows and table.rows:
            if len(last.rows[0]) != len(table.rows[0]) or table.frame.page - last.frame.page > 1:
                return None
            for mark in marks:
                paragraphs.remove(mark)
            return paragraph
        if not CONTINUED.search(last.text):
            return None
        marks.append(paragraph)
    return None

"""A PDF as a document: lines, then blocks, their order, paragraphs, sections and metadata."""

import re
from collections.abc import Iterator
from html import unescape

import pymupdf

from pipeline.reading import ocr, sections
from pipeline.reading.document import Document, UnreadableError
from pipeline.reading.hyphens import Spelling
from pipeline.reading.pdf import blocks, flow, front, furniture, glyphs, order, regions, writing
from pipeline.reading.pdf.opening import ERRORS, open_pdf
from pipeline.reading.pdf.shapes import Block, Frame, Line, measure_body
from pipeline.reading.wording import pattern

SIDEWAYS_SHARE = 0.4


def read(data: bytes) -> Document:
    with open_pdf(data) as pdf:
        try:
            frames = list(map(furniture.without_line_numbers, _frames(pdf)))
            sizes = tuple((page.rect.width, page.rect.height) for page in pdf.pages())
            properties = _properties(pdf)
        except ERRORS as error:
            raise UnreadableError(f"The PDF is damaged: {error}.") from error
    running = furniture.find(frames)
    dropped = set(running)
    frames = [kept for lines in frames if (kept := [line for line in lines if line not in dropped])]
    if not frames:
        raise UnreadableError("The PDF has no text, and OCR found none.")
    lines = [line for frame in frames for line in frame]
    body, spelling = measure_body(lines), Spelling("\n".join(line.text for line in lines))
    ordered = [
        block for frame in frames for block in order.arrange(regions.gather_tables(blocks.build(frame, body), body))
    ]
    title = front.find_title(ordered, running, properties, body)
    whole = _with_title_whole(ordered, title)
    written = [
        (one, parts[0].footnote) for parts in flow.join(whole, body) for one in writing.paragraphs(parts, spelling)
    ]
    footnotes = {index for index, (_, is_footnote) in enumerate(written) if is_footnote}
    document = Document(sections.assign([paragraph for paragraph, _ in written], footnotes), page_sizes=sizes)
    return front.describe(document, title, ordered, running, properties, spelling)


def _with_title_whole(ordered: list[Block], title: list[Block]) -> list[Block]:
    if not title:
        return ordered
    whole = Block([line for block in title for line in block.lines], heading=True)
    return [whole if block is title[0] else block for block in ordered if block not in title[1:]]


def _frames(pdf: pymupdf.Document) -> Iterator[list[Line]]:
    """Sideways text counts when it is a table or much of the page, and not when it is an axis or a download stamp."""
    languages: tuple[str, ...] = ocr.LANGUAGES
    for number, page in enumerate(pdf.pages(), 1):
        frames = glyphs.read_lines(page, number)
        text = _text(frames)
        is_figure = any(map(_has_caption, frames))
        if ocr.is_garbled(text) or (not is_figure and ocr.is_picture(page, text)):
            shown = Frame(number, (1, 0, 0, 1, 0, 0), 0, page.rect.height, recognised=True)
            recognised = [glyphs.as_lines(ocr.recognise(page, languages), shown)]
            if ocr.legibility(_text(recognised)) > ocr.legibility(text):
                frames, text = recognised, _text(recognised)
                languages = ocr.languages_of(text)
        for lines in frames:
            upright = lines[0].frame.matrix[0] > 0.5
            if upright or _has_caption(lines) or len(_text([lines])) > SIDEWAYS_SHARE * len(text):
                yield lines


def _text(frames: list[list[Line]]) -> str:
    return "\n".join(line.text for lines in frames for line in lines)


def _has_caption(lines: list[Line]) -> bool:
    return any(pattern("layout", "caption").match(line.text) for line in lines)


def _properties(pdf: pymupdf.Document) -> dict[str, str]:
    """What the file says of itself. Often a word processor's leftovers, so the printed page comes first."""
    properties = {key: value for key, value in (pdf.metadata or {}).items() if isinstance(value, str)}
    xmp = pdf.get_xml_metadata()
    for key, tag in (("doi", "doi"), ("journal", "publicationName")):
        if found := re.search(rf'prism:{tag}(?:>|=")([^<"]+)', xmp):
            properties[key] = unescape(found[1]).strip()
    return properties

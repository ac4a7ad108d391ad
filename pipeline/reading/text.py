"""Plain text: typed, wrapped at a margin, or dumped from a PDF with no line breaks left."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from pipeline.reading import characters, headings, imprint, sections, sentences
from pipeline.reading.document import Document, Paragraph, Section, UnreadableError
from pipeline.reading.hyphens import Spelling
from pipeline.reading.wording import pattern

FLAT_LENGTH = 3_500
PARAGRAPH_LENGTH = 600
WRAP_WIDTH = 130
LINE_LENGTH = 300
FRONT_LENGTH = 3_000
SUBHEADING = re.compile(r"\d\.\d{1,2}\.(?:\d{1,2}\.?)? [A-Z]")


def read(text: str) -> Document:
    text = pattern("layout", "artefact").sub("", "\n".join(characters.repair(text).splitlines()))
    text = re.sub(r"\(\{\}[\^_]\{([^{}]{1,20})\}\)", r"\1", text)
    spelling = Spelling(text)
    blocks = [block if "\t" in block else " ".join(spelling.mend(block).split()) for block in _blocks(text)]
    if not any(character.isalpha() for character in text):
        raise UnreadableError("The file has no text.")
    flat_length = FLAT_LENGTH if len(blocks) > 1 else PARAGRAPH_LENGTH
    paragraphs = sections.assign([paragraph for block in blocks for paragraph in _paragraphs(block, flat_length)])
    if (
        len(blocks) == 2
        and not any(paragraph.heading for paragraph in paragraphs)
        and len(blocks[0]) < LINE_LENGTH
        and len(blocks[1]) < FLAT_LENGTH
    ):
        paragraphs = (Paragraph(blocks[0], Section.FRONT), Paragraph(blocks[1], Section.ABSTRACT))
    front = [paragraph.text for paragraph in paragraphs if paragraph.section == Section.FRONT]
    dois = imprint.dois(front)
    return Document(paragraphs, doi=dois[0] if dois else None, title=_title(blocks[0]), year=imprint.year(front))


def _blocks(text: str) -> Iterator[str]:
    """What blank lines set apart, and within that what line breaks do, unless the text was wrapped."""
    widths = sorted(len(line) for line in text.split("\n") if line.strip()) or [0]
    full = widths[len(widths) * 9 // 10]
    for chunk in re.split(r"\n\s*\n", text):
        lines = [line.strip(" ") for line in chunk.split("\n") if line.strip()]
        if len(lines) > 1 and all("\t" in line.strip() for line in lines):
            yield "\n".join(lines)
            continue
        lines = [" ".join(line.split()) for line in lines]
        width = median(sorted(map(len, lines))[len(lines) // 2 :]) if lines else 0
        block = lines[:1]
        for line, following in pairwise(lines):
            if _runs_on(line, following, max(width, 0.6 * full) if full < WRAP_WIDTH else None):
                block.append(following)
            else:
                yield " ".join(block)
                block = [following]
        if block:
            yield " ".join(block)


def _runs_on(line: str, following: str, width: float | None) -> bool:
    if headings.named_section(line) or (following[0].isupper() and headings.named_section(following)):
        return False
    if following[0].islower() and line[-1] not in ".:":
        return True
    return width is not None and len(line) + len(following.split()[0]) > width * (0.95 if line[-1] == "." else 0.75)


def _paragraphs(block: str, flat_length: int) -> Iterator[Paragraph]:
    if "\t" in block:
        yield Paragraph(block, Section.TABLE)
    elif len(block) > flat_length:
        reached = 0
        for start, end, body in headings.inline(block):
            yield from _cut(block[reached:start], reached)
            yield Paragraph(block[start:end], Section.FRONT, heading=True)
            reached = body
        yield from _cut(block[reached:], reached)
    elif _is_heading(block):
        yield Paragraph(block, Section.FRONT, heading=True)
    elif lead := headings.run_in(block):
        yield Paragraph(block[:lead].strip(), Section.FRONT, heading=True)
        yield Paragraph(block[lead:], Section.FRONT)
    else:
        yield Paragraph(block, Section.CAPTION if pattern("layout", "caption").match(block) else Section.FRONT)


def _is_heading(line: str) -> bool:
    numbered = headings.depth(line) and len(line) < 80 and not re.search(r"[,;]|\.$|\d{3}", line)
    return bool(numbered or headings.named_section(line) or headings.named_section(line, "minor"))


def _cut(text: str, offset: int) -> Iterator[Paragraph]:
    """Paragraphs of a few sentences, where the real breaks are lost. Notes and captions stand alone."""
    marks = pattern("layout", "before_note")
    held: list[str] = []
    for sentence in (part.strip() for whole in sentences.split(text) for part in marks.split(whole) if part.strip()):
        labelled = held and pattern("layout", "caption").fullmatch(held[-1])
        if labelled and len(sentence) < LINE_LENGTH:
            yield from _joined(held[:-1])
            yield Paragraph(f"{held[-1]} {sentence}", Section.CAPTION)
            held = []
            continue
        if pattern("layout", "caption").match(sentence) and 12 < len(sentence) < LINE_LENGTH:
            yield from _joined(held)
            yield Paragraph(sentence, Section.CAPTION)
            held = []
            continue
        early = offset < FRONT_LENGTH
        changes = held and _kind(held[-1], early) != _kind(sentence, early)
        if changes or SUBHEADING.match(sentence) or sum(map(len, held)) > PARAGRAPH_LENGTH:
            yield from _joined(held)
            held = []
        held.append(sentence)
        offset += len(sentence)
    yield from _joined(held)


def _kind(sentence: str, early: bool) -> str:
    if pattern("layout", "keywords").match(sentence):
        return "keywords"
    narrates = pattern("layout", "narration").search(sentence)
    is_address = early and not narrates and pattern("layout", "institution").search(sentence)
    return "note" if is_address or pattern("layout", "imprint").search(sentence) else "prose"


def _joined(held: list[str]) -> Iterator[Paragraph]:
    if held:
        yield Paragraph(" ".join(held), Section.FRONT)


def _title(opening: str) -> str | None:
    if headings.named_section(opening) or "\t" in opening:
        return None
    return opening.removesuffix(".") if len(opening) < LINE_LENGTH else imprint.title(opening[: FRONT_LENGTH // 2])

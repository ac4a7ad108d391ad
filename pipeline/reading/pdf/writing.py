"""Writes blocks out as a paragraph's text, keeping each word's place and the italics."""

import re
from collections.abc import Sequence

from pipeline.reading import characters, headings
from pipeline.reading.document import Paragraph, Section, Word
from pipeline.reading.hyphens import Spelling
from pipeline.reading.pdf.blocks import is_keyword_list
from pipeline.reading.pdf.shapes import ASCENT, DESCENT, Block, Line

UNFINISHED_ADDRESS = re.compile(r"(?:10\.\d{4,9}|https?:|www\.)\S*[./]$")


class Writer:
    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.text = ""
        self.words: list[Word] = []
        self.italics: list[tuple[int, int]] = []

    def write(self, lines: Sequence[Line]) -> None:
        listed = len(lines) > 2 and is_keyword_list(lines) and not re.search("[,;]$|;", lines[1].text)
        for index, line in enumerate(lines):
            if listed and index > 1 and not line.text[0].islower():
                self.text += ";"
            if index:
                self._end_line(line.text.split(" ", 1)[0])
            self._write_line(line)

    def paragraph(self, section: Section, heading: bool = False) -> Paragraph:
        text = characters.micro(self.text)
        return Paragraph(text, section, self.words[0].page, heading, tuple(self.italics), tuple(self.words))

    def _end_line(self, following: str) -> None:
        last = self.text[-80:].split()[-1]
        if len(last) > 1 and last.endswith("-"):
            joint = "-" if re.search(r"10\.\d{4}|://", last) else self.spelling.joint(last[:-1], following)
            self.text = self.text[:-1] + joint
            if not joint:
                word = self.words.pop()
                self.words += [word._replace(end=len(self.text))] * (word.start < len(self.text))
                if self.italics and self.italics[-1][1] > len(self.text):
                    self.italics[-1] = self.italics[-1][0], len(self.text)
        elif not (len(last) > 1 and last[-1] in "–—/") and not (
            UNFINISHED_ADDRESS.search(last) and re.match(r"[a-z\d]\S*\d", following)
        ):
            self.text += " "

    def _write_line(self, line: Line) -> None:
        a, b, c, d, e, f = line.frame.matrix
        page, offset = line.frame.page, len(self.text)
        for index, (text, left, right, baseline, size, italic, _, spaced) in enumerate(line.tokens):
            start = offset + (spaced and index > 0)
            offset = start + len(text)
            top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
            # Tenths of a point are exact enough, and keep the stored document small.
            x0, x1 = (a * left + c * top + e) * 10 // 1 / 10, (a * right + c * bottom + e) * 10 // 1 / 10
            y0, y1 = (b * left + d * top + f) * 10 // 1 / 10, (b * right + d * bottom + f) * 10 // 1 / 10
            if x0 > x1:
                x0, x1 = x1, x0
            if y0 > y1:
                y0, y1 = y1, y0
            self.words.append(Word(start, offset, page, x0, y0, x1, y1))
            if italic:
                adjoins = self.italics and start - self.italics[-1][1] <= 1
                self.italics.append((self.italics.pop()[0] if adjoins else start, offset))
        self.text += line.text


def paragraphs(blocks: Sequence[Block], spelling: Spelling) -> list[Paragraph]:
    """One paragraph, after its heading if that is run into its first line."""
    first = blocks[0]
    if first.rows:
        return [_table(blocks, spelling)]
    lines = [line for block in blocks for line in block.lines]
    found = []
    if first.section == Section.FRONT and not first.heading and (count := _run_in_tokens(lines[0])):
        lead, rest = lines[0].tokens[:count], lines[0].tokens[count:]
        if rest or len(lines) > 1:
            found.append(prose([Line(lead, first.frame)], spelling, heading=True))
            lines = [Line(rest, first.frame), *lines[1:]] if rest else lines[1:]
    return [*found, prose(lines, spelling, first.section, first.heading)]


def prose(
    lines: Sequence[Line], spelling: Spelling, section: Section = Section.FRONT, heading: bool = False
) -> Paragraph:
    writer = Writer(spelling)
    writer.write(lines)
    return writer.paragraph(section, heading)


def _run_in_tokens(line: Line) -> int:
    length = headings.run_in(line.text)
    if not length and line.tokens[0].bold:
        lead = next((index for index, token in enumerate(line.tokens) if not token.bold), 0)
        return lead if lead and headings.named_section(Line(line.tokens[:lead], line.frame).text) else 0
    printed, count = len(line.text[:length].replace(" ", "")), 0
    while printed > 0:
        printed -= len(line.tokens[count].text)
        count += 1
    return count


def _table(blocks: Sequence[Block], spelling: Spelling) -> Paragraph:
    """Cells are parted by tabs. A header that each page repeats is written once."""
    writer, header = Writer(spelling), []
    for block in blocks:
        for index, row in enumerate(block.rows or ()):
            texts = [[line.text for line in cell] for cell in row]
            if block is blocks[0]:
                header.append(texts)
            elif index < min(3, len(header)) and texts == header[index]:
                continue
            writer.text += "\n" if writer.text else ""
            for column, cell in enumerate(row):
                writer.text += "\t" if column else ""
                writer.write(cell)
    return writer.paragraph(Section.TABLE)

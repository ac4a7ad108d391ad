"""JATS, the XML of PubMed Central, SciELO and most open-access publishers."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pipeline.reading import characters, doi, headings, limits, markup, sections
from pipeline.reading.document import Document, Paragraph, Section, UnreadableError
from pipeline.reading.markup import Element, text_of
from pipeline.reading.wording import table, words


def read(data: bytes) -> Document:
    root = markup.parse(data)
    articles = [root] if root.tag == "article" else root.findall(".//article")
    if len(articles) != 1:
        cause = f"holds {len(articles)} articles. Send one in each file" if articles else "is not a JATS article"
        raise UnreadableError(f"The XML {cause}.")
    article = articles[0]
    meta = article.find("front/article-meta")
    meta = article.makeelement("article-meta") if meta is None else meta
    title = _paragraph(meta.find("title-group/article-title"), Section.FRONT, heading=True)
    authors = tuple(_authors(meta))
    paragraphs = [*title, *[Paragraph(", ".join(authors), Section.FRONT)] * bool(authors)]
    for note in meta.iter("aff", "kwd-group", "abstract", "trans-abstract", "funding-group", "author-notes"):
        paragraphs += _walk(note, Section.FRONT)
    paragraphs += _body(article.find("body"))
    for part in (*article.findall("back"), *article.findall("floats-group")):
        paragraphs += _walk(part, Section.ACKNOWLEDGEMENT)
    if not paragraphs:
        raise UnreadableError("The XML has no text.")
    return Document(
        tuple(paragraphs),
        doi=doi.normalise(text_of(meta.find("article-id[@pub-id-type='doi']"))),
        title=title[0].text if title else None,
        year=_year(meta),
        journal=text_of(article.find("front/journal-meta//journal-title")) or None,
        authors=authors,
    )


def _authors(meta: Element) -> Iterator[str]:
    for person in meta.iterfind("contrib-group/contrib"):
        if person.get("contrib-type", "author") == "author":
            name = f"{text_of(person.find('.//given-names'))} {text_of(person.find('.//surname'))}".strip()
            if name := name or text_of(person.find("string-name")) or text_of(person.find("collab")):
                yield name


def _year(meta: Element) -> int | None:
    """The volume's year, which a citation gives, before that of publication online."""
    dates = sorted(meta.findall("pub-date"), key=lambda date: not {"ppub", "collection", "print"} & set(date.values()))
    return next((int(year) for date in dates if re.fullmatch(r"\d{4}", year := text_of(date.find("year")))), None)


def _body(body: Element | None) -> list[Paragraph]:
    """Paragraphs in no section of the publisher's are classified; those before the first are its introduction."""
    paragraphs = [] if body is None else list(_walk(body, Section.FRONT))
    loose = [index for index, paragraph in enumerate(paragraphs) if paragraph.section == Section.FRONT]
    found = sections.classify([paragraphs[index].text for index in loose], (*sections.BODY, Section.ACKNOWLEDGEMENT))
    has_results = any(paragraph.section == Section.RESULTS for paragraph in paragraphs)
    for rank, (index, section) in enumerate(zip(loose, found, strict=True)):
        paragraphs[index] = replace(
            paragraphs[index], section=Section.INTRODUCTION if has_results and rank == index else section
        )
    return paragraphs


def _walk(element: Element, section: Section) -> Iterator[Paragraph]:
    section = _section(element, section)
    if element.tag == "table":
        yield from _table(element)
    elif element.tag == "kwd-group":
        yield Paragraph("Keywords: " + "; ".join(text_of(keyword) for keyword in element.iter("kwd")), section)
    elif element.tag in ("fig", "table-wrap"):
        label = text_of(element.find("label"))
        yield from _paragraph(element.find("caption"), section, label=label)
        for child in element:
            yield from () if child.tag == "caption" else _walk(child, section)
    elif element.tag in words("jats", "paragraphs"):
        yield from _paragraph(element, section, heading=element.tag == "title")
        for inner in _floats(element):
            yield from _walk(inner, section)
    elif element.tag not in words("jats", "ignored"):
        for child in element:
            yield from _walk(child, section)


def _floats(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag in words("jats", "floats") else _floats(child)


def _section(element: Element, outer: Section) -> Section:
    if tagged := table("jats")["sections"].get(element.tag):
        return Section(tagged)
    if element.tag not in ("sec", "app") or outer == Section.ABSTRACT:
        return outer
    title, parent = text_of(element.find("title")), element.getparent()
    named = headings.named_section(title)
    if parent is not None and parent.tag == "sec":
        return named if named in (Section.CONCLUSION, Section.ACKNOWLEDGEMENT) else outer
    if named in (Section.ABSTRACT, Section.FRONT):
        return Section.CONCLUSION if named == Section.ABSTRACT else outer
    if named or not title or outer == Section.ACKNOWLEDGEMENT:
        return named or outer
    return headings.suggested_section(f"{title} {element.get('sec-type', '')}")


def _runs(element: Element, italic: bool = False) -> Iterator[tuple[str, bool]]:
    italic = italic or element.tag == "italic"
    apart = " " if element.tag in words("jats", "apart") else ""
    yield apart + (element.text or ""), italic
    for child in element:
        if child.tag not in words("jats", "floats") and child.tag not in words("jats", "ignored"):
            yield from _runs(child, italic)
        yield child.tail or (" " if element.tag in words("jats", "fields") else ""), italic
    yield apart, italic


def _paragraph(element: Element | None, section: Section, heading: bool = False, label: str = "") -> list[Paragraph]:
    text, italics = f"{label} " if label else "", []
    for run, italic in () if element is None else _runs(element):
        run = re.sub(r"\s+", " ", characters.plain(run))
        run = run.lstrip() if text[-1:] in ("", " ") else run
        if italic and run.strip():
            italics.append((len(text) + len(run) - len(run.lstrip()), len(text) + len(run.rstrip())))
        text += run
    return (
        [Paragraph(characters.micro(text.rstrip()), section, heading=heading, italics=tuple(italics))]
        if text.strip()
        else []
    )


def _table(element: Element) -> Iterator[Paragraph]:
    text = ""
    italics: list[tuple[int, int]] = []
    covered: dict[int, int] = {}
    for number, row in enumerate(element.iter("tr", "row")):
        text += "\n" if number else ""
        column = tabs = 0
        for cell in row:
            while covered.get(column, 0) > number:
                column += 1
            text, tabs = text + "\t" * (column - tabs), column
            for content in _paragraph(cell, Section.TABLE):
                italics += [(len(text) + start, len(text) + end) for start, end in content.italics]
                text += content.text
            for _ in range(_span(cell, "colspan")):
                covered[column] = number + _span(cell, "rowspan")
                column += 1
    if text.strip():
        yield Paragraph(text, Section.TABLE, italics=tuple(italics))


def _span(cell: Element, name: str) -> int:
    stated = cell.get(name, "")
    return max(1, min(int(stated[:9]), limits.MAX_TABLE_SPAN)) if stated.isdecimal() else 1

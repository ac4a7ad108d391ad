"""A paper's text in pieces that the encoder can take."""

from dataclasses import dataclass

from pipeline.reading.document import Document, Section

LENGTH = 512
# These are about other work or about people, and would pull papers together for the wrong reasons.
OFF_SUBJECT = (Section.REFERENCES, Section.ACKNOWLEDGEMENT)


@dataclass(frozen=True)
class Passage:
    text: str
    page: int | None


def cut(document: Document) -> list[Passage]:
    """Runs of whole words of up to 512 characters, each with the page on which it starts."""
    paragraphs = [p for p in document.paragraphs if p.section not in OFF_SUBJECT] or document.paragraphs
    passages: list[Passage] = []
    text, page = "", None
    for paragraph in paragraphs:
        offset = 0
        for word in paragraph.text.split():
            if text and len(text) + 1 + len(word) > LENGTH:
                passages.append(Passage(text, page))
                text = ""
            if text:
                text += " " + word
            else:
                text, page = word[:LENGTH], paragraph.page_at(offset)
            offset += len(word) + 1
    return [*passages, Passage(text, page)] if text else passages

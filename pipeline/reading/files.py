"""Reads a paper, whatever its kind. The content decides the kind, since names are often wrong."""

import re
from pathlib import Path, PurePath

from pipeline.reading import limits
from pipeline.reading.document import Document, UnreadableError
from pipeline.reading.sources import read_file
from pipeline.sheets import decode

HEAD = 2_048
HTML = re.compile(r"(?is)\s*(?:<\?xml.*?>\s*)?(?:<!--.*?-->\s*)*<(?:!doctype\s+html|html|head|body|script|meta)\b")
XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|article\b|pmc-articleset\b)")
OTHER_KINDS = {
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
    b"%!PS": "PostScript",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"II*\x00": "an image",
    b"\x1f\x8b": "a gzip archive",
}
ACCEPTED = "Send a PDF, JATS XML or plain text."


def read(path: Path) -> Document:
    return read_bytes(read_file(path), path.name)


def read_bytes(data: bytes, name: str) -> Document:
    """Each reader is imported when it is needed: PyMuPDF alone takes a quarter of a second."""
    limits.check_size(len(data), limits.MAX_BYTES)
    if not data or data.isspace():
        raise UnreadableError("The file is empty.")
    if kind := next((kind for signature, kind in OTHER_KINDS.items() if data.startswith(signature)), None):
        raise UnreadableError(f"The file is {kind}, which is not supported. {ACCEPTED}")
    if b"%PDF-" in data[:HEAD]:
        from pipeline.reading.pdf import reader

        return reader.read(data)
    head = decode(data[:HEAD])
    if HTML.match(head):
        raise UnreadableError("The file is an HTML web page, probably a publisher's sign-in or error page.")
    if PurePath(name).suffix.lower() == ".pdf":
        raise UnreadableError("The file is named .pdf but is not a PDF.")
    if XML.match(head):
        from pipeline.reading import jats

        return jats.read(data)
    if sum(not (character.isprintable() or character.isspace()) for character in head) > len(head) / 10:
        raise UnreadableError(f"The file is binary data of a kind that is not supported. {ACCEPTED}")
    limits.check_size(len(data), limits.MAX_TEXT_BYTES)
    from pipeline.reading import text

    return text.read(decode(data))

"""Reads pages that are only pictures. PyMuPDF holds Tesseract's engine, and lacks only its language data."""

import re
from pathlib import Path

import pymupdf

from pipeline.downloads import conda_prefix
from pipeline.reading import characters
from pipeline.reading.document import UnreadableError
from pipeline.reading.pdf.opening import bounded_zoom
from pipeline.reading.wording import words

LANGUAGES = ("eng", "por", "spa")
DPI = 250
FEW_CHARACTERS = 250


def prepare() -> Path:
    """The folder of the language data, fetched if this is its first use."""
    return conda_prefix("tesseract-5", ["tesseract=5"]) / "share" / "tessdata"


def legibility(text: str) -> tuple[int, int]:
    """For choosing between two readings of a page: the common words that it has, then its length."""
    enciphered = characters.is_enciphered(text)
    return 0 if enciphered else sum(token in words("words", "stop") for token in text.split()), len(text)


def is_garbled(text: str) -> bool:
    """A text layer whose codes are not the printed letters."""
    printed = "".join(text.split())
    if len(re.findall("[\0-\x1f\ufffd\ue000-\uefff]", printed)) > 0.3 * len(printed) or characters.is_enciphered(text):
        return True
    long_words = re.findall(r"[^\s\d.,()\[\]±–−-]{5,}", text)
    if len(long_words) < 60 or legibility(text)[0] > len(long_words) / 10:
        return False
    spelt = sum(
        bool(re.fullmatch(r"\W?(?:[A-Z]?[a-zß-ÿ]+|(?=.*[AEIOU].*[AEIOU])[A-Z]+|[\u0370-\ud7ff]+)\W?", word))
        for word in long_words
    )
    return spelt < 0.3 * len(long_words)


def is_picture(page: pymupdf.Page, text: str) -> bool:
    """Little text, such as a library's stamp, over an image or over letters drawn as curves."""
    if len(text) > FEW_CHARACTERS:
        return False
    covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in page.get_image_info())
    return bool(covered > 0.6 * abs(page.rect) or (not text.strip() and (covered or page.get_cdrawings())))


def recognise(page: pymupdf.Page, languages: tuple[str, ...]) -> pymupdf.Document:
    """A PDF of one page, as large as this one is shown, with the recognised text."""
    try:
        tessdata = prepare()
    except Exception as error:
        raise UnreadableError(f"The PDF is a scan, and the OCR language data could not be fetched: {error}") from error
    dpi = max(1, int(72 * bounded_zoom(page.rect, DPI / 72)))
    scan = page.get_pixmap(dpi=dpi).pdfocr_tobytes(compress=False, language="+".join(languages), tessdata=str(tessdata))
    return pymupdf.open(stream=scan)


def languages_of(text: str) -> tuple[str, ...]:
    """Each further language slows the engine, so a page of English spares the following pages the others."""
    tokens = text.split()
    is_english = tokens.count("the") > max(10, 2 * tokens.count("de"))
    return LANGUAGES[:1] if is_english else LANGUAGES

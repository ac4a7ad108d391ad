"""Reads pages that are only pictures, with Tesseract."""

import os
import re
import subprocess
from pathlib import Path
from statistics import median

import pymupdf

from pipeline.downloads import conda_prefix
from pipeline.reading import characters, limits, markup
from pipeline.reading.document import UnreadableError
from pipeline.reading.pdf.opening import bounded_zoom
from pipeline.reading.pdf.shapes import Token
from pipeline.reading.wording import words

LANGUAGES = ("eng", "por", "spa")
DPI = 250
FEW_CHARACTERS = 250
LEAST_CONFIDENCE = 50


def prepare() -> Path:
    """The folder of Tesseract and its language data, fetched if this is its first use."""
    return conda_prefix("tesseract-5", ["tesseract=5"])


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


def recognise(page: pymupdf.Page, languages: tuple[str, ...]) -> list[list[Token]]:
    """The words of each line, in points on the page as it is shown."""
    zoom = bounded_zoom(page.rect, DPI / 72)
    picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY).tobytes("pnm")
    hocr = markup.parse(_tesseract(picture, languages))
    lines = [tokens for line in hocr.iter("span") if (tokens := _tokens(line, zoom))]
    return _levelled(lines) if lines else []


def _tesseract(picture: bytes, languages: tuple[str, ...]) -> bytes:
    """PyMuPDF's own copy of the engine reads a page as one block of one size, which ruins titles and columns."""
    try:
        prefix = prepare()
    except Exception as error:
        raise UnreadableError(f"The PDF is a scan, and the OCR program could not be fetched: {error}") from error
    command = [str(prefix / "bin/tesseract"), "-", "-", "--dpi", str(DPI), "-l", "+".join(languages), "hocr"]
    # Its threads spin for each other on a busy machine, and gain little on an idle one.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1", "TESSDATA_PREFIX": str(prefix / "share/tessdata")}
    try:
        return subprocess.run(
            command, input=picture, env=environment, capture_output=True, check=True, timeout=limits.MAX_OCR_SECONDS
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise UnreadableError("The PDF is a scan, and OCR failed or took too long on one of its pages.") from error


def _measures(element: markup.Element) -> dict[str, list[float]]:
    """hOCR writes them as title="bbox 10 20 30 40; x_size 31"."""
    fields = (field.split() for field in element.get("title", "").split(";") if field.strip())
    return {name: [float(value) for value in values] for name, *values in fields}


def _tokens(line: markup.Element, zoom: float) -> list[Token]:
    """Nothing for what is not an upright line, or is a logo or a drawing that the engine doubts throughout."""
    measures = _measures(line)
    found = [(text, _measures(word)) for word in line if (text := characters.plain(markup.text_of(word)))]
    if "baseline" not in measures or all(word["x_wconf"][0] < LEAST_CONFIDENCE for _, word in found):
        return []
    (left, _, right, bottom), (slope, offset) = measures["bbox"], measures["baseline"]
    baseline, size = (bottom + offset + slope * (right - left) / 2) / zoom, max(2.0, measures["x_size"][0] / zoom)
    return [
        Token(
            text, word["bbox"][0] / zoom, word["bbox"][2] / zoom, baseline, size, italic=False, bold=False, spaced=True
        )
        for text, word in found
    ]


def _levelled(lines: list[list[Token]]) -> list[list[Token]]:
    """The engine guesses a size for each line. Those near the page's usual size are that size."""
    usual = median(token.size for line in lines for token in line)
    return [
        [token._replace(size=usual) if 0.85 < token.size / usual < 1.18 else token for token in line] for line in lines
    ]


def languages_of(text: str) -> tuple[str, ...]:
    """Each further language slows the engine, so a page of English spares the following pages the others."""
    tokens = text.split()
    is_english = tokens.count("the") > max(10, 2 * tokens.count("de"))
    return LANGUAGES[:1] if is_english else LANGUAGES

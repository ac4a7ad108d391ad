"""DOIs as people write them and as pages print them."""

import re
from urllib.parse import unquote

from pipeline.reading.characters import plain

PREFIX = re.compile(
    r"(?i)^[\s<\"'(\[]*(?:doi\b(?!\.org)[\s:.]*)?(?:(?:https?://)?(?:[\w-]+\.)+[a-z]{2,}/(?:doi/(?:[a-z]+/)?)?)?\s*"
)
DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*\s?/\s?\S+")
BRACKETS = {")": "(", "]": "[", ">": "<"}


def normalise(text: str) -> str | None:
    """The bare DOI, in the case it was written in, or None if the text is not one."""
    bare = PREFIX.sub("", plain(unquote(text))).strip()
    if "://" in text:
        bare = re.sub(r"\?\w+=.*", "", bare)
    return _trimmed(bare) if DOI.fullmatch(bare) else None


def find(text: str) -> list[str]:
    return [doi for match in DOI.finditer(text) if (doi := _trimmed(match[0]))]


def _trimmed(doi: str) -> str | None:
    doi = re.sub(r"\s", "", doi).replace("–", "-")
    while doi[-1] in ".,;:\"'”/" or (doi[-1] in BRACKETS and doi.count(doi[-1]) > doi.count(BRACKETS[doi[-1]])):
        doi = doi[:-1]
    return doi if "/" in doi else None

"""What a paper is about, how the work was done and who paid for it."""

from dataclasses import asdict, dataclass
from typing import Any

from pipeline.reading import funders, keyphrases, techniques
from pipeline.reading.document import Document
from pipeline.reading.funders import Funder

__all__ = ["Funder", "Profile", "as_json", "profile"]


@dataclass(frozen=True)
class Profile:
    keyphrases: tuple[str, ...] = ()
    techniques: tuple[str, ...] = ()
    funders: tuple[Funder, ...] = ()


def profile(document: Document) -> Profile:
    return Profile(keyphrases.find(document), techniques.find(document), funders.find(document))


def as_json(file: str, document: Document, profile: Profile) -> dict[str, Any]:
    """The line that the `read` command prints."""
    return {
        "file": file,
        "doi": document.doi,
        "title": document.title,
        "year": document.year,
        "journal": document.journal,
        "authors": list(document.authors),
        "keyphrases": list(profile.keyphrases),
        "funders": [asdict(funder) | {"grants": list(funder.grants)} for funder in profile.funders],
        "paragraphs": [{"section": str(p.section), "page": p.page, "text": p.text} for p in document.paragraphs],
    }

"""One row's cells, checked and put in one form, however they were typed or saved."""

import re
import unicodedata
import uuid
from collections.abc import Collection, Mapping, Sequence

from curation import columns
from curation.columns import Cells
from curation.models import Record, Result
from pipeline import nubbe, quantities
from pipeline.cells import is_placeholder
from pipeline.reading.doi import normalise

NUMBERS = (*nubbe.DESCRIPTORS, "percentage", "value", "year", "page", "resultPage")
CHOICES: dict[str, Collection[str]] = {
    "rowKind": columns.KINDS,
    "presence": Record.Presence.values,
    "outcome": Result.Outcome.values,
    "relation": list("=<>≤≥~"),
}
DOI_AS_WRITTEN = "doi as written"
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|NUM!)")


def decimal_marks(rows: Sequence[tuple[str, Cells]]) -> dict[str, str]:
    """For each column of numbers, the mark that it plainly uses for decimals or, failing that, the file does."""
    written = {column: list({cells[column] for _, cells in rows if column in cells}) for column in NUMBERS}
    overall = quantities.decimal_mark([text for texts in written.values() for text in texts])
    return {column: quantities.decimal_mark(texts) or overall for column, texts in written.items()}


def clean(cells: Cells, marks: Mapping[str, str]) -> Cells:
    """Raises ValueError with the cause."""
    cleaned = {}
    for column, text in cells.items():
        try:
            if cell := _clean(column, unicodedata.normalize("NFC", text), marks):
                cleaned[column] = cell
        except ValueError as error:
            raise ValueError(f"{column}: {error}") from error
    if "value" in cleaned and (potency := quantities.potency(cells["value"], marks["value"])):
        cleaned.setdefault("relation", potency.relation)
    if not cleaned.keys() & {"doi", "paperId", "title"}:
        raise ValueError("It has no DOI or title to say which paper it is from.")
    if "doi" in cleaned and re.fullmatch(r"10\.\S+", cells["doi"]):
        cleaned[DOI_AS_WRITTEN] = cells["doi"]
    cleaned.setdefault("rowKind", _kind(cleaned))
    return cleaned


def _clean(column: str, text: str, marks: Mapping[str, str]) -> str:
    if "\0" in text:
        raise ValueError("It holds a NUL character.")
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise ValueError(f"The spreadsheet turned this cell into {text}. Type it again as text.")
    if is_placeholder(text) and column in (*NUMBERS, *CHOICES, "doi", "smile"):
        return ""
    if column in NUMBERS:
        potency = quantities.potency(text, marks[column]) if column == "value" else None
        value = potency.value if potency else quantities.number(text.removesuffix("%"), marks[column])
        if column in ("year", "page", "resultPage") and not (value.is_integer() and 0 < value < 10_000):
            raise ValueError(f"“{text}” is not a {'year' if column == 'year' else 'page'}.")
        return quantities.written(value)
    if column in CHOICES:
        if text.lower() not in CHOICES[column]:
            raise ValueError(f"“{text}” is not one of {', '.join(CHOICES[column])}.")
        return text.lower()
    if column == "doi":
        if not (doi := normalise(text)) or len(doi) > 500:
            raise ValueError(f"“{text}” is not a DOI. A paper that has none goes by its title.")
        return doi
    if column in ("paperId", "recordId", "parentId"):
        return str(uuid.UUID(text))
    return " ".join(text.split()) if column in (*nubbe.PROPERTY_COLUMNS.values(), "host") else text


def _kind(cells: Cells) -> str:
    if cells.keys() & {"name", "smile", "label", "code", "recordId"}:
        return columns.RECORD
    if "testedActivity" in cells and cells.keys() & columns.SAMPLE_TERMS.keys():
        return columns.EXTRACT
    return columns.FACT

"""The values in one cell of a curated table, which often holds several, or a word for none."""

import re

from pipeline.properties import Property

_PLACEHOLDER = re.compile(r"|[-–—?]+|n/?a|n\.?[ad]\.?|none|null|unknown|not stated|#n/a", re.I)
_BINOMIAL = r"[A-Z][a-z]+ [a-z]{2,}"
_SEPARATORS = {
    # A name has commas of its own; its semicolons part synonyms, except inside brackets or a list of locants.
    Property.NAME: re.compile(r";\s+(?![^(\[]*[)\]])"),
    Property.BIOACTIVITY: re.compile(r"(?:;\s*|,\s+)(?![^(]*\))"),
    Property.SPECIES: re.compile(rf"\s*[,;]\s*(?={_BINOMIAL})(?![^(]*\))"),
    Property.TYPE: re.compile(r"\s*[,;]\s*"),
    Property.SITE: re.compile(r"\s*;\s*|(?<=/[A-Z]{2})\s*,\s*"),
}


def is_placeholder(cell: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(cell.strip()))


def values_in(prop: Property, cell: str) -> list[tuple[Property, str]]:
    """In the order written. A further species sometimes stands after the site: "Sobral/CE, Croton micans"."""
    found: list[tuple[Property, str]] = []
    for piece in (piece.strip() for piece in _SEPARATORS[prop].split(cell) if not is_placeholder(piece)):
        if prop == Property.SITE and found and "/" not in piece and re.match(_BINOMIAL, piece):
            found += values_in(Property.SPECIES, piece)
        else:
            found.append((prop, piece))
    return [] if is_placeholder(cell) else found


def is_lab_made(kind: str, parent: object) -> bool:
    """Whether a record of this type, with this parent compound, is a derivative and no natural product."""
    return bool(parent or re.search("synthe|biotransform", kind, re.I))

"""Numbers and potencies as chemists write them."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

_NUMBER = r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_POTENCY = re.compile(rf"(<=|>=|[<>≤≥~≈=])?\s*({_NUMBER})\s*[a-z*†]{{0,2}}\s*(?:(?:±|\+/?-|\().*)?", re.S)
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
_RELATIONS = {None: "=", "<=": "≤", ">=": "≥", "≈": "~"}


class Potency(NamedTuple):
    relation: str
    value: float


def number(text: str, decimal: str = "") -> float:
    """With a decimal point or comma. "1,234" could be either, so it needs `decimal` to say which mark is used."""
    written = re.sub(r"\s", "", text.translate(_FULL_WIDTH)).replace("−", "-")
    if not re.fullmatch(_NUMBER, written):
        raise ValueError(f"“{text}” is not a number.")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", written) and not decimal:
        raise ValueError(
            f"“{text}” could be {written.replace(',', '')} or {written.replace(',', '.')}. Write one of those."
        )
    marks = re.findall(r"[.,]", written)
    grouping = marks[0] if len(marks) > 1 else "," if decimal == "." else ""
    if grouping and re.match(rf"[-+]?[1-9]\d{{0,2}}(\{grouping}\d{{3}})+(?![\d{grouping}])", written):
        written = written.replace(grouping, "")
    with suppress(ValueError):
        if math.isfinite(value := float(written.replace(",", "."))):
            return value
    raise ValueError(f"“{text}” is not a number.")


def decimal_mark(texts: list[str]) -> str:
    """The mark that these cells of one table plainly use for decimals, or "" if they do not show it."""
    plain = {found[1] for text in texts if (found := re.search(r"\d([.,])(\d{1,2}|\d{4,})(?![\d.,])", text))}
    plain |= {found[1] for text in texts if (found := re.match(r"\W*0([.,])\d", text))}
    return plain.pop() if len(plain) == 1 else ""


def potency(text: str, decimal: str = "") -> Potency | None:
    """From a cell such as "12.5 ± 0.3" or ">100". None for one with no number, such as "n.d."."""
    found = _POTENCY.fullmatch(text.strip().replace("−", "-"))
    return Potency(_RELATIONS.get(found[1], found[1]), number(found[2], decimal)) if found else None


def written(value: float | None) -> str:
    """The shortest text that gives this number back, with a decimal point."""
    return "" if value is None else repr(float(value) + 0).removesuffix(".0")

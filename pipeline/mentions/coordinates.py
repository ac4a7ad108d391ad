"""Latitude and longitude as papers print them."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

_ANGLE = (
    r"(\d{1,3}(?:[.,]\d{1,8})?) ?[°º˚◦o] ?"
    r"(?:(\d{1,2}(?:[.,]\d{1,6})?) ?['′’´]? ?(?:(\d{1,2}(?:[.,]\d{1,6})?) ?[\"″”'′’´]{0,2} ?)?)?"
)
_BETWEEN = r"[ ,;/–-]{0,4}(?:(?:and|e|y|lat\w{0,5}|long\w{0,5})[ .,:;]{1,3}){0,3}"
_AFTER = re.compile(rf"(?<![\d.]){_ANGLE}([NSEW]){_BETWEEN}{_ANGLE}([NSEWO])\b")
_BEFORE = re.compile(rf"\b([NS]) ?{_ANGLE}{_BETWEEN}([EWO]) ?{_ANGLE}")


class Position(NamedTuple):
    start: int
    end: int
    latitude: float
    longitude: float


def find_positions(text: str) -> Iterator[Position]:
    for pattern in (_AFTER, _BEFORE):
        for match in pattern.finditer(text):
            angles = {
                bool({"N", "S"} & set(parts)): _degrees(parts) for parts in (match.groups()[:4], match.groups()[4:])
            }
            latitude, longitude = angles.get(True, math.inf), angles.get(False, math.inf)
            if abs(latitude) <= 90 and abs(longitude) <= 180:
                yield Position(*match.span(), latitude, longitude)


def _degrees(parts: tuple[str | None, ...]) -> float:
    numbers = [float(part.replace(",", ".")) for part in parts if part and not part.isalpha()]
    # O is oeste, west.
    sign = -1 if {"S", "W", "O"} & set(parts) else 1
    return sign * sum(number / 60.0**place for place, number in enumerate(numbers))

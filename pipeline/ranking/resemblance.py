"""How much of each known name is in a text, however it was hyphenated, misread or put in another order."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline.spelling import fold

GRAM = 5
_NOISE = re.compile(r"[^a-z0-9α-ω|]+")


def squeezed(text: str) -> str:
    return _NOISE.sub("", fold(text))


def _grams(letters: str) -> NDArray[np.int64]:
    """Each run of five characters as one number; the code of every character that is left fits in ten bits."""
    codes = np.frombuffer(letters.ljust(GRAM).encode("utf-32-le"), np.uint32).astype(np.int64)
    grams: NDArray[np.int64] = np.lib.stride_tricks.sliding_window_view(codes, GRAM) @ (1024 ** np.arange(GRAM))
    return grams


class Resemblance:
    def __init__(self, spellings: Sequence[tuple[str, str]]) -> None:
        self.spellings = spellings
        letters = [squeezed(spelling).replace("|", "").ljust(GRAM) for spelling, _ in spellings]
        lengths = np.array([len(text) for text in letters], np.int64)
        grams = _grams("".join(letters) + " " * GRAM)[: lengths.sum()]
        owners = np.repeat(np.arange(len(letters)), lengths)
        whole = np.arange(len(owners)) + GRAM <= np.cumsum(lengths)[owners]
        self._owners = owners[whole]
        self._distinct, self._grams, counts = np.unique(grams[whole], return_inverse=True, return_counts=True)
        # A run that many names share, such as "hydro", says little.
        self._weights = 1 / np.sqrt(counts[self._grams])
        self._totals = np.bincount(self._owners, self._weights, len(letters))

    def coverage(self, text: str) -> NDArray[np.float64]:
        """For each spelling, the weighted share of its runs of five characters that the text has."""
        present = np.isin(self._distinct, _grams(squeezed(text)))
        covered = np.bincount(self._owners, self._weights * present[self._grams], len(self._totals))
        shares: NDArray[np.float64] = covered / self._totals
        return shares

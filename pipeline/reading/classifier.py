"""A linear model of a paragraph's section, fitted by benchmarks/reading_sections.py and applied with NumPy."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline.reading.document import Section
from pipeline.reading.wording import DATA

FORMAT = 1
WEIGHTS = DATA / "sections.npz"
TOKEN = re.compile(r"[^\W\d_]+|\d+|[%;:(\[=±°]")
OPENING_WORDS = 6


def features(text: str) -> list[str]:
    """Words and word pairs, with numbers and initials reduced to their shape; the opening words; the length."""
    tokens = [_shape(token) for token in TOKEN.findall(text)]
    found = {*tokens, *map(" ".join, pairwise(tokens)), *(f"^{token}" for token in tokens[:OPENING_WORDS])}
    return [*found, f"#{len(tokens).bit_length()}"]


def _shape(token: str) -> str:
    if token.isdigit():
        return "YEAR" if len(token) == 4 and token[:2] in ("19", "20") else "0" * min(len(token), 5)
    return "A" * len(token) if token.isupper() and len(token) < 3 else token.lower()


@dataclass(frozen=True)
class Classifier:
    sections: tuple[Section, ...]
    columns: dict[str, int]
    idf: NDArray[np.float32]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    def scores(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row for each text and a column for each section; the highest wins."""
        rows = np.tile(self.bias, (len(texts), 1))
        for row, text in zip(rows, texts, strict=True):
            if present := sorted(self.columns[name] for name in features(text) if name in self.columns):
                row += self.idf[present] @ self.weights[present] / np.linalg.norm(self.idf[present])
        return rows

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            format=FORMAT,
            sections=[str(section) for section in self.sections],
            features=np.frombuffer("\n".join(sorted(self.columns, key=self.columns.__getitem__)).encode(), np.uint8),
            idf=self.idf.astype(np.float16),
            weights=self.weights.astype(np.float16),
            bias=self.bias,
        )


@cache
def load(path: Path = WEIGHTS) -> Classifier:
    with np.load(path, allow_pickle=False) as saved:
        if saved["format"] != FORMAT:
            raise ValueError(f"{path.name} has format {saved['format']}, and this version reads format {FORMAT}.")
        names = saved["features"].tobytes().decode().split("\n")
        return Classifier(
            tuple(map(Section, saved["sections"])),
            {name: column for column, name in enumerate(names)},
            *(saved[key].astype(np.float32) for key in ("idf", "weights", "bias")),
        )

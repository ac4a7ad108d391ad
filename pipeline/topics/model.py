"""Topics as centroids: fitted by BERTopic, and assigned without it."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.vectors import DIMENSIONS, Vectors

FORMAT = 1
TOPICS_PER_PASSAGE = 5


@dataclass(frozen=True)
class Topics:
    """Topic `i` has row `i` of the centroids. Dropped topics are too common to tell papers apart."""

    centroids: Vectors
    words: Sequence[Sequence[str]]
    dropped: frozenset[int] = frozenset()

    @classmethod
    def none(cls) -> "Topics":
        return cls(np.zeros((0, DIMENSIONS), np.float32), ())

    def closest(self, passages: Vectors) -> frozenset[int]:
        """Every topic that is among the five closest to some passage, dropped ones included."""
        # With a handful of topics, five each would give every paper all of them.
        count = min(TOPICS_PER_PASSAGE, max(1, len(self.centroids) // 10))
        order = np.argsort(-(passages @ self.centroids.T), axis=1)
        return frozenset(order[:, :count].ravel().tolist())

    def assign(self, passages: Vectors) -> frozenset[int]:
        return self.closest(passages) - self.dropped

    def dump(self) -> bytes:
        file = io.BytesIO()
        header = {"format": FORMAT, "words": self.words, "dropped": sorted(self.dropped)}
        np.savez(file, centroids=self.centroids, header=json.dumps(header))
        return file.getvalue()

    @classmethod
    def load(cls, data: bytes) -> "Topics":
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        header = json.loads(arrays["header"].item())
        if header["format"] != FORMAT:
            raise ValueError(f"These topics have format {header['format']}; this release reads format {FORMAT}.")
        return cls(arrays["centroids"], header["words"], frozenset(header["dropped"]))

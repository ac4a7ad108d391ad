"""The little vector arithmetic that every stage shares."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

DIMENSIONS = 384
SPARSE_DIMENSIONS = 2**24
FINGERPRINT_BITS = 1024


def unit(vectors: Vectors) -> Vectors:
    """Scaled to length one along the last axis; zero vectors stay zero."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-30))
    return scaled

"""A map of vectors."""

import numpy as np

from pipeline.vectors import Vectors, unit

FEWEST_FOR_TSNE = 30


def flatten(vectors: Vectors) -> Vectors:
    """An x and y from 0 to 1 for each vector, with similar ones close together."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    distinct = len(np.unique(vectors, axis=0))
    if distinct < 3:
        return np.repeat(np.linspace(0, 1, len(vectors) + 2, dtype=np.float32)[1:-1, None], 2, axis=1)
    places = PCA(min(30, distinct), random_state=0).fit_transform(unit(vectors))
    if distinct >= FEWEST_FOR_TSNE:
        places = TSNE(perplexity=15, max_iter=400, random_state=0).fit_transform(places)
    places = places[:, :2] - places[:, :2].min(axis=0)
    scaled: Vectors = places / np.maximum(places.max(axis=0), 1e-9)
    return scaled

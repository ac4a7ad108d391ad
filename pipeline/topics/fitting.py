"""Fit BERTopic on a bounded sample of passages."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from pipeline.topics.model import Topics
from pipeline.vectors import Vectors, unit

SAMPLE = 12_000
UPPER_LIMIT = 0.5
FEWEST_PASSAGES = 4


def sample(passages: int, seed: int = 0) -> list[int]:
    """Which of so many passages to fit on."""
    return sorted(np.random.default_rng(seed).permutation(passages)[:SAMPLE].tolist())


def fit(texts: Sequence[str], vectors: Vectors, seed: int = 0) -> Topics:
    """PCA and k-means stand in for UMAP and HDBSCAN: nothing to compile, no outliers, and any size works."""
    distinct = len(np.unique(vectors, axis=0))
    if distinct < FEWEST_PASSAGES:
        return Topics.none()
    from bertopic import BERTopic
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.feature_extraction.text import CountVectorizer

    model = BERTopic(
        language="multilingual",  # "english" would strip accents and Greek letters from the topics' words
        umap_model=PCA(min(50, distinct - 1), random_state=seed),
        hdbscan_model=KMeans(min(distinct // 2, round(4 * distinct**0.5)), n_init=1, max_iter=30, random_state=seed),
        vectorizer_model=CountVectorizer(analyzer=_words),
    )
    labels = np.array(model.fit_transform(list(texts), vectors)[0])
    found = np.unique(labels).tolist()
    centroids = unit(np.stack([vectors[labels == topic].mean(axis=0) for topic in found]))
    return Topics(centroids, [[word for word, _ in model.get_topic(topic) if word] for topic in found])


def _words(text: str) -> list[str]:
    """The empty word keeps the vocabulary from being empty when the passages are all numbers."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ["", *(word for word in re.findall(r"\b[^\W\d_]{3,}\b", text.lower()) if word not in ENGLISH_STOP_WORDS)]


def drop_common(topics: Topics, papers: Sequence[Collection[int]], limit: float = UPPER_LIMIT) -> Topics:
    """Drop the topics that more than `limit` of the papers have, given each paper's closest topics."""
    counts = Counter(topic for paper in papers for topic in paper)
    return replace(topics, dropped=frozenset(t for t, count in counts.items() if count > max(2, limit * len(papers))))

"""A logistic model in which a paper's candidates compete."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline.properties import Property
from pipeline.ranking.features import Array, features

RIVALRY = "rivalry"
UNFITTED_RIVALRY = {Property.NAME: 0.1, Property.BIOACTIVITY: 0.3}
LIMIT = 28


def rivals(scores: Array, papers: NDArray[np.intp]) -> tuple[Array, Array]:
    """Each candidate's odds, and one plus the odds of the others on its paper."""
    odds = np.exp(np.clip(scores, -LIMIT, LIMIT))
    return odds, 1 + np.maximum(np.bincount(papers, odds)[papers] - odds, 0)


@dataclass(frozen=True)
class Weights:
    """At a rivalry of 0 candidates are judged one by one; at 1 they share a softmax with "none of these"."""

    values: Array
    rivalry: float

    @classmethod
    def unfitted(cls, prop: Property) -> "Weights":
        return cls.named(prop, {})

    @classmethod
    def named(cls, prop: Property, weights: Mapping[str, float]) -> "Weights":
        """A feature that is newer than these weights starts unfitted."""
        values = np.array([weights.get(feature.name, feature.start) for feature in features(prop)], np.float64)
        return cls(values, weights.get(RIVALRY, UNFITTED_RIVALRY.get(prop, 0.7)))

    def by_name(self, prop: Property) -> dict[str, float]:
        names = [*(feature.name for feature in features(prop)), RIVALRY]
        return dict(zip(names, np.append(self.values, self.rivalry).round(4).tolist(), strict=True))

    def probabilities(self, rows: Array) -> Array:
        """For the candidates of one paper."""
        scores = rows @ self.values
        _, others = rivals(scores, np.zeros(len(scores), np.intp))
        return np.exp(-np.logaddexp(0, self.rivalry * np.log(others) - scores))

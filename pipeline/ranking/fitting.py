"""Fit one property's weights, held near the ones that they start from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pipeline.properties import Property
from pipeline.ranking.features import Array, features
from pipeline.ranking.scoring import Weights, rivals


class Labelled(NamedTuple):
    """One paper's candidates: whether each is right, and how much that counts."""

    rows: Array
    right: Array
    importance: Array


def fit(prop: Property, start: Weights, papers: Sequence[Labelled], stiffness: float) -> Weights:
    """Minimise the log loss plus `stiffness` / 2 times the squared distance from `start`.

    Signs are kept. The graph's features start positive, so more training edges never lower a value's score.
    """
    papers = [paper for paper in papers if len(paper.rows)]
    if not papers:
        return start
    rows, right, importance = (np.concatenate(arrays) for arrays in zip(*papers, strict=True))
    owners = np.repeat(np.arange(len(papers)), [len(paper.rows) for paper in papers])
    origin = np.append(start.values, start.rivalry)

    def loss(point: Array) -> tuple[float, Array]:
        scores, rivalry = rows @ point[:-1], point[-1]
        odds, others = rivals(scores, owners)
        logits = scores - rivalry * np.log(others)
        errors = importance * (expit(logits) - right)
        pressure = errors / others
        slopes = errors - rivalry * odds * (np.bincount(owners, pressure)[owners] - pressure)
        total = importance @ (np.logaddexp(0, logits) - right * logits) + stiffness / 2 * np.sum((point - origin) ** 2)
        return total, np.append(slopes @ rows, -errors @ np.log(others)) + stiffness * (point - origin)

    bounds = [_bounds(feature.start, feature.measure) for feature in features(prop)]
    point = minimize(loss, origin, jac=True, method="L-BFGS-B", bounds=[*bounds, (0, 1)], tol=1e-6).x
    return Weights(point[:-1], float(point[-1]))


def _bounds(start: float, measure: str) -> tuple[float | None, float | None]:
    """A fifth of each guess stays, for the signs that a collection seldom shows: a reagent, a table, a host."""
    if measure == "bias" or not start:
        return None, None
    return (start / 5, None) if start > 0 else (None, start / 5)


def log_loss(weights: Weights, paper: Labelled) -> float:
    chances = np.clip(weights.probabilities(paper.rows), 1e-9, 1 - 1e-9)
    return float(-paper.importance @ np.log(np.where(paper.right > 0, chances, 1 - chances)))


def reciprocal_rank(weights: Weights, paper: Labelled) -> float:
    """Of the best right candidate, among those that count."""
    counted = paper.importance > 0
    hits = np.flatnonzero(paper.right[counted][np.argsort(-(paper.rows[counted] @ weights.values), kind="stable")])
    return 1 / (1 + int(hits[0])) if len(hits) else 0.0

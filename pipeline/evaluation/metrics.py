"""hits@k and mean reciprocal rank."""

from collections.abc import Mapping, Sequence
from statistics import mean

from pipeline.evaluation.protocol import Pairs

KS = (1, *range(5, 51, 5))
MRR = "mrr"


def measure(pairs: Pairs, rankings: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """Over (paper, right value) pairs. A value that was not ranked counts as 0 in every figure."""
    ranks = [
        rankings[paper].index(value) + 1 if value in rankings.get(paper, ()) else float("inf") for paper, value in pairs
    ]
    return {f"hits@{k}": sum(rank <= k for rank in ranks) / len(ranks) for k in KS} | {MRR: mean(1 / r for r in ranks)}

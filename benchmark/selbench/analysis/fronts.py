"""The fronts of all folds, summed up by subset size."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from selbench.analysis.result import Result, direction
from selbench.pipeline.records import FrontPoint


def points_by_size(result: Result) -> dict[int, list[FrontPoint]]:
    """Return, for each size, every fold's point of at most that size that its search liked best.

    Each size thus speaks for all folds. It starts at the smallest size that all of them reached.
    """
    metric, sign = result.manifest.metric, direction(result.manifest.metric)
    fronts = [fold.search.front for fold in result.folds if fold.search.front]
    smallest = max(min(len(point.selected) for point in front) for front in fronts)
    sizes = sorted({max(len(point.selected), smallest) for front in fronts for point in front})

    def best_within(front: Sequence[FrontPoint], size: int) -> FrontPoint:
        within = (point for point in front if len(point.selected) <= size)
        return max(within, key=lambda point: sign * point.search.get(metric, 0))

    return {size: [best_within(front, size) for front in fronts] for size in sizes}


def mean_score(
    points: Sequence[FrontPoint], metric: str, side: Literal["search", "held_out"]
) -> float:
    """Return the mean over the folds, or NaN if one of them cannot define the metric."""
    return float(np.mean([getattr(point, side).get(metric, np.nan) for point in points]))

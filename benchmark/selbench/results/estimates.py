"""Which interval a metric gets."""

import math
from typing import Any

import numpy as np

from selbench.contracts.arrays import Floats, Ints
from selbench.contracts.components import trait
from selbench.contracts.predictions import Predictions
from selbench.statistics.intervals import (
    Estimate,
    corrected_interval,
    jackknife_interval,
    wilson_interval,
)

_BLOCKS = 10


def over_splits(
    scores: Floats, test_ratio: float, metric: object, trials: float | None, textbook: bool = False
) -> Estimate:
    """Return the corrected interval, never narrower than Wilson's on `trials`."""
    mean = float(scores.mean())
    low, high = corrected_interval(scores, test_ratio, textbook)
    if textbook:
        return Estimate(mean, low, high)
    if trials is not None:
        floor = wilson_interval(mean, trials)
        low, high = min(low, floor[0]), max(high, floor[1])
    return bounded(metric, mean, (low, high))


def by_jackknife(mean: float, metric: Any, predictions: Predictions, rows: Ints) -> Estimate:
    """Return an interval for a metric that is no share. `rows` numbers the predictions."""
    block = np.unique(rows, return_inverse=True)[1] % _BLOCKS
    if block.max() == 0:
        return Estimate(mean, math.nan, math.nan)
    values = [metric.score(predictions.take(block != i))[0] for i in range(block.max() + 1)]
    return bounded(metric, mean, jackknife_interval(mean, np.array(values)))


def bounded(metric: object, mean: float, interval: tuple[float, float]) -> Estimate:
    lowest, highest = trait(metric, "bounds")
    return Estimate(mean, max(interval[0], lowest), min(interval[1], highest))

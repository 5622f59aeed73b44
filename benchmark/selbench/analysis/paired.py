"""Tests between two methods on the same splits of one data set."""

import math
from collections.abc import Sequence

import numpy as np

from selbench.analysis.intervals import corrected_error
from selbench.api.arrays import Floats

ALPHA = 0.05


def corrected_t_test(
    differences: Floats, test_ratio: float, textbook: bool = False
) -> tuple[float, float]:
    """Return Nadeau and Bengio's corrected t, and its two-sided p."""
    error, degrees = corrected_error(differences, test_ratio, textbook)
    return t_test(float(differences.mean()), error, degrees)


def t_test(mean: float, error: float, degrees: int) -> tuple[float, float]:
    """Return Student's t for a mean with its standard error, and the two-sided p."""
    from scipy.special import stdtr

    if error < 1e-12:
        # Every split gives the same gap, so only its sign is evidence.
        same = abs(mean) < 1e-12
        return (0.0, 1.0) if same else (math.copysign(math.inf, mean), 0.5**degrees)
    return mean / error, float(2 * stdtr(degrees, -abs(mean / error)))


def mcnemar_test(only_first: int, only_second: int) -> float:
    """Return the exact two-sided p, given how many rows only one method gets right."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def holm(p_values: Sequence[float]) -> Floats:
    """Return p-values adjusted by Holm's step-down method."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return adjusted

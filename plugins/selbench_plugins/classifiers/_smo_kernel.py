"""The dual problem of a support vector machine, by SMO with second-order pairs (Fan, Chen and Lin
2005).

A row's *pull* is its dual weight times its sign, so it lies between 0 and its *bound*, which is C
or -C. Its *residual* is its sign less its margin, leaving out the intercept. At the optimum no row
whose pull can rise has a larger residual than one whose pull can fall.
"""

from typing import Any, NamedTuple

import numpy as np

from selbench_plugins.classifiers._vector_math import fused_step

Array = Any
f64: Any = np.float64
i64: Any = np.int64

# A number's lowest bits give way to a row's place, so one integer maximum finds both.
_PLACE = 2**12 - 1
_ALL_BUT_SIGN = 2**63 - 1
_LEAST_CURVATURE = 1e-12


class Dual(NamedTuple):
    bounds: Array
    pulls: Array
    residuals: Array


@fused_step
def can_rise(pull: float, bound: float) -> bool:
    return pull < max(bound, 0.0)


@fused_step
def can_fall(pull: float, bound: float) -> bool:
    return pull > min(bound, 0.0)


@fused_step
def _update(dual: Dual, step: float, risen: Array, fallen: Array) -> int:
    """Move the residuals by a step. Return the row with the largest, of those that can rise."""
    (bounds, pulls, residuals), best = dual, i64(-_ALL_BUT_SIGN)
    for t in range(len(residuals)):
        residuals[t] = residual = residuals[t] - step * (risen[t] - fallen[t])
        bits = f64(residual if can_rise(pulls[t], bounds[t]) else -np.inf).view(np.int64)
        # With all but the sign of a negative number flipped, the bits sort as the numbers do.
        ordered = bits ^ ((bits >> 63) & _ALL_BUT_SIGN)
        best = max(best, (ordered & ~_PLACE) | t)
    return int(best & _PLACE)


@fused_step
def _partner(dual: Dual, i: int, row: Array, diagonal: Array) -> tuple[int, float]:
    """Return the row whose fall, as `i` rises, gains most; and the widest gap to any that can."""
    bounds, pulls, residuals = dual
    best, widest, top, own = i64(0), i64(0), residuals[i], diagonal[i]
    for t in range(len(residuals)):
        gap = max(top - residuals[t], 0.0)
        gap = abs(gap) if can_fall(pulls[t], bounds[t]) else 0.0
        gain = gap * gap / max(own + diagonal[t] - 2 * row[t], _LEAST_CURVATURE)
        best = max(best, (f64(gain).view(np.int64) & ~_PLACE) | t)
        widest = max(widest, f64(gap).view(np.int64))
    return int(best & _PLACE), float(i64(widest).view(np.float64))


@fused_step
def optimise(dual: Dual, gram: Array, diagonal: Array, tolerance: float, most: int) -> int:
    """Improve up to 4,096 rows until no gap reaches `tolerance`, or for the `most` steps.

    Return the steps taken. `diagonal` is working space.
    """
    bounds, pulls, residuals = dual
    for t in range(len(pulls)):
        diagonal[t] = gram[t, t]
    i, j, step, count = i64(0), i64(0), 0.0, 0
    while True:
        i = _update(dual, step, gram[i], gram[j])
        j, widest = _partner(dual, i, gram[i], diagonal)
        if count == most or not widest >= tolerance or not can_rise(pulls[i], bounds[i]):
            return count
        ceiling, floor = max(bounds[i], 0.0), min(bounds[j], 0.0)
        curvature = max(diagonal[i] + diagonal[j] - 2 * gram[i, j], _LEAST_CURVATURE)
        above, below = ceiling - pulls[i], pulls[j] - floor
        step = min((residuals[i] - residuals[j]) / curvature, min(above, below))
        pulls[i] = ceiling if step == above else pulls[i] + step
        pulls[j] = floor if step == below else pulls[j] - step
        count += 1


@fused_step
def choose_worst(dual: Dual, wanted: Array, groups: int) -> float:
    """Mark as `wanted` the worst rising and the worst falling row of each of some `groups`.

    Return the widest gap. That is nearly as good as the worst rows of all, and needs no sorting.
    """
    (bounds, pulls, residuals), top, bottom = dual, -np.inf, np.inf
    for group in range(groups):
        high, low, riser, faller = -np.inf, np.inf, group, group
        for t in range(group, len(pulls), groups):
            rising = residuals[t] if can_rise(pulls[t], bounds[t]) else -np.inf
            falling = residuals[t] if can_fall(pulls[t], bounds[t]) else np.inf
            riser, faller = t if rising > high else riser, t if falling < low else faller
            high, low = max(high, rising), min(low, falling)
        wanted[riser] = wanted[faller] = 1
        top, bottom = max(top, high), min(bottom, low)
    return top - bottom


@fused_step
def intercept(dual: Dual) -> float:
    """Return the mean residual of the rows on the margin, or else the middle of what is allowed."""
    bounds, pulls, residuals = dual
    total, count, low, high = 0.0, 0, -np.inf, np.inf
    for t in range(len(pulls)):
        if not can_fall(pulls[t], bounds[t]):
            low = max(low, residuals[t])
        elif not can_rise(pulls[t], bounds[t]):
            high = min(high, residuals[t])
        else:
            total, count = total + residuals[t], count + 1
    return total / count if count else (low + high) / 2

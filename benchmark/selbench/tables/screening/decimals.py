"""Made rows that their decimals give away, such as an age of 54.3817 among whole years."""

from collections.abc import Collection

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask

_MOST_COLUMNS, _GLANCE, _FEWEST_ROWS = 100, 2000, 5
# A finer instrument may add up to three decimals, and that marks no row.
_MOST_DECIMALS, _SPARE_DECIMALS = 3, 3
_BY_LUCK = 1e-4
# A larger value has no decimals, and could overflow when it is scaled.
_LARGEST = 1e15


def too_finely_written(X: Floats, y: Ints, nominal: Collection[int]) -> Mask:
    """Mark the rows that have far more decimals than any row of a largest class has."""
    numeric = [j for j in range(X.shape[1]) if j not in nominal][:_MOST_COLUMNS]
    counts, made = np.bincount(y), np.zeros(len(y), dtype=bool)
    # Evenly spaced rows could all be of one class, where the classes take turns.
    glance = np.random.default_rng(0).choice(len(y), min(len(y), _GLANCE), replace=False)
    sample = X[glance[:, None], numeric].clip(-_LARGEST, _LARGEST)
    if not _has_fraction(sample * 10**_SPARE_DECIMALS).any():
        return made
    # Oversampling leaves one of the largest classes as it was.
    for real in np.flatnonzero(counts == counts.max()):
        if not _too_fine(sample, y[glance] == real).any():
            continue
        values = X[:, numeric].clip(-_LARGEST, _LARGEST)
        fine = _too_fine(values, y == real)
        suspect = fine.any(axis=1)
        for code in np.unique(y[suspect]):
            own = y == code
            if _were_made(values[own], fine[own], counts[real]):
                made |= suspect & own
        if made.any():
            break
    return made


def _too_fine(X: Floats, real: Mask) -> Mask:
    """Mark the cells that have more than the spare decimals, beyond those of the real rows."""
    known, decimals = X[real], np.full(X.shape[1], -1)
    for count in range(_MOST_DECIMALS, -1, -1):
        decimals[~_has_fraction(known * 10**count).any(axis=0)] = count
    # A dose that is 0 for all controls says nothing of how doses are written.
    highest = np.fmax.reduce(known, axis=0, initial=-np.inf)
    telling = (decimals >= 0) & (known < highest).any(axis=0)
    fine = np.zeros(X.shape, dtype=bool)
    fine[:, telling] = _has_fraction(X[:, telling] * 10.0 ** (decimals[telling] + _SPARE_DECIMALS))
    return fine


def _has_fraction(values: Floats) -> Mask:
    """Single precision leaves an error in the seventh digit, which is no fraction."""
    return np.asarray(abs(values - values.round()) > 2e-7 * abs(values) + 1e-9)


def _were_made(values: Floats, fine: Mask, n_real: int) -> bool:
    """Whether a class's fine cells were made, and not filled in or converted from other units.

    Filled-in cells occur in every class, or keep to one column. Converted ones repeat.
    """
    count = np.count_nonzero(fine.any(axis=1))
    both_kinds = min(count, len(fine) - count) >= _FEWEST_ROWS
    several_columns = np.count_nonzero(fine.any(axis=0)) >= 2
    distinct = sum(len(np.unique(values[fine[:, j], j])) for j in range(fine.shape[1]))
    all_differ = distinct >= 0.95 * fine.sum()
    all_here_by_luck = (len(fine) / (len(fine) + n_real)) ** count
    return bool(both_kinds and several_columns and all_differ and all_here_by_luck < _BY_LUCK)

"""Tables of counts for pairs of discrete columns, with missing cells shared out as in WEKA."""

from collections.abc import Callable

import numpy as np

from selbench import Floats, Ints

_CELLS_AT_ONCE = 1_000_000


def by_table(measure: Callable[[Floats], Floats], bins: Ints, target: Ints) -> Floats:
    """Return a measure of each feature's table against `target`. A missing cell is -1.

    `bins` is features x rows, and `measure` gets features x bins x the target's values.
    """
    found, heights = np.zeros(len(bins)), bins.max(axis=1) + 2
    width = int(target.max()) + 2
    for height in np.unique(heights).tolist():
        alike = np.flatnonzero(heights == height)
        step = max(1, _CELLS_AT_ONCE // max(len(target), height * width))
        for start in range(0, len(alike), step):
            some = alike[start : start + step]
            cells = (bins[some] + (1 + height * np.arange(len(some)))[:, None]) * width + target + 1
            counts = np.bincount(cells.ravel(), minlength=len(some) * height * width)
            found[some] = measure(_shared_out(counts.reshape(len(some), height, width)))
    return found


def symmetric_uncertainty(tables: Floats) -> Floats:
    """Return twice the mutual information over the sum of the two entropies, from 0 to 1."""
    apart = _entropy(tables.sum(axis=1)) + _entropy(tables.sum(axis=2))
    shared = apart - _entropy(tables.reshape(len(tables), -1))
    # Values that differ by rounding alone must tie.
    return np.asarray((2 * shared / np.where(apart > 1e-12, apart, np.inf)).round(12).clip(0, 1))


def _entropy(counts: Floats) -> Floats:
    shares = _shares(counts, 1)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1))


def _shared_out(counts: Ints) -> Floats:
    """Spread the first row and column, which count missing cells, in proportion to the rest."""
    known = counts[:, 1:, 1:].astype(float)
    if not (counts[:, 0].any() or counts[:, :, 0].any()):
        return known
    down = _shares(counts[:, 1:].sum(axis=2, keepdims=True), 1)
    across = _shares(counts[:, :, 1:].sum(axis=1, keepdims=True), 2)
    one_missing = down * counts[:, :1, 1:] + across * counts[:, 1:, :1]
    return np.asarray(known + one_missing + _shares(known, (1, 2)) * counts[:, :1, :1])


def _shares(counts: Floats | Ints, axis: int | tuple[int, int]) -> Floats:
    total = counts.sum(axis=axis, keepdims=True)
    return np.asarray(counts / np.where(total > 0, total, 1))

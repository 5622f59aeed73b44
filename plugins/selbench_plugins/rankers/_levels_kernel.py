"""Cutting numbers into a few levels. Every inner loop runs along a row, so it vectorises."""

from typing import Any

import numpy as np

from selbench import first_use, kernel, kernel_step

Array = Any

# A column with no more distinct values than this keeps them as its levels.
FEW_VALUES = 5
_COLUMNS_AT_ONCE = 256


@kernel_step
def _next_values(X: Array, start: int, last: Array, found: Array) -> None:
    """Lower `found`, which starts infinite, to each column's least value above `last`."""
    for i in range(len(X)):
        row = X[i][start:]
        for j in range(len(found)):
            found[j] = row[j] if (row[j] > last[j]) & (row[j] < found[j]) else found[j]


@kernel_step
def _moments(X: Array, start: int, room: Array, width: int) -> None:
    """Fill `room`, which starts at zero, with each column's unit, count, mean and variance."""
    unit, known, mean, variance = room[0], room[1], room[2], room[3]
    for i in range(len(X)):
        row = X[i][start:]
        for j in range(width):
            unit[j] = abs(row[j]) if abs(row[j]) > unit[j] else unit[j]
            known[j] += 0.0 if np.isnan(row[j]) else 1.0
    for j in range(width):
        # Vast and minute numbers cannot be squared, and a power of two changes no digit.
        unit[j] = 2.0**-600 if unit[j] > 2.0**400 else 2.0**600 if unit[j] < 2.0**-400 else 1.0
    for i in range(len(X)):
        row = X[i][start:]
        for j in range(width):
            mean[j] += 0.0 if np.isnan(row[j]) else row[j] * unit[j]
    for j in range(width):
        mean[j] /= known[j]
    for i in range(len(X)):
        row = X[i][start:]
        for j in range(width):
            gap = 0.0 if np.isnan(row[j]) else row[j] * unit[j] - mean[j]
            variance[j] += gap * gap
    for j in range(width):
        variance[j] /= known[j]


@kernel
def cut(X: Array, codes: Array, distinct: Array, values: Array, room: Array) -> None:
    """Fill `codes`, rows x features, with levels from 1, and 0 where a cell is missing.

    A column of many values is cut at half a standard deviation on each side of its mean.
    `distinct` starts at zero, and counts each column's values, up to one more than FEW_VALUES.
    """
    for start in range(0, X.shape[1], _COLUMNS_AT_ONCE):
        width = min(_COLUMNS_AT_ONCE, X.shape[1] - start)
        for j in range(width):
            values[0, j] = -np.inf
            for moment in range(4):
                room[moment, j] = 0.0
        for rank in range(1, FEW_VALUES + 2):
            for j in range(width):
                values[rank, j] = np.inf
            _next_values(X, start, values[rank - 1], values[rank][:width])
            for j in range(width):
                distinct[start + j] += values[rank, j] < np.inf
        _moments(X, start, room, width)
        for j in range(width):
            if distinct[start + j] > FEW_VALUES:
                unit, mean, half = room[0, j], room[2, j], np.sqrt(room[3, j]) / 2
                values[1, j], values[2, j] = (mean - half) / unit, (mean + half) / unit
                for rank in range(3, FEW_VALUES):
                    values[rank, j] = np.inf
        for i in range(len(X)):
            row, levels = X[i][start:], codes[i][start:]
            for j in range(width):
                level = 0
                for rank in range(FEW_VALUES):
                    level += row[j] > values[rank, j]
                levels[j] = level


def levels_of(X: Array) -> tuple[Array, Array]:
    """Return the `codes` and `distinct` of `cut`."""
    X = np.ascontiguousarray(X, dtype=np.float64).view()
    # numba would compile once more for an array that can be written.
    X.flags.writeable = False
    codes, distinct = np.empty(X.shape, np.uint16), np.zeros(X.shape[1], np.int64)
    values, room = np.empty((2, FEW_VALUES + 2, _COLUMNS_AT_ONCE))
    cut(X, codes, distinct, values, room)
    return codes, distinct


with first_use("binning", cut):
    levels_of(np.zeros((1, 1)))

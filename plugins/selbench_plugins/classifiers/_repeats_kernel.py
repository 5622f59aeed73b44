"""What an SVM asks of its rows before a fit: which are alike, and their spread."""

from typing import Any

import numpy as np

from selbench import kernel, kernel_step
from selbench_plugins.classifiers._vector_math import summing_step

Array = Any
f64: Any = np.float64

_MIXER = 0x5851F42D4C957F2D


@kernel_step
def _are_alike(by_column: Array, columns: Array, a: int, b: int) -> bool:
    j = 0
    while j < len(columns) and by_column[columns[j], a] == by_column[columns[j], b]:
        j += 1
    return j == len(columns)


@kernel
def merge_repeats(
    by_column: Array, columns: Array, y: Array, order: Array, rows: Array, counts: Array
) -> int:
    """List in `rows` the first of each kind in `order`, add up their `counts`, and count the kinds.

    Rows are of a kind if they have the same class and the same values.
    """
    size = 2 * len(y) + 1
    work = np.zeros((2, size), np.intp)
    hashes, slots, kinds = work[0], work[1], 0
    for j in range(len(columns)):
        values = by_column[columns[j]]
        for i in range(len(y)):
            mixed = (hashes[i] ^ f64(values[i]).view(np.int64)) * _MIXER
            hashes[i] = mixed ^ (mixed >> 32)
    for i in range(len(y)):
        row = order[i]
        slot = hashes[row] % size
        # A slot holds a place in `rows`, counted from 1.
        while slots[slot]:
            other = rows[slots[slot] - 1]
            is_candidate = hashes[other] == hashes[row] and y[other] == y[row]
            if is_candidate and _are_alike(by_column, columns, row, other):
                break
            slot = (slot + 1) % size
        if not slots[slot]:
            rows[kinds], kinds = row, kinds + 1
            slots[slot] = kinds
        counts[slots[slot] - 1] += 1
    return kinds


@summing_step
def _moments(by_column: Array, columns: Array, about: float) -> tuple[float, float]:
    total, squares = 0.0, 0.0
    for j in range(len(columns)):
        values = by_column[columns[j]]
        for i in range(len(values)):
            total += values[i] - about
            squares += (values[i] - about) * (values[i] - about)
    cells = len(columns) * by_column.shape[1]
    return total / cells, squares / cells


@kernel
def variance(by_column: Array, columns: Array) -> float:
    """Return the variance of all the cells of some columns."""
    # About one of the cells, the mean's square cannot swamp the variance, and a constant's is 0.
    mean, square = _moments(by_column, columns, by_column[columns[0], 0])
    return square - mean * mean

"""What the linear classifiers share: whitening, and the probabilities of rows held by column."""

from typing import Any

import numpy as np

from selbench import kernel, kernel_step
from selbench_plugins.classifiers._vector_math import (
    FINE,
    add_multiple,
    dot,
    exp,
    fill,
    fused_step,
    set_multiple,
)

Array = Any

# A column that the others explain to within this share of its variance is collinear with them.
_LEAST_PIVOT = 1e-13


@kernel_step
def whitener(matrix: Array, out: Array) -> None:
    """Fill `out` with the inverse of a positive matrix's Cholesky factor. `matrix` is used up."""
    for i in range(len(matrix)):
        row, inverse = matrix[i], out[i]
        fill(inverse, 0.0)
        for j in range(i):
            row[j] = (row[j] - dot(row[:j], matrix[j])) * out[j, j]
            add_multiple(-row[j], out[j][: j + 1], inverse)
        pivot = max(row[i] - dot(row[:i], row), _LEAST_PIVOT * row[i])
        inverse[i] = 1.0
        set_multiple(1 / np.sqrt(pivot), inverse, inverse)


@fused_step
def softmax(logits: Array, shares: Array, peaks: Array, totals: Array) -> None:
    """Fill `shares`, classes x rows. A row's log-sum-exp is its peak plus the log of its total."""
    fill(peaks, -np.inf)
    fill(totals, 0.0)
    for c in range(len(logits)):
        for i in range(len(peaks)):
            peaks[i] = max(peaks[i], logits[c, i])
    for c in range(len(logits)):
        for i in range(len(peaks)):
            shares[c, i] = share = exp(logits[c, i] - peaks[i], FINE)
            totals[i] += share
    for c in range(len(logits)):
        for i in range(len(peaks)):
            shares[c, i] /= totals[i]


@kernel
def probabilities(by_column: Array, columns: Array, weights: Array, out: Array) -> None:
    """Fill `out`, classes x rows. `weights` are classes x `columns`, and then the intercepts.

    BLAS may round equal rows differently, which would break their tie, so it is not used here.
    """
    logits, work = np.empty(out.shape), np.empty((2, out.shape[1]))
    for c in range(len(weights)):
        fill(logits[c], weights[c, len(columns)])
        for j in range(len(columns)):
            if weights[c, j] != 0:
                add_multiple(weights[c, j], by_column[columns[j]], logits[c])
    softmax(logits, out, work[0], work[1])

"""Linear discriminants, with each class's covariance shrunk as Ledoit and Wolf (2004) estimate."""

from typing import Any

import numpy as np

from selbench import first_use, kernel, kernel_step
from selbench_plugins.classifiers._linear_kernel import probabilities, whitener
from selbench_plugins.classifiers._vector_math import (
    add_multiple,
    allocating_step,
    dot,
    fill,
    set_multiple,
)

Array = Any

# As a shrinkage, this asks for the estimate.
ESTIMATED = -1.0


@allocating_step
def _smaller_gram(values: Array, out: Array) -> None:
    """Fill `out` with the products of the rows or of the columns, whichever are fewer."""
    if len(out) == len(values):
        np.dot(values, values.T, out)
    else:
        np.dot(values.T, values, out)


@allocating_step
def _ledoit_wolf(values: Array, gram: Array, lengths: Array, variance: float) -> float:
    """Return the shrinkage for centred columns x rows whose mean variance is `variance`."""
    (width, n), squares = values.shape, 0.0
    _smaller_gram(values, gram)
    for j in range(len(gram)):
        squares += dot(gram[j], gram[j]) / (n * n)
    fill(lengths, 0.0)
    for j in range(width):
        for i in range(n):
            lengths[i] += values[j, i] * values[j, i]
    noise, gap = (dot(lengths, lengths) / n - squares) / n, squares - width * variance * variance
    return max(min(noise / gap, 1.0), 0.0) if gap > 0 else 0.0


@kernel_step
def _solve(white: Array, values: Array, out: Array) -> None:
    """Fill `out` with `values` times the inverse of the matrix that `white` whitens."""
    fill(out, 0.0)
    for j in range(len(white)):
        row = white[j][: j + 1]
        add_multiple(dot(row, values), row, out)


@kernel
def fit(
    residuals: Array,
    starts: Array,
    means: Array,
    units: Array,
    priors: Array,
    floors: Array,
    shrinkage: float,
    columns: Array,
    out: Array,
) -> None:
    """Fill `out`, classes x columns + 1, with weights and intercepts.

    `residuals` are columns x rows, each less its class's mean and in its class's `units`. A class's
    rows begin at its place in `starts`. `floors` are added to the columns' variances.
    """
    width, n = len(columns), residuals.shape[1]
    # The pooled covariance is `spread` times its transpose, plus `diagonal`.
    spread, by_column = np.empty((width, n)), np.empty((2, width))
    diagonal, centre = by_column[0], by_column[1]
    for j in range(width):
        diagonal[j] = floors[columns[j]]
    for c in range(len(priors)):
        size = starts[c + 1] - starts[c]
        own, variance, share = np.empty((width, size)), 0.0, shrinkage
        for j in range(width):
            set_multiple(1.0, residuals[columns[j]][starts[c] : starts[c + 1]], own[j])
            variance += dot(own[j], own[j]) / (size * width)
        if shrinkage == ESTIMATED:
            gram = np.empty((min(width, size), min(width, size)))
            share = _ledoit_wolf(own, gram, np.empty((1, size))[0], variance)
        for j in range(width):
            unit = units[c, columns[j]]
            diagonal[j] += priors[c] * share * variance * unit * unit
            kept = unit * np.sqrt(priors[c] * (1 - share) / size)
            set_multiple(kept, own[j], spread[j][starts[c] :])

    # In units of the diagonal's root, the covariance is the identity plus a Gram matrix.
    for j in range(width):
        diagonal[j] = 1 / np.sqrt(diagonal[j])
        set_multiple(diagonal[j], spread[j], spread[j])
    rank = min(width, n)
    gram, white, work = np.empty((rank, rank)), np.empty((rank, rank)), np.empty((2, n))
    _smaller_gram(spread, gram)
    for j in range(rank):
        gram[j, j] += 1
    whitener(gram, white)
    for c in range(len(priors)):
        for j in range(width):
            centre[j] = means[c, columns[j]] * diagonal[j]
        weights = out[c][:width]
        if rank == width:
            _solve(white, centre, weights)
        else:
            # Woodbury's identity needs only the rows' Gram matrix.
            fill(work[0], 0.0)
            for j in range(width):
                add_multiple(centre[j], spread[j], work[0])
            _solve(white, work[0], work[1])
            for j in range(width):
                weights[j] = centre[j] - dot(spread[j], work[1])
        out[c, width] = np.log(priors[c]) - dot(weights, centre) / 2
        for j in range(width):
            weights[j] *= diagonal[j]


with first_use("LDA", fit):
    _one, _first, _weights = np.ones((1, 1)), np.zeros(1, np.intp), np.zeros((1, 2))
    fit(_one, np.arange(2), _one, _one, np.ones(1), np.ones(1), 0.5, _first, _weights)
    probabilities(_one, _first, _weights, np.empty((1, 1)))

"""Penalised logistic regression by L-BFGS, in coordinates that whiten each class's Hessian.

The Hessians are taken afresh while the rows' curvatures still move, so with two classes and few
columns this is Newton's method. With many columns, they wait until the steps have cost as much.
"""

from typing import Any, NamedTuple

import numpy as np

from selbench import first_use, kernel, kernel_step
from selbench_plugins.classifiers._lbfgs_kernel import MEMORY, History, propose, remember
from selbench_plugins.classifiers._linear_kernel import probabilities, softmax, whitener
from selbench_plugins.classifiers._vector_math import (
    add_multiple,
    allocating_step,
    dot,
    fill,
    log,
    set_multiple,
    set_product,
    summing_step,
)

Array = Any

_MOST_STEPS = 10_000
# The fit ends when a step promises less than this share of the loss, or than each row's rounding.
_TOLERANCE, _ROUNDING = 1e-12, 1e-16
# A step is halved until it gains this share of what it promised, or is this short.
_ENOUGH, _SHORTEST = 1e-4, 1e-12
# The Hessians are stale once the rows' curvatures have moved by this share.
_DRIFT = 0.3
# They cost about one step for each this many columns.
_COLUMNS_A_STEP = 8
# A Hessian is added up over blocks of this many rows, which stay in the processor's cache.
_BLOCK = 256
# No row counts as flatter than this, so that a Hessian can always be inverted.
_LEAST_CURVATURE = 1e-14


class Rows(NamedTuple):
    """What is known of each row at the current weights. The first four are classes x rows."""

    targets: Array  # the row's mass at its own class, and else 0
    logits: Array
    errors: Array  # the loss's slope in each logit
    curvature: Array  # and its second derivative
    mass: Array
    peaks: Array
    totals: Array


@kernel_step
def _gather(by_column: Array, columns: Array, strength: float, design: Array, units: Array) -> None:
    """Fill `design` with the columns and then ones, in `units` that give all a like curvature."""
    for j in range(len(columns)):
        values = by_column[columns[j]]
        units[j] = 1 / np.sqrt(dot(values, values) / 4 + strength)
        set_multiple(units[j], values, design[j])
    units[-1] = 1 / np.sqrt(design.shape[1] / 4)
    fill(design[-1], units[-1])


@summing_step
def _loss(rows: Rows, weights: Array, ridge: Array) -> float:
    """Return the penalised loss, and bring the rows' errors and curvatures up to date."""
    targets, logits, errors, curvature, mass, peaks, totals = rows
    softmax(logits, errors, peaks, totals)
    loss = 0.0
    for i in range(len(mass)):
        loss += mass[i] * log(totals[i])
    for c in range(len(logits)):
        for i in range(len(mass)):
            loss += targets[c, i] * (peaks[i] - logits[c, i])
        for i in range(len(mass)):
            share = errors[c, i]
            curvature[c, i] = mass[i] * (share * (1 - share) + _LEAST_CURVATURE)
            errors[c, i] = mass[i] * share - targets[c, i]
    for c in range(len(weights)):
        for j in range(len(ridge)):
            loss += ridge[j] * weights[c, j] * weights[c, j] / 2
    return loss


@summing_step
def _has_drifted(curvature: Array, earlier: Array) -> bool:
    moved, total = 0.0, 0.0
    for c in range(len(curvature)):
        for i in range(curvature.shape[1]):
            moved += abs(curvature[c, i] - earlier[c, i])
            total += curvature[c, i]
    return moved > _DRIFT * total


@allocating_step
def _whiten_hessian(design: Array, curvature: Array, ridge: Array, white: Array) -> None:
    width, n = design.shape
    hessian, part = np.empty((width, width)), np.empty((width, width))
    for j in range(width):
        fill(hessian[j], 0.0)
        hessian[j, j] = ridge[j]
    for start in range(0, n, _BLOCK):
        size = min(_BLOCK, n - start)
        weighed, roots = np.empty((width, size)), np.empty((1, size))[0]
        for i in range(size):
            roots[i] = np.sqrt(curvature[start + i])
        for j in range(width):
            set_product(roots, design[j][start:], weighed[j])
        np.dot(weighed, weighed.T, part)
        for j in range(width):
            add_multiple(1.0, part[j], hessian[j])
    whitener(hessian, white)


@kernel_step
def _whitened(gradient: Array, white: Array, slope: Array) -> None:
    """Fill the flat `slope`. Until there are Hessians, `white` is empty and changes nothing."""
    width = gradient.shape[1]
    for c in range(len(gradient)):
        for j in range(width):
            own = dot(white[c, j][: j + 1], gradient[c]) if len(white) else gradient[c, j]
            slope[c * width + j] = own


@kernel_step
def _unwhitened(step: Array, white: Array, move: Array) -> None:
    """Fill `move` from the flat `step`, less what all classes share, which changes no row."""
    count, width = move.shape
    for c in range(count):
        for j in range(width):
            move[c, j] = 0.0 if len(white) else step[c * width + j]
            if len(white):
                add_multiple(step[c * width + j], white[c, j][: j + 1], move[c])
    if count > 1:
        for j in range(width):
            shared = 0.0
            for c in range(count):
                shared += move[c, j] / count
            for c in range(count):
                move[c, j] -= shared


@kernel_step
def _shift(length: float, change: Array, values: Array) -> None:
    for c in range(len(change)):
        add_multiple(length, change[c], values[c])


@kernel
def fit(
    by_column: Array, columns: Array, targets: Array, mass: Array, strength: float, out: Array
) -> bool:
    """Fill `out`, zeros of classes x columns + 1, with weights and intercepts. Say if it converged.

    Of two classes, the first keeps its zeros. The intercepts bear no penalty.
    """
    (n_classes, width), n = out.shape, len(mass)
    first = 1 if n_classes == 2 else 0
    weights, free = out[first:], n_classes - first
    design, by_weight = np.empty((width, n)), np.empty((2, width))
    units, ridge = by_weight[0], by_weight[1]
    _gather(by_column, columns, strength, design, units)
    for j in range(width):
        ridge[j] = strength * units[j] * units[j] if j < width - 1 else 0.0
    by_class, by_row = np.empty((5, n_classes, n)), np.empty((2, n))
    rows = Rows(targets, by_class[0], by_class[1], by_class[2], mass, by_row[0], by_row[1])
    curvature, earlier, swing = rows.curvature[first:], by_class[3][first:], by_class[4][first:]
    for c in range(n_classes):
        fill(rows.logits[c], 0.0)
    gradient, move, white = np.empty((free, width)), np.empty((free, width)), np.empty((0, 0, 0))
    # The gradient, the one before it and the step, in whitened coordinates.
    flat = np.empty((3, free * width))
    slope, before, step = flat[0], flat[1], flat[2]
    ring, notes = np.empty((2, MEMORY, free * width)), np.empty((2, MEMORY))
    history, count = History(ring[0], ring[1], notes[0], notes[1]), 0

    loss, wait = _loss(rows, weights, ridge), 1 + width // _COLUMNS_A_STEP
    due, converged = wait, False
    for turn in range(_MOST_STEPS):
        afresh = turn >= due and (not len(white) or _has_drifted(curvature, earlier))
        if afresh:
            white, due = np.empty((free, width, width)), turn + wait
            for c in range(free):
                _whiten_hessian(design, curvature[c], ridge, white[c])
                set_multiple(1.0, curvature[c], earlier[c])
        np.dot(rows.errors[first:], design.T, gradient)
        for c in range(free):
            for j in range(width):
                gradient[c, j] += ridge[j] * weights[c, j]
        _whitened(gradient, white, slope)
        count = 0 if afresh or turn == 0 else remember(history, count, step, before, slope)
        propose(slope, history, count, step)
        _unwhitened(step, white, move)
        _shift(1.0, move, weights)
        promise = -dot(slope, step)
        converged = promise <= _TOLERANCE * loss + _ROUNDING * n
        if converged:
            break

        np.dot(move, design, swing)
        _shift(1.0, swing, rows.logits[first:])
        length, start = 1.0, loss
        while length > _SHORTEST:
            loss = _loss(rows, weights, ridge)
            if loss <= start - _ENOUGH * length * promise:
                break
            length /= 2
            _shift(-length, move, weights)
            _shift(-length, swing, rows.logits[first:])
        # Rounding then hides what is left to gain.
        converged = length <= _SHORTEST
        if converged:
            break
        set_multiple(length, step, step)
        set_multiple(1.0, slope, before)
    for c in range(free):
        set_product(units, weights[c], weights[c])
    return converged


with first_use("logistic regression", fit):
    _weights, _first = np.zeros((2, 2)), np.zeros(1, np.intp)
    fit(np.eye(2), _first, np.eye(2), np.ones(2), 1.0, _weights)
    probabilities(np.eye(2), _first, _weights, np.empty((2, 2)))

"""Fayyad-Irani discretisation, and information measures on the bins. All in bits."""

from typing import Any

import numpy as np

from selbench import first_use, kernel, kernel_step

Array = Any

MISSING = -1


@kernel_step
def _spread(counts: Array, n_log_n: Array) -> tuple[float, int]:
    """Return the entropy of `counts` times their sum, and how many are not zero."""
    total, terms, kinds = 0, 0.0, 0
    for count in counts:
        total, terms, kinds = total + count, terms + n_log_n[count], kinds + (count > 0)
    return n_log_n[total] - terms, kinds


@kernel_step
def _accepted_cut(values: Array, y: Array, left: Array, right: Array, n_log_n: Array) -> int:
    """Return how many of the sorted rows go left of the best cut, or 0 if MDL refuses it."""
    n = len(y)
    for c in range(len(left)):
        left[c] = right[c] = 0
    for label in y:
        right[label] += 1
    whole, kinds = _spread(right, n_log_n)
    least, cut, candidates, sides = whole, 0, 0, 0.0
    for i in range(1, n):
        left[y[i - 1]] += 1
        right[y[i - 1]] -= 1
        if values[i - 1] < values[i]:
            candidates += 1
            (low, low_kinds), (high, high_kinds) = _spread(left, n_log_n), _spread(right, n_log_n)
            if low + high < least - 1e-9:
                least, cut, sides = low + high, i, low_kinds * low / i + high_kinds * high / (n - i)
    if cut == 0:
        return 0
    classes = np.log2(3.0**kinds - 2) if kinds < 30 else kinds * np.log2(3.0)
    # WEKA's form of the penalty: it counts candidate cuts, where the paper has rows minus one.
    return cut if whole - least > np.log2(candidates) + classes - kinds * whole / n + sides else 0


@kernel
def mdl_bins(ordered: Array, order: Array, y: Array, k: int, n_log_n: Array, bins: Array) -> None:
    """Fill `bins`, features x rows, given each feature's sorted values and their rows."""
    n = len(y)
    labels, ends = np.zeros(n, np.int64), np.zeros(n + 1, np.int64)
    left, right = np.zeros(k, np.int64), np.zeros(k, np.int64)
    for j in range(len(ordered)):
        known = 0
        for i in range(n):
            labels[i], bins[j, order[j, i]] = y[order[j, i]], MISSING
            known += not np.isnan(ordered[j, i])
        ends[0], top, start, number = known, 1, 0, 0
        while top:
            end = ends[top - 1]
            cut = _accepted_cut(ordered[j][start:end], labels[start:end], left, right, n_log_n)
            if cut:
                ends[top], top = start + cut, top + 1
                continue
            for i in range(start, end):
                bins[j, order[j, i]] = number
            top, start, number = top - 1, end, number + 1


@kernel
def information(bins: Array, target: Array, n_log_n: Array, gains: Array, own: Array) -> None:
    """Fill in each feature's information about `target`, and its own entropy.

    Rows where either is missing add nothing, as in C4.5.
    """
    n, most, k = len(target), 0, 0
    for i in range(n):
        k = max(k, target[i] + 1)
    for j in range(len(bins)):
        for i in range(n):
            most = max(most, bins[j, i] + 1)
    joint, by_bin, by_class = (
        np.zeros(most * k, np.int64),
        np.zeros(most, np.int64),
        np.zeros(k, np.int64),
    )
    for j in range(len(bins)):
        for i in range(n):
            if bins[j, i] != MISSING and target[i] != MISSING:
                joint[bins[j, i] * k + target[i]] += 1
        for b in range(most):
            for c in range(k):
                by_bin[b] += joint[b * k + c]
                by_class[c] += joint[b * k + c]
        own[j] = _spread(by_bin, n_log_n)[0] / n
        gains[j] = own[j] + (_spread(by_class, n_log_n)[0] - _spread(joint, n_log_n)[0]) / n
        for counts in (joint, by_bin, by_class):
            for i in range(len(counts)):
                counts[i] = 0


@kernel_step
def _bits(share: float) -> float:
    return -share * np.log2(share) if share > 0 else 0.0


@kernel
def shared_out(bins: Array, y: Array, k: int, gains: Array, own: Array) -> None:
    """As `information`, but a row without a bin goes to every bin, in proportion to their sizes."""
    n, class_sizes = len(y), np.zeros(k)
    for label in y:
        class_sizes[label] += 1
    for j in range(len(bins)):
        most = 0
        for i in range(n):
            most = max(most, bins[j, i] + 1)
        # MISSING indexes the extra, last row.
        counts, sizes = np.zeros((most + 1, k)), np.zeros(most + 1)
        for i in range(n):
            counts[bins[j, i], y[i]] += 1
            sizes[bins[j, i]] += 1
        if most == 0:
            continue
        for c in range(k):
            gains[j] += _bits(class_sizes[c] / n)
        for b in range(most):
            share = sizes[b] / (n - sizes[MISSING])
            own[j] += _bits(share)
            for c in range(k):
                gains[j] -= _bits((counts[b, c] + share * counts[MISSING, c]) / n)
        gains[j] += own[j]


with first_use("information gain", information):
    _bins, _y, _table = np.zeros((1, 1), np.int32), np.zeros(1, np.int64), np.zeros(2)
    mdl_bins(np.zeros((1, 1)), np.zeros((1, 1), np.int64), _y, 1, _table, _bins)
    shared_out(_bins, _y, 1, np.zeros(1), np.zeros(1))
    information(_bins, _y, _table, np.zeros(1), np.zeros(1))

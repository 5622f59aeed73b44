"""k nearest neighbours by brute force, for a batch of masks.

Rows that tie at the k-th distance share the places that are left, so no order of rows counts.
"""

from typing import Any, NamedTuple

import numpy as np

from selbench import first_use, kernel, kernel_step
from selbench_plugins.classifiers._distance_kernel import chosen_columns, distances

Array = Any

# Training rows are taken in blocks that stay in the processor's cache.
_BLOCK = 512
# Distances or votes that differ by no more than this share differ by rounding alone.
_TIE = 1e-10


class Rows(NamedTuple):
    """Training rows, sorted by class within each block so that ties are quick to count."""

    by_column: Array
    y: Array
    starts: Array  # blocks x classes + 1: where each class starts in the block
    visits: Array  # each block's rows, with the classes mixed: the nearest are then met early


def arranged(train: Array, y: Array, n_classes: int) -> Rows:
    blocks = np.arange(len(y)) // _BLOCK
    cells = blocks * n_classes + y
    order = np.argsort(cells, kind="stable")
    sizes = np.bincount(cells, minlength=(blocks[-1] + 1) * n_classes).reshape(-1, n_classes)
    starts = np.zeros((len(sizes), n_classes + 1), np.int64)
    starts[:, 1:] = sizes.cumsum(axis=1)
    # Multiples of the golden ratio, less their whole part, are spread evenly at every length.
    visits = np.argsort(blocks + np.arange(len(y)) * 0.6180339887 % 1) % _BLOCK
    by_column = np.array(train[order].T, order="C")
    return Rows(by_column, y[order].astype(np.int64), starts, visits.astype(np.uint16))


@kernel_step
def _count_within(found: Array, low: float, high: float) -> int:
    count = 0
    for i in range(len(found)):
        count += (found[i] >= low) & (found[i] <= high)
    return count


@kernel_step
def _count_near(found: Array, bar: float) -> tuple[int, int]:
    """Count the distances below `bar`, and those that are below it or tie with it."""
    nearer, as_near, high = 0, 0, bar * (1 + _TIE)
    for i in range(len(found)):
        nearer += found[i] < bar
        as_near += found[i] <= high
    return nearer, as_near


@kernel_step
def _insert(distance: float, row: int, least: Array, nearest: Array) -> None:
    """Put a row in its place in the sorted `least`, with no branch for the processor to guess."""
    for j in range(np.uint64(len(least))):
        held, held_row = least[j], nearest[j]
        nearer = distance < held
        least[j], nearest[j] = min(distance, held), row if nearer else held_row
        distance, row = max(distance, held), held_row if nearer else row


@kernel_step
def _keep_nearest(found: Array, visits: Array, first: int, least: Array, nearest: Array) -> None:
    """Merge a block's distances into the sorted `least`."""
    bar = least[-1]
    for row in visits[: len(found)]:
        if found[row] < bar:
            _insert(found[row], first + row, least, nearest)
            bar = least[-1]
            if bar == 0:
                break


@kernel_step
def _move_bar(
    found: Array, first: int, rows: Rows, least: Array, nearest: Array, tied: Array, spare: Any
) -> None:
    """Merge a later block. If the k-th distance falls, count the earlier blocks' ties afresh."""
    old_least, old_nearest = spare
    for j in range(len(least)):
        old_least[j], old_nearest[j] = least[j], nearest[j]
    _keep_nearest(found, rows.visits[first:], first, least, nearest)
    low, high = least[-1] * (1 - _TIE), least[-1] * (1 + _TIE)
    if high < old_least[-1]:
        for c in range(len(tied)):
            tied[c] = 0
        for j in range(len(least)):
            if low <= old_least[j] <= high:
                tied[rows.y[old_nearest[j]]] += 1


@kernel_step
def _take_block(
    found: Array, first: int, rows: Rows, least: Array, nearest: Array, tied: Array, spare: Any
) -> None:
    """Update the nearest rows, and `tied`: each class's count of rows at the k-th distance."""
    if not first:
        _keep_nearest(found, rows.visits, first, least, nearest)
    elif least[-1] > 0:
        nearer, as_near = _count_near(found, least[-1])
        # On tall data most blocks hold nothing as near, and counting is quicker than merging.
        if not as_near:
            return
        if nearer:
            _move_bar(found, first, rows, least, nearest, tied, spare)
    low, high = least[-1] * (1 - _TIE), least[-1] * (1 + _TIE)
    starts = rows.starts[first // _BLOCK]
    for c in range(len(tied)):
        tied[c] += _count_within(found[starts[c] : starts[c + 1]], low, high)


@kernel_step
def _weight(distance: float, smallest: float, power: float) -> float:
    """Weigh a neighbour by distance to the -`power`. Those at distance 0 then outvote all."""
    if power == 0 or distance == smallest:
        return 1.0
    return float((smallest / distance) ** power)


@kernel_step
def _vote(least: Array, nearest: Array, tied: Array, y: Array, power: float, shares: Array) -> bool:
    """Fill in each class's share. Say whether more rows tied than there were places left."""
    rivals, places, total = 0, len(least), 0.0
    for count in tied:
        rivals += count
    # Votes are multiplied by `rivals`, so that uniform ones are whole and equal shares are equal.
    for j in range(len(least)):
        if least[j] < least[-1] * (1 - _TIE):
            shares[y[nearest[j]]] += rivals * _weight(least[j], least[0], power)
            places -= 1
    last_weight = places * _weight(least[-1], least[0], power)
    for c in range(len(shares)):
        shares[c] += tied[c] * last_weight
        total += shares[c]
    for c in range(len(shares)):
        shares[c] /= total
    return rivals > places


@kernel_step
def _settle(shares: Array, standing: Array) -> None:
    """Tip an even vote, by a hair, to the class with the higher standing."""
    winner = 0
    for c in range(1, len(shares)):
        if shares[c] + _TIE * standing[c] > shares[winner] + _TIE * standing[winner]:
            winner = c
    for c in range(len(shares)):
        if c != winner and shares[c] > shares[winner] - _TIE:
            shares[c] -= _TIE
            shares[winner] += _TIE


@kernel
def neighbours(
    rows: Rows,
    standing: Array,
    test: Array,
    masks: Array,
    rule: tuple[int, bool, float],
    out: Array,
) -> None:
    """Fill `out`, masks x test rows x classes, with each class's share of the vote."""
    (width, n), (k, cityblock, power) = rows.by_column.shape, rule
    room, found = np.zeros(width + 1, np.uint64), np.zeros(_BLOCK)
    least, nearest = np.zeros((len(test), k)), np.zeros((len(test), k), np.int64)
    tied = np.zeros((len(test), len(standing)), np.int64)
    spare = np.zeros(k), np.zeros(k, np.int64)
    for m in range(len(masks)):
        columns = room[: chosen_columns(masks[m], room)]
        for t in range(len(test)):
            for j in range(k):
                least[t, j] = np.inf
            for c in range(len(standing)):
                tied[t, c] = 0
        for first in range(0, n, _BLOCK):
            block = found[: min(_BLOCK, n - first)]
            for t in range(len(test)):
                distances(rows.by_column, first, columns, test[t], cityblock, block)
                _take_block(block, first, rows, least[t], nearest[t], tied[t], spare)
        for t in range(len(test)):
            if _vote(least[t], nearest[t], tied[t], rows.y, power, out[m, t]):
                _settle(out[m, t], standing)


with first_use("k-NN", neighbours):
    _one = np.ones((1, 1))
    _rows = arranged(_one, np.zeros(1, np.int64), 1)
    neighbours(_rows, np.zeros(1), _one, _one > 0, (1, False, 0.0), np.zeros((1, 1, 1)))

"""k nearest neighbours by brute force, for a batch of masks."""

from typing import Any

import numpy as np

from selbench import first_use, kernel, kernel_step
from selbench_plugins.classifiers._distance_kernel import chosen_columns, distances

Array = Any

# Training rows are taken in blocks that stay in the processor's cache.
_BLOCK = 512


@kernel_step
def _keep_nearest(found: Array, first: int, least: Array, nearest: Array) -> None:
    """Merge a block's distances into the sorted `least`. Of equals, the earlier row stays."""
    last = len(least) - 1
    bar, nearer = least[last], 0
    # On tall data most blocks hold nothing nearer, and this count vectorises.
    for i in range(len(found) if first else 0):
        nearer += found[i] < bar
    for i in range(len(found) if nearer or not first else 0):
        distance = found[i]
        if distance < bar:
            at = last
            while at > 0 and least[at - 1] > distance:
                least[at], nearest[at] = least[at - 1], nearest[at - 1]
                at -= 1
            least[at], nearest[at] = distance, first + i
            bar = least[last]


@kernel_step
def _vote(least: Array, nearest: Array, y: Array, power: float, shares: Array) -> None:
    """Weigh each neighbour by distance to the -`power`. Those at distance 0 then outvote all."""
    total = 0.0
    for j in range(len(least)):
        weight = 1.0
        if power:
            weight = least[j] ** -power if least[0] > 0 else 1.0 * (least[j] == 0)
        shares[y[nearest[j]]] += weight
        total += weight
    for c in range(len(shares)):
        shares[c] /= total


@kernel
def neighbours(
    by_column: Array, y: Array, test: Array, masks: Array, rule: tuple[int, bool, float], out: Array
) -> None:
    """Fill `out`, masks x test rows x classes, with each class's share of the vote."""
    (width, n), (k, cityblock, power) = by_column.shape, rule
    room, found = np.zeros(width + 1, np.uint64), np.zeros(_BLOCK)
    least, nearest = np.zeros((len(test), k)), np.zeros((len(test), k), np.int64)
    for m in range(len(masks)):
        columns = room[: chosen_columns(masks[m], room)]
        for t in range(len(test)):
            for j in range(k):
                least[t, j] = np.inf
        for first in range(0, n, _BLOCK):
            block = found[: min(_BLOCK, n - first)]
            for t in range(len(test)):
                distances(by_column, first, columns, test[t], cityblock, block)
                _keep_nearest(block, first, least[t], nearest[t])
        for t in range(len(test)):
            _vote(least[t], nearest[t], y, power, out[m, t])


with first_use("k-NN", neighbours):
    _one, _y = np.ones((1, 1)), np.zeros(1, np.int64)
    neighbours(_one, _y, _one, _one > 0, (1, False, 0.0), np.zeros((1, 1, 1)))

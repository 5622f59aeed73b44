"""Lloyd's k-means for a batch of masks."""

from typing import Any

import numpy as np

from selbench import kernel, kernel_step
from selbench_plugins.classifiers._distance_kernel import chosen_columns, distances

Array = Any

# City-block assignment with mean centres can go round in a circle.
_MOST_ROUNDS = 300


@kernel_step
def _assign(
    by_column: Array, columns: Array, centres: Array, cityblock: bool, work: Any, nearest: Array
) -> None:
    """Give each row its nearest centre; of equals, the first."""
    least, other = work
    distances(by_column, 0, columns, centres[0], cityblock, least)
    for i in range(len(nearest)):
        nearest[i] = 0
    for cluster in range(1, len(centres)):
        distances(by_column, 0, columns, centres[cluster], cityblock, other)
        for i in range(len(nearest)):
            nearest[i] = cluster if other[i] < least[i] else nearest[i]
            least[i] = min(other[i], least[i])


@kernel_step
def _refill_empty(nearest: Array, least: Array, sizes: Array) -> None:
    """Give each empty cluster the row that is farthest from its centre, and not alone there."""
    for cluster in range(len(sizes)):
        size = 0
        for i in range(len(nearest)):
            size += nearest[i] == cluster
        sizes[cluster] = size
    for cluster in range(len(sizes)):
        farthest, reach = -1, 0.0
        for i in range(0 if sizes[cluster] else len(nearest)):
            if least[i] > reach and sizes[nearest[i]] > 1:
                farthest, reach = i, least[i]
        if farthest >= 0:
            sizes[nearest[farthest]] -= 1
            nearest[farthest], sizes[cluster] = cluster, 1


@kernel_step
def _move_rows(by_column: Array, columns: Array, nearest: Array, held: Array, sums: Array) -> bool:
    """Update the clusters' sums for the rows that changed cluster. Say whether any did."""
    moved = False
    for i in range(len(held)):
        if nearest[i] != held[i]:
            to, source = sums[nearest[i]], sums[held[i]]
            for column in columns:
                to[column] += by_column[column, i]
                source[column] -= by_column[column, i]
            held[i], moved = nearest[i], True
    return moved


@kernel
def cluster(
    by_column: Array, masks: Array, start: Array, cityblock: bool, centres: Array, members: Array
) -> None:
    """For each mask, fill in its final `centres` and each row's cluster in `members`."""
    (width, n), k = by_column.shape, len(start)
    work, room = (np.zeros(n), np.zeros(n)), np.zeros(width + 1, np.uint64)
    nearest, sizes = np.zeros(n, np.int64), np.zeros(k, np.int64)
    # The extra row is the cluster that rows are in before the first round.
    sums = np.zeros((k + 1, width))
    for m in range(len(masks)):
        columns, held = room[: chosen_columns(masks[m], room)], members[m]
        for i in range(n):
            held[i] = k
        for c in range(k):
            for column in columns:
                centres[m, c, column], sums[c, column] = start[c, column], 0.0
        for _ in range(_MOST_ROUNDS):
            _assign(by_column, columns, centres[m], cityblock, work, nearest)
            _refill_empty(nearest, work[0], sizes)
            if not _move_rows(by_column, columns, nearest, held, sums):
                break
            for c in range(k):
                for column in columns[: len(columns) if sizes[c] else 0]:
                    centres[m, c, column] = sums[c, column] / sizes[c]


@kernel
def nearest_centres(
    by_column: Array, masks: Array, centres: Array, cityblock: bool, nearest: Array
) -> None:
    """For each mask, fill in each row's `nearest` centre."""
    width, n = by_column.shape
    work, room = (np.zeros(n), np.zeros(n)), np.zeros(width + 1, np.uint64)
    for m in range(len(masks)):
        columns = room[: chosen_columns(masks[m], room)]
        _assign(by_column, columns, centres[m], cityblock, work, nearest[m])

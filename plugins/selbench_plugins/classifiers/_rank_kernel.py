"""Ranking each column once, so that no node of a tree need sort."""

from selbench import kernel, kernel_step
from selbench_plugins.classifiers._lanes import moved
from selbench_plugins.classifiers._pointers import Array, Pointer, pointer

# So many rows stay in the processor's cache.
ROWS_AT_ONCE = 1024


@kernel_step
def _search(distinct: Pointer, count: int, values: Pointer, size: int, ranks: Pointer) -> None:
    """Search for all values at once, a halving at a time, which has no branch to mispredict."""
    while count > 1:
        half = count >> 1
        for i in range(size):
            ranks[i] += half * (distinct[ranks[i] + half] <= values[i])
        count -= half


@kernel
def rank_columns(
    columns: Array, ordered: Array, ranks: Array, counts: Array, sparse: Array
) -> None:
    """Rank each column's values, given them `ordered`, where the distinct ones move to the front.

    `counts` gets their number, and `sparse` whether most rows hold the lowest.
    """
    n = columns.shape[1]
    for j in range(len(columns)):
        values, distinct, own = (
            pointer(columns, j * n),
            pointer(ordered, j * n),
            pointer(ranks, j * n),
        )
        sparse[j], count = distinct[n // 2] == distinct[0], 1
        last = distinct[0]
        for i in range(1, n):
            distinct[count] = value = distinct[i]
            count, last = count + (value != last), value
        counts[j] = count
        for first in range(0, n, ROWS_AT_ONCE):
            size = min(ROWS_AT_ONCE, n - first)
            _search(distinct, count, moved(values, first), size, moved(own, first))

"""The best cut of one column in one node of a tree.

Columns arrive as ranks, so a node never sorts: it counts its rows by rank, marks the ranks in a
bit set, and walks that. The counts and the bits are left zeroed.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from selbench import kernel_step
from selbench_plugins.classifiers._pointers import Pointer, count_bits
from selbench_plugins.classifiers._thinning_kernel import (
    FEW,
    Gini,
    count_few,
    gain_of,
    is_allowed,
    thin,
)

u64: Any = np.uint64
i64: Any = np.int64

# From here on, the short cuts are quicker than counting all rows by rank.
_MANY_RANKS = 1024


class Node(NamedTuple):
    """A node's rows, and what they hold of each of the classes among them."""

    rows: Pointer
    size: int
    packed: Pointer
    n_classes: int
    totals: Pointer
    weights: Pointer
    min_leaf: int
    n_draws: int


@kernel_step
def _list_bits(word: Any, base: int, order: Pointer, count: int) -> Any:
    """Write four at a time, and perhaps past the end: a loop that is hard to predict costs more."""
    end = count + count_bits(word)
    while True:
        for i in range(4):
            order[count + i] = base + i64(trailing_zeros(word))
            word &= word - u64(1)
        count += 4
        if count >= end:
            return end


@kernel_step
def _occupied_ranks(here: Pointer, size: int, n_ranks: int, work: Any) -> Any:
    """Write the distinct ranks of `here` to `order`. Return their number."""
    _, order, bits, coarse, _, _, _ = work
    count, word = i64(0), u64(0)
    if n_ranks <= 64:
        for i in range(size):
            word |= u64(1) << u64(here[i])
        return _list_bits(word, count, order, count)
    if n_ranks <= 64 * size + 256:
        for i in range(size):
            bits[here[i] >> 6] |= u64(1) << u64(here[i] & 63)
        for block in range((n_ranks + 63) >> 6):
            count, bits[block] = _list_bits(bits[block], block << 6, order, count), 0
        return count
    # With few rows among many ranks, a second bit set says which words are worth a look.
    for i in range(size):
        rank = here[i]
        bits[rank >> 6] |= u64(1) << u64(rank & 63)
        coarse[rank >> 12] |= u64(1) << u64((rank >> 6) & 63)
    for i in range((n_ranks + 4095) >> 12):
        word, coarse[i] = coarse[i], 0
        while word:
            block = (i << 6) + i64(trailing_zeros(word))
            word &= word - u64(1)
            count, bits[block] = _list_bits(bits[block], block << 6, order, count), 0
    return count


@kernel_step
def best_cut_of_two(column: Any, node: Node, work: Any, bar: float) -> tuple[float, int]:
    """Return the best gain over `bar` and the last rank on its left, or `bar` and -1."""
    rows, size, packed, _, totals, weights, min_leaf, n_draws = node
    here, order, _, _, by_rank, _, spare = work
    ranks, stride, count, sparse = column
    weight0, weight1 = weights[0], weights[1]
    mass = totals[0] * weight0 + totals[1] * weight1
    scale = weight0 * weight1 * np.sqrt(2 / mass)
    gini = Gini(weight0, weight1, totals[1] * scale, totals[0] * scale, mass, min_leaf, n_draws)
    if sparse:
        # Adding row after row to one count is slow, so the lowest rank gets what the rest leave.
        kept, lowest = 0, totals[0] + (totals[1] << 32)
        for i in range(size):
            here[kept] = rank = ranks[rows[i] * stride]
            spare[kept] = packed[i]
            kept += rank > 0
        for i in range(kept):
            lowest -= spare[i]
        here[kept], spare[kept] = 0, lowest
        size, packed = kept + (lowest != 0), spare
    else:
        for i in range(size):
            here[i] = ranks[rows[i] * stride]
    if count > _MANY_RANKS and size > FEW:
        size, packed = thin(here, packed, size, gini, bar, (by_rank, order, spare)), spare
        if not size:
            return bar, -1
    by_place = count > _MANY_RANKS and size <= FEW
    if by_place:
        count_few(here, packed, size, by_rank, order)
        count = size
    else:
        for i in range(size):
            by_rank[here[i]] += packed[i]
    dense = count <= 2 * size
    if not dense:
        count = _occupied_ranks(here, size, count, work)
    cut, left = -1, 0
    for j in range(count):
        rank = j if dense else order[j]
        left, by_rank[rank] = left + by_rank[rank], 0
        above, below = gain_of(left, gini)
        if above > bar * below and is_allowed(left, gini):
            # The nudge keeps an empty rank, which gives the very same gain, from winning.
            bar, cut = above / below * (1 + 1e-14), rank
    return bar, order[cut] if by_place and cut >= 0 else cut


@kernel_step
def best_cut_of_many(column: Any, node: Node, work: Any, bar: float) -> tuple[float, int]:
    """As `best_cut_of_two`, for a node with more classes.

    Among many ranks each has few classes, and `by_rank` marks their places, modulo 64. Among few
    ranks, one mark stands for every class.
    """
    rows, size, packed, k, totals, weights, min_leaf, n_draws = node
    here, order, _, _, by_rank, table, left = work
    ranks, stride, n_ranks, _ = column
    for i in range(size):
        here[i] = rank = ranks[rows[i] * stride]
        table[rank * k + (packed[i] >> 32)] += packed[i] & 0xFFFFFFFF
    count = _occupied_ranks(here, size, n_ranks, work)
    step = 64 if count * k > 4 * size else 1
    if step > 1:
        for i in range(size):
            by_rank[here[i]] |= 1 << ((packed[i] >> 32) & 63)
    mass, squares, cut = 0.0, 0.0, -1
    for c in range(k):
        total = totals[c] * weights[c]
        left[c], mass, squares = 0, mass + total, squares + total * total
    drawn, left_mass, left_squares, right_squares = 0, 0.0, 0.0, squares
    for j in range(count):
        rank = order[j]
        marks, by_rank[rank] = by_rank[rank] or 1, 0
        while marks:
            # A range with a step would divide, to count its turns.
            c = i64(trailing_zeros(marks))
            while c < k:
                moving, table[rank * k + c] = table[rank * k + c], 0
                low, high = left[c] * weights[c], (totals[c] - left[c]) * weights[c]
                left[c], drawn, moved = left[c] + moving, drawn + moving, moving * weights[c]
                left_mass += moved
                left_squares += moved * (2 * low + moved)
                right_squares -= moved * (2 * high - moved)
                c += step
            marks &= marks - 1
        gain = left_squares / left_mass + right_squares / (mass - left_mass) - squares / mass
        if gain > bar and min_leaf <= drawn <= n_draws - min_leaf:
            bar, cut = gain, rank
    return bar, cut

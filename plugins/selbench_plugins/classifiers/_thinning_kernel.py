"""Short cuts for a column of many ranks, in a node of two classes. They change no cut.

Counting rows by rank needs a table that on tall data outgrows the cache. So a large node first
lumps the stretches of ranks that cannot hold the best cut, and few rows get ranks of their own.
"""

from typing import Any, NamedTuple

import numpy as np

from selbench import kernel_step
from selbench_plugins.classifiers._lanes import SINGLES, load
from selbench_plugins.classifiers._pointers import Pointer, count_bits

u64: Any = np.uint64
i64: Any = np.int64

FEW = 64
# A stretch is lumped only if it falls short by more than rounding can explain.
_MARGIN = 1 - 1e-9


class Gini(NamedTuple):
    """What a cut's gain follows from, beside the two counts on its left, packed in one word."""

    weight0: float
    weight1: float
    pull0: float
    pull1: float
    mass: float
    min_leaf: int
    n_draws: int


@kernel_step
def gain_of(left: int, gini: Gini) -> tuple[float, float]:
    """Return a cut's gain as a fraction: to compare it needs no division."""
    count0, count1 = left & 0xFFFFFFFF, left >> 32
    gap = count0 * gini.pull0 - count1 * gini.pull1
    left_mass = count0 * gini.weight0 + count1 * gini.weight1
    return gap * gap, left_mass * (gini.mass - left_mass)


@kernel_step
def is_allowed(left: int, gini: Gini) -> bool:
    return gini.min_leaf <= (left & 0xFFFFFFFF) + (left >> 32) <= gini.n_draws - gini.min_leaf


@kernel_step
def _mark_hopeful(counts: Pointer, n: int, gini: Gini, bar: float, hopeful: Pointer) -> bool:
    """Mark the stretches in which a cut may be the best, and beat `bar`. Say if there are any.

    No cut within a stretch gains more than one that takes from it just the rows of one class.
    """
    left = found = 0
    for stretch in range(n):
        left += counts[stretch]
        above, below = gain_of(left, gini)
        if above > bar * below and is_allowed(left, gini):
            bar = above / below
    left, bar = 0, bar * _MARGIN
    for stretch in range(n):
        above0, below0 = gain_of(left + (counts[stretch] & 0xFFFFFFFF), gini)
        above1, below1 = gain_of(left + (counts[stretch] & ~0xFFFFFFFF), gini)
        may_win = (above0 >= bar * below0 > 0) | (above1 >= bar * below1 > 0) | (bar <= 0)
        hopeful[stretch] = may_win
        left, found = left + counts[stretch], found | may_win
    return found != 0


@kernel_step
def thin(here: Pointer, draws: Pointer, size: int, gini: Gini, bar: float, room: Any) -> int:
    """Keep the rows of hopeful stretches, and one stand-in for each run of the others.

    Return how many that makes, or 0 if no cut can win. `here` has the rows' ranks. The draws go to
    the last part of `room`, which may be `draws` itself.
    """
    counts, hopeful, kept_draws = room
    low = high = here[0]
    for i in range(size):
        low, high = min(low, here[i]), max(high, here[i])
    shift = 0
    while (high - low) >> shift > 2 * np.sqrt(size):
        shift += 1
    n, kept, lump = ((high - low) >> shift) + 1, 0, 0
    for i in range(size):
        counts[(here[i] - low) >> shift] += draws[i]
    if _mark_hopeful(counts, n, gini, bar, hopeful):
        for i in range(size):
            rank = here[i]
            here[kept], kept_draws[kept] = rank, draws[i]
            kept += hopeful[(rank - low) >> shift]
    for stretch in range(n):
        # The rows before a hopeful stretch stand at the rank before it. Those after the last one
        # are on no cut's left.
        here[kept], kept_draws[kept] = low + (stretch << shift) - 1, lump
        kept += hopeful[stretch] & (lump != 0)
        lump, counts[stretch] = 0 if hopeful[stretch] else lump + counts[stretch], 0
    return kept


@kernel_step
def count_few(here: Pointer, draws: Pointer, size: int, by_place: Pointer, ranks: Pointer) -> None:
    """Count at most `FEW` rows by their place among themselves, and note each place's rank."""
    present = ~u64(0) >> u64(FEW - size)
    for i in range(size):
        lower = u64(0)
        for part in range(FEW // SINGLES):
            lower |= u64(load(here, part) < here[i]) << u64(part * SINGLES)
        place = count_bits(lower & present)
        by_place[place] += draws[i]
        ranks[place] = here[i]

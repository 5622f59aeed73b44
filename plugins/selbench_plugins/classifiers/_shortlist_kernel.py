"""A first look in single precision, which finds the few training rows that may be nearest.

It allows for all that rounding can do, so it changes no vote.
"""

from typing import NamedTuple

import numpy as np

from selbench import kernel_step
from selbench_plugins.classifiers._lanes import (
    DOUBLES,
    SINGLES,
    Lanes,
    filled,
    load,
    moved,
)
from selbench_plugins.classifiers._nearest_kernel import (
    Indices,
    Rule,
    Table,
    distances,
    fill,
    keep_least,
    keep_within,
    plus_term,
)
from selbench_plugins.classifiers._pointers import Pointer

# Training rows are taken in blocks whose distances stay in the processor's first cache.
_BLOCK = 64
# Training values are scaled to at most 1. From this far off they all look alike, and all are kept.
_FAR = 2.0**40


class Rough(NamedTuple):
    """Room for the first look. `counting` holds 0, 1, 2 and so on."""

    train: Pointer
    tile: Pointer
    least: Pointer
    found: Pointer
    rows: Pointer
    lanes: Pointer
    counting: Pointer
    scale: float


@kernel_step
def round_rows(train: Table, n: int, columns: Indices, rough: Rough) -> None:
    """Copy the chosen columns of the training rows."""
    for i in range(n):
        row, copy = moved(train.cells, i * train.width), moved(rough.train, i * columns.size)
        for j in range(columns.size):
            copy[j] = row[columns.at[j]] * rough.scale


@kernel_step
def round_tiles(first: Pointer, second: Pointer, columns: Indices, rough: Rough) -> None:
    """Copy the chosen columns of two tiles into one."""
    for j in range(columns.size):
        copy, start = moved(rough.tile, j * SINGLES), columns.at[j] * DOUBLES
        for lane in range(DOUBLES):
            copy[lane] = min(max(first[start + lane] * rough.scale, -_FAR), _FAR)
            copy[DOUBLES + lane] = min(max(second[start + lane] * rough.scale, -_FAR), _FAR)


@kernel_step
def _allowance(tile: Pointer, width: int, cityblock: bool) -> Lanes:
    """Bound what the rounding of the values adds to the gap between two distances.

    A distance moves by at most 2**-23 of the test row's length, beside a share of itself. For
    squares, (d + e)**2 <= d**2 * (1 + 2**-10) + e**2 * (1 + 2**10). The rest is for underflow.
    """
    length = filled(tile, 0.0)
    for j in range(width):
        length = plus_term(length, load(tile, j), cityblock)
    return length * (2.0**-20 if cityblock else 2.0**-30) + 1e-30


@kernel_step
def shortlist(n: int, width: int, rule: Rule, rough: Rough) -> int:
    """List in `rough.rows` the rows that may be near, with the `lanes` for which. Count them."""
    table, columns = Table(rough.train, width), Indices(rough.counting, width)
    stretch = (1 + 2.0**-9) * (1 + width * 2.0**-22)
    allowance = bar = _allowance(rough.tile, width, rule.cityblock)
    fill(rough.least, rule.k, np.inf)
    count = 0
    for first in range(0, n, _BLOCK):
        block = Indices(moved(rough.counting, first), min(_BLOCK, n - first))
        found = moved(rough.found, count * SINGLES)
        distances(table, block, columns, rough.tile, rule.cityblock, found)
        bar = keep_least(found, block.size, rough.least, rule.k) * stretch + allowance
        count += keep_within(found, block, bar, moved(rough.rows, count)).size
    for i in range(count):
        rough.lanes[i] = load(rough.found, i) <= bar
    return count


@kernel_step
def rows_for_half(rough: Rough, count: int, half: int, room: Pointer) -> Indices:
    """Return the rows of the shortlist that the first, or the second, of the two tiles needs."""
    own, size = (2**DOUBLES - 1) << (half * DOUBLES), 0
    for i in range(count):
        room[size] = rough.rows[i]
        size += (rough.lanes[i] & own) != 0
    return Indices(room, size)

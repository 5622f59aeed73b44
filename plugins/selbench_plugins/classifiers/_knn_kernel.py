"""k nearest neighbours by brute force, for a batch of masks.

Test rows come in tiles, one row a lane. Two short cuts change no vote: on tall data a first look
in single precision drops most training rows, and a mask that is close to the batch's first only
amends that one's distances.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from selbench import first_use, kernel, kernel_step
from selbench_plugins.classifiers._lanes import (
    DOUBLES,
    LINE,
    SINGLES,
    aligned,
    flags,
    larger,
    load,
    magnitude,
    moved,
    store,
)
from selbench_plugins.classifiers._nearest_kernel import (
    ABREAST,
    TIE,
    Classes,
    Indices,
    Rule,
    Table,
    distances,
    fill,
    keep_least,
    settle,
    vote,
)
from selbench_plugins.classifiers._pointers import Array, Pointer, pointer
from selbench_plugins.classifiers._shortlist_kernel import (
    Rough,
    round_rows,
    round_tiles,
    rows_for_half,
    shortlist,
)

i64: Any = np.int64

# The first look pays from this many training rows for each neighbour.
_ROWS_FOR_A_SHORTLIST = 80
# Amending pays if a mask has this many columns for each that changed, and for the checks.
_COLUMNS_FOR_A_CHANGE, _COLUMNS_FOR_CHECKS = 4, 40
_MOST_KEPT_DISTANCES = 2**23
_EVERY_LANE = 2**DOUBLES - 1


class _Work(NamedTuple):
    """One split, and room to work on it."""

    train: Table
    every_row: Indices
    classes: Classes
    tiles: Pointer
    n_tiles: int
    n_test: int
    rule: Rule
    least: Pointer
    shares: Pointer
    found: Pointer
    spare: Pointer
    listed: Pointer


def tiled(test: Array) -> Array:
    """Return test rows as tiles x columns x lanes. The last row fills the lanes that are left."""
    n_tiles, width = -(-len(test) // DOUBLES), test.shape[1]
    size, room = n_tiles * width * DOUBLES, np.empty(n_tiles * width * DOUBLES + LINE)
    start = -room.ctypes.data % LINE // room.itemsize
    tiles = room[start : start + size].reshape(n_tiles, width, DOUBLES)
    rows = test.take(np.arange(n_tiles * DOUBLES), axis=0, mode="clip")
    tiles[:] = rows.reshape(n_tiles, DOUBLES, width).transpose(0, 2, 1)
    return tiles


@kernel_step
def _columns_of(mask: Pointer, without: Pointer, width: int, room: Pointer) -> Indices:
    """List the columns that `mask` has and `without` lacks."""
    size = 0
    for block in range(width // 64):
        word = flags(mask, block) & ~flags(without, block)
        while word:
            room[size] = block * 64 + trailing_zeros(word)
            word, size = word & (word - 1), size + 1
    for column in range(width // 64 * 64, width):
        room[size] = column
        size += mask[column] > without[column]
    return Indices(room, size)


@kernel_step
def _tile(work: _Work, number: int) -> Pointer:
    return moved(work.tiles, min(number, work.n_tiles - 1) * work.train.width * DOUBLES)


@kernel_step
def _measure(work: _Work, tile: int, rows: Indices, columns: Indices, found: Pointer) -> None:
    distances(work.train, rows, columns, _tile(work, tile), work.rule.cityblock, found)


@kernel_step
def _sort_out(work: _Work, count: int) -> Any:
    fill(work.least, work.rule.k, np.inf)
    return keep_least(work.found, count, work.least, work.rule.k)


@kernel_step
def _answer(work: _Work, tile: int, rows: Indices, out: Pointer) -> None:
    """Write the shares of a tile's test rows, once their distances are sorted out."""
    crowded = vote(work.found, rows, work.least, work.rule, work.classes, work.shares)
    for lane in range(min(DOUBLES, work.n_test - tile * DOUBLES)):
        shares = moved(out, (tile * DOUBLES + lane) * work.classes.size)
        for c in range(work.classes.size):
            shares[c] = work.shares[c * DOUBLES + lane]
        if crowded >> lane & 1:
            settle(shares, work.classes)


@kernel_step
def _afresh(work: _Work, columns: Indices, rough: Rough, out: Pointer) -> None:
    """Answer for one mask from all its columns."""
    rows, count = work.every_row, i64(0)
    n, first_look = rows.size, rough.scale > 0
    if first_look:
        round_rows(work.train, n, columns, rough)
    for tile in range(work.n_tiles):
        if first_look:
            if tile % 2 == 0:
                round_tiles(_tile(work, tile), _tile(work, tile + 1), columns, rough)
                count = shortlist(n, columns.size, work.rule, rough)
            rows = rows_for_half(rough, count, tile % 2, work.listed)
        _measure(work, tile, rows, columns, work.found)
        _sort_out(work, rows.size)
        _answer(work, tile, rows, out)


@kernel_step
def _amended(
    work: _Work, kept: Pointer, terms: int, added: Indices, dropped: Indices, out: Pointer
) -> bool:
    """Answer from `kept` distances, which are sums of so many `terms`. Say if that is sure.

    It is if rounding has moved no distance by a fifth of the margin for ties, and none lies that
    close to the margin's edge. Equal votes are then those that `_afresh` would give.
    """
    rows, doubt = work.every_row, (terms + added.size + 2) * 2.0**-52 / (TIE / 5)
    for tile in range(work.n_tiles):
        _measure(work, tile, rows, added, work.spare)
        _measure(work, tile, rows, dropped, work.found)
        for i in range(rows.size):
            whole = load(kept, tile * rows.size + i) + load(work.spare, i)
            store(work.spare, i, whole)
            store(work.found, i, whole - load(work.found, i))
        bar, sure = _sort_out(work, rows.size), _EVERY_LANE
        for i in range(rows.size):
            distance = load(work.found, i)
            gap = magnitude(distance - bar)
            clear = (gap < bar * (TIE / 2)) | (bar * (TIE * 3 / 2) < gap)
            sure &= clear & (load(work.spare, i) * doubt < larger(distance, bar))
        if sure != _EVERY_LANE:
            return False
        _answer(work, tile, rows, out)
    return True


@kernel_step
def _each_mask(
    work: _Work, rough: Rough, kept: Pointer, may_amend: bool, masks: Array, room: Any, out: Array
) -> None:
    (lists, nothing), width, n = room, work.train.width, work.every_row.size
    first, is_kept = pointer(masks, 0), False
    base = _columns_of(first, nothing, width, lists)
    for m in range(len(masks)):
        mask, answer = pointer(masks, m * width), pointer(out, m * work.n_test * work.classes.size)
        if may_amend and m and base.size > _COLUMNS_FOR_CHECKS:
            added = _columns_of(mask, first, width, moved(lists, width))
            dropped = _columns_of(first, mask, width, moved(lists, 2 * width))
            changes = added.size + dropped.size
            if changes * _COLUMNS_FOR_A_CHANGE + _COLUMNS_FOR_CHECKS < base.size:
                if not is_kept:
                    for tile in range(work.n_tiles):
                        _measure(work, tile, work.every_row, base, moved(kept, tile * n * DOUBLES))
                    is_kept = True
                if _amended(work, kept, base.size, added, dropped, answer):
                    continue
        _afresh(work, _columns_of(mask, nothing, width, moved(lists, width)), rough, answer)


@kernel_step
def _lanes_in(room: Array, first: int) -> Pointer:
    return moved(aligned(pointer(room, 0)), first * (2 * LINE // room.itemsize))


@kernel
def neighbours(
    train: Array,
    y: Array,
    standing: Array,
    tiles: Array,
    options: tuple[int, bool, bool, float],
    masks: Array,
    out: Array,
) -> None:
    """Fill `out`, masks x test rows x classes, with each class's share of the vote.

    `options` are the fields of a `Rule`, and then the factor from `rough_scale`.
    """
    (n, width), (k, cityblock, weighted, scale) = train.shape, options
    n_tiles, n_classes, listed = len(tiles), len(standing), n + ABREAST
    may_amend = len(masks) > 2 and not weighted and n * out.shape[1] <= _MOST_KEPT_DISTANCES
    n_kept = n_tiles * n + ABREAST if may_amend else 0
    exact = np.empty((k + 2 * n_classes + 2 * listed + n_kept + 1) * DOUBLES)
    singles = np.empty((k + listed + width + 1) * SINGLES + n * width if scale else 0, np.float32)
    counted = max(n, width) if scale else n
    indices, nothing = np.empty(counted + 3 * (n + width), np.int64), np.zeros(width, np.bool_)
    for i in range(counted):
        indices[i] = i
    counting, lists = pointer(indices, 0), pointer(indices, counted)
    found = _lanes_in(exact, k + 2 * n_classes)
    work = _Work(
        Table(pointer(train, 0), width),
        Indices(counting, n),
        Classes(pointer(y, 0), pointer(standing, 0), n_classes),
        pointer(tiles, 0),
        n_tiles,
        out.shape[1],
        Rule(k, cityblock, weighted),
        least=_lanes_in(exact, i64(0)),
        shares=_lanes_in(exact, k),
        found=found,
        spare=moved(found, listed * DOUBLES),
        listed=lists,
    )
    rough = Rough(
        least=_lanes_in(singles, i64(0)),
        found=_lanes_in(singles, k),
        tile=_lanes_in(singles, k + listed),
        train=_lanes_in(singles, k + listed + width),
        rows=moved(lists, n),
        lanes=moved(lists, 2 * n),
        counting=counting,
        scale=scale,
    )
    room = moved(lists, 3 * n), pointer(nothing, 0)
    _each_mask(work, rough, moved(found, 2 * listed * DOUBLES), may_amend, masks, room, out)
    _outlive((exact, singles, indices, nothing))


@kernel_step
def _outlive(arrays: Any) -> None:
    """Use arrays. numba frees one after its last use, and does not count a pointer as a use."""


def rough_scale(train: Array, k: int) -> float:
    """Return what brings the training values within 1 for a first look, or 0 if none would pay."""
    if len(train) < _ROWS_FOR_A_SHORTLIST * k:
        return 0.0
    return float(1 / max(train.max(), -train.min(), 1.0))


with first_use("k-NN", neighbours):
    _one, _y, _out = np.ones((1, 1)), np.zeros(1, np.int64), np.zeros((1, 1, 1))
    neighbours(_one, _y, np.zeros(1), tiled(_one), (1, False, False, 0.0), _one > 0, _out)

"""k nearest neighbours by brute force, for a batch of masks.

Test rows come in tiles, one row a lane. Two short cuts change no vote: on tall data a first look
in single precision drops most training rows, and a mask that is close to the batch's first only
amends that one's distances.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from selbench import first_use, kernel, kernel_step
from selbench_plugins.classifiers._lanes import (
    DOUBLES,
    LINE,
    SINGLES,
    aligned,
    flags,
    moved,
)
from selbench_plugins.classifiers._nearest_kernel import (
    ABREAST,
    Classes,
    Indices,
    Rule,
    Table,
)
from selbench_plugins.classifiers._pointers import Array, Pointer, pointer
from selbench_plugins.classifiers._shortlist_kernel import (
    Rough,
)
from selbench_plugins.classifiers._tiles_kernel import Room, Rows, Terms, keep, predict

i64: Any = np.int64

# The first look pays from this many training rows for each neighbour.
_ROWS_FOR_A_SHORTLIST = 80
# Amending pays if a mask has this many columns for each that changed, and for the checks.
_COLUMNS_FOR_A_CHANGE, _COLUMNS_FOR_CHECKS = 4, 40
_MOST_KEPT_DISTANCES = 2**23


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
def _lanes_in(array: Array, first: int) -> Pointer:
    return moved(aligned(pointer(array, 0)), first * (DOUBLES * 8 // array.itemsize))


@kernel_step
def _room_in(doubles: Array, rows: Pointer, split: Rows) -> Room:
    least, listed = _lanes_in(doubles, i64(0)), (split.every_row.size + ABREAST) * DOUBLES
    shares = moved(least, split.rule.k * DOUBLES)
    found = moved(shares, 2 * split.classes.size * DOUBLES)
    return Room(least, shares, found, moved(found, listed), moved(found, 2 * listed), rows)


@kernel_step
def _rough_in(singles: Array, lists: Pointer, split: Rows, scale: float) -> Rough:
    k, (counting, n) = split.rule.k, split.every_row
    return Rough(
        least=_lanes_in(singles, i64(0)),
        found=_lanes_in(singles, k),
        tile=_lanes_in(singles, k + n + ABREAST),
        train=_lanes_in(singles, k + n + ABREAST + split.train.width),
        rows=lists,
        lanes=moved(lists, n),
        counting=counting,
        scale=scale,
    )


@kernel_step
def _is_close(terms: Terms) -> bool:
    changes = terms.added.size + terms.dropped.size
    return changes * _COLUMNS_FOR_A_CHANGE + _COLUMNS_FOR_CHECKS < terms.kept


@kernel_step
def _outlive(arrays: Any) -> None:
    """Use arrays. numba frees one after its last use, and does not count a pointer as a use."""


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
    (n, width), (n_masks, n_test, n_classes) = train.shape, out.shape
    k, cityblock, weighted, scale = options
    may_amend = n_masks > 2 and not weighted and n * n_test <= _MOST_KEPT_DISTANCES
    n_lanes = k + 2 * n_classes + 3 * (n + ABREAST) + (len(tiles) * n if may_amend else 0)
    doubles = np.empty(n_lanes * DOUBLES + LINE)
    n_singles = (k + n + ABREAST + width) * SINGLES + n * width + LINE
    singles = np.empty(n_singles if scale else 0, np.float32)
    step, nothing = max(n, width), np.zeros(width, np.bool_)
    indices = np.empty(7 * step, np.int64)
    counting, rows, bases, added, dropped, lists = [pointer(indices, i * step) for i in range(6)]
    for i in range(step if scale else n):
        counting[i] = i
    table, every_row = Table(pointer(train, 0), width), Indices(counting, n)
    classes = Classes(pointer(y, 0), pointer(standing, 0), n_classes)
    split = Rows(table, every_row, classes, pointer(tiles, 0), n_test, Rule(k, cityblock, weighted))
    room, rough = _room_in(doubles, rows, split), _rough_in(singles, lists, split, scale)
    first, empty, is_kept = pointer(masks, 0), pointer(nothing, 0), False
    base = _columns_of(first, empty, width if may_amend else 0, bases)
    for m in range(n_masks):
        mask, answer = pointer(masks, m * width), pointer(out, m * n_test * n_classes)
        # The first mask's own distances are kept at no cost, unless a first look would spare them.
        try_amending = base.size > _COLUMNS_FOR_CHECKS and (m > 0 or not scale)
        for kept in (base.size if try_amending else 0, i64(0)):
            parent = first if kept else empty
            terms = Terms(
                kept,
                _columns_of(mask, parent, width, added),
                _columns_of(parent, mask, width if kept else 0, dropped),
            )
            if kept and not _is_close(terms):
                continue
            if kept and not is_kept:
                keep(split, base, room)
                is_kept = True
            if predict(split, terms, room, rough, answer):
                break
    _outlive((doubles, singles, indices, nothing))


def rough_scale(train: Array, k: int) -> float:
    """Return what brings the training values within 1 for a first look, or 0 if none would pay."""
    if len(train) < _ROWS_FOR_A_SHORTLIST * k:
        return 0.0
    return float(1 / max(train.max(), -train.min(), 1.0))


with first_use("k-NN", neighbours):
    _one, _y, _out = np.ones((1, 1)), np.zeros(1, np.int64), np.zeros((1, 1, 1))
    neighbours(_one, _y, np.zeros(1), tiled(_one), (1, False, False, 0.0), _one > 0, _out)

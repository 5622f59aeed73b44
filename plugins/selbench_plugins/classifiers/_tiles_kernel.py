"""One mask's k-NN votes, tile by tile: from all its columns, or by amending another's distances."""

from typing import Any, NamedTuple

import numpy as np

from selbench import kernel_step
from selbench_plugins.classifiers._lanes import (
    DOUBLES,
    Lanes,
    larger,
    load,
    magnitude,
    moved,
    store,
)
from selbench_plugins.classifiers._nearest_kernel import (
    TIE,
    Classes,
    Indices,
    Rule,
    Table,
    distances,
    fill,
    keep_least,
    keep_within,
    vote,
    write_shares,
)
from selbench_plugins.classifiers._pointers import Pointer
from selbench_plugins.classifiers._shortlist_kernel import (
    Rough,
    round_rows,
    round_tiles,
    rows_for_half,
    shortlist,
)

i64: Any = np.int64

_EVERY_LANE = 2**DOUBLES - 1


class Rows(NamedTuple):
    train: Table
    every_row: Indices
    classes: Classes
    tiles: Pointer
    n_test: int
    rule: Rule


class Room(NamedTuple):
    """Working space. `kept` holds the distances under the batch's first mask, tile by tile."""

    least: Pointer
    shares: Pointer
    found: Pointer
    whole: Pointer
    kept: Pointer
    rows: Pointer


class Terms(NamedTuple):
    """A mask's distances are those that are `kept`, of so many columns, with some changes.

    If none are kept, `added` is all that the mask has.
    """

    kept: int
    added: Indices
    dropped: Indices


@kernel_step
def _tile(split: Rows, number: int) -> Pointer:
    number = min(number, (split.n_test - 1) // DOUBLES)
    return moved(split.tiles, number * split.train.width * DOUBLES)


@kernel_step
def _amend(kept: Pointer, n: int, room: Room) -> None:
    """Turn the added terms in `found`, and the dropped ones in `whole`, into distances."""
    for i in range(n):
        whole = load(kept, i) + load(room.found, i)
        store(room.found, i, whole - load(room.whole, i))
        store(room.whole, i, whole)


@kernel_step
def _is_sure(n: int, terms: Terms, bar: Lanes, room: Room) -> bool:
    """Say whether amended distances pick the very rows that fresh ones would.

    They do if rounding has moved none by a fifth of the margin for ties, and none lies near that
    margin's edge. `bar` is the k-th distance.
    """
    sure, doubt = _EVERY_LANE, (terms.kept + terms.added.size + 2) * 2.0**-52 / (TIE / 5)
    for i in range(n):
        distance = load(room.found, i)
        gap = magnitude(distance - bar)
        sure &= (gap < bar * (TIE / 2)) | (bar * (TIE * 3 / 2) < gap)
        sure &= load(room.whole, i) * doubt < larger(distance, bar)
    return bool(sure == _EVERY_LANE)


@kernel_step
def predict(split: Rows, terms: Terms, room: Room, rough: Rough, out: Pointer) -> bool:
    """Write one mask's shares, unless amended distances leave a doubt. Say if that is done."""
    train, rows, classes, _, n_test, rule = split
    n, count, first_look = rows.size, i64(0), rough.scale > 0 and not terms.kept
    if first_look:
        round_rows(train, n, terms.added, rough)
    for number in range(-(-n_test // DOUBLES)):
        tile, first = _tile(split, number), number * DOUBLES
        if first_look:
            if number % 2 == 0:
                round_tiles(tile, _tile(split, number + 1), terms.added, rough)
                count = shortlist(n, terms.added.size, rule, rough)
            rows = rows_for_half(rough, count, number % 2, room.rows)
        distances(train, rows, terms.added, tile, rule.cityblock, room.found)
        if terms.kept:
            distances(train, rows, terms.dropped, tile, rule.cityblock, room.whole)
            _amend(moved(room.kept, first * n), n, room)
        fill(room.least, rule.k, np.inf)
        bar = keep_least(room.found, rows.size, room.least, rule.k)
        if terms.kept and not _is_sure(n, terms, bar, room):
            return False
        near = keep_within(room.found, rows, bar * (1 + TIE), room.rows)
        crowded = vote(room.found, near, room.least, rule, classes, room.shares)
        write_shares(
            room.shares, crowded, classes, n_test - first, moved(out, first * classes.size)
        )
    return True


@kernel_step
def keep(split: Rows, columns: Indices, room: Room) -> None:
    rows = split.every_row
    for number in range(-(-split.n_test // DOUBLES)):
        kept = moved(room.kept, number * DOUBLES * rows.size)
        distances(split.train, rows, columns, _tile(split, number), split.rule.cityblock, kept)

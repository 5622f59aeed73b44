"""Distances from a tile of test rows, one in each lane, and the votes of the nearest rows.

Rows that tie at the k-th distance share the places that are left, so no order of rows counts.
"""

from typing import Any, NamedTuple

import numpy as np

from selbench import kernel_step
from selbench_plugins.classifiers._lanes import (
    DOUBLES,
    Lanes,
    filled,
    larger,
    load,
    magnitude,
    moved,
    multiply_add,
    root,
    smaller,
    store,
    where,
)
from selbench_plugins.classifiers._pointers import Pointer

# Distances or votes that differ by no more than this share differ by rounding alone.
TIE = 1e-10
# Rows that are taken side by side. A list of distances needs this much room beyond its end.
ABREAST = 4
# Adding this to a weight and taking it off again leaves a number that adds up exactly.
_ROUNDER = 4096.0


class Indices(NamedTuple):
    at: Pointer
    size: int


class Table(NamedTuple):
    cells: Pointer
    width: int


class Rule(NamedTuple):
    k: int
    cityblock: bool
    weighted: bool


class Classes(NamedTuple):
    """Each training row's class, and each class's standing in an even vote."""

    y: Pointer
    standing: Pointer
    size: int


@kernel_step
def distances(
    table: Table, rows: Indices, columns: Indices, tile: Pointer, cityblock: bool, found: Pointer
) -> None:
    """Write each row's distances from the tile to `found`. Euclidean ones stay squared."""
    last = rows.size - 1
    for i in range(0, rows.size, ABREAST):
        p = moved(table.cells, rows.at[i] * table.width)
        q = moved(table.cells, rows.at[min(i + 1, last)] * table.width)
        r = moved(table.cells, rows.at[min(i + 2, last)] * table.width)
        s = moved(table.cells, rows.at[min(i + 3, last)] * table.width)
        a = b = c = d = filled(tile, 0.0)
        for j in range(columns.size):
            column = columns.at[j]
            points = load(tile, column)
            a = plus_term(a, points - p[column], cityblock)
            b = plus_term(b, points - q[column], cityblock)
            c = plus_term(c, points - r[column], cityblock)
            d = plus_term(d, points - s[column], cityblock)
        store(found, i, a)
        store(found, i + 1, b)
        store(found, i + 2, c)
        store(found, i + 3, d)


@kernel_step
def plus_term(total: Lanes, gap: Lanes, cityblock: bool) -> Lanes:
    return total + magnitude(gap) if cityblock else multiply_add(gap, gap, total)


@kernel_step
def fill(start: Pointer, count: int, number: float) -> None:
    for i in range(count):
        store(start, i, filled(start, number))


@kernel_step
def keep_least(found: Pointer, count: int, least: Pointer, k: int) -> Lanes:
    """Merge distances into the sorted `least`, and return the k-th. No lane needs a branch."""
    for i in range(count, count + ABREAST - 1):
        store(found, i, filled(found, np.inf))
    for i in range(0, count, ABREAST):
        a, b, c, d = load(found, i), load(found, i + 1), load(found, i + 2), load(found, i + 3)
        if smaller(smaller(a, b), smaller(c, d)) < load(least, k - 1):
            for j in range(k):
                held = load(least, j)
                held, a = smaller(held, a), larger(held, a)
                held, b = smaller(held, b), larger(held, b)
                held, c = smaller(held, c), larger(held, c)
                held, d = smaller(held, d), larger(held, d)
                store(least, j, held)
    return load(least, k - 1)


@kernel_step
def keep_within(found: Pointer, rows: Indices, bar: Lanes, room: Pointer) -> Indices:
    """Move to the front the distances that are within `bar` in any lane, and list their rows."""
    size = 0
    for i in range(rows.size):
        distance = load(found, i)
        store(found, size, distance)
        room[size] = rows.at[i]
        size += (distance <= bar) != 0
    return Indices(room, size)


@kernel_step
def _weight(distance: Lanes, least: Pointer, rule: Rule) -> Lanes:
    """Weigh a neighbour, by 1 / distance if the rule says so. Those at 0 then outvote all."""
    one, smallest = filled(least, 1.0), load(least, 0)
    if not rule.weighted:
        return one
    ratio = smallest / distance
    weight = ratio if rule.cityblock else root(ratio)
    return where(distance <= smallest, one, weight + _ROUNDER - _ROUNDER)


@kernel_step
def vote(
    found: Pointer, rows: Indices, least: Pointer, rule: Rule, classes: Classes, shares: Pointer
) -> Any:
    """Write each class's share. Return the lanes in which more rows tied than places were left.

    `shares` needs room for twice the classes.
    """
    zero, one, bar = filled(least, 0.0), filled(least, 1.0), load(least, rule.k - 1)
    low, high, tied = bar * (1 - TIE), bar * (1 + TIE), moved(shares, classes.size * DOUBLES)
    fill(shares, 2 * classes.size, 0.0)
    for i in range(rows.size):
        distance, c = load(found, i), classes.y[rows.at[i]]
        nearer, within = distance < low, distance <= high
        store(shares, c, load(shares, c) + where(nearer, _weight(distance, least, rule), zero))
        store(tied, c, load(tied, c) + where(within & ~nearer, one, zero))
    rivals = places = total = zero
    for c in range(classes.size):
        rivals = rivals + load(tied, c)
    for j in range(rule.k):
        places = places + where(load(least, j) < low, zero, one)
    # Votes are multiplied by `rivals`, so that uniform ones are whole and equal shares are equal.
    last_weight = places * _weight(bar, least, rule)
    for c in range(classes.size):
        store(shares, c, rivals * load(shares, c) + load(tied, c) * last_weight)
        total = total + load(shares, c)
    for c in range(classes.size):
        store(shares, c, load(shares, c) / total)
    return places < rivals


@kernel_step
def _settle(shares: Pointer, classes: Classes) -> None:
    """Tip one row's even vote, by a hair, to the class with the higher standing."""
    winner, standing = 0, classes.standing
    for c in range(1, classes.size):
        if shares[c] + TIE * standing[c] > shares[winner] + TIE * standing[winner]:
            winner = c
    for c in range(classes.size):
        if c != winner and shares[c] > shares[winner] - TIE:
            shares[c] -= TIE
            shares[winner] += TIE


@kernel_step
def write_shares(shares: Pointer, crowded: int, classes: Classes, left: int, out: Pointer) -> None:
    """Write a tile's shares row by row, for as many test rows as are `left`."""
    for lane in range(min(DOUBLES, left)):
        own = moved(out, lane * classes.size)
        for c in range(classes.size):
            own[c] = shares[c * DOUBLES + lane]
        if crowded >> lane & 1:
            _settle(own, classes)

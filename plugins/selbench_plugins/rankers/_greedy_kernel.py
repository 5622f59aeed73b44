"""Picking features one by one, by what they tell about the class and about each other.

Information is counted in whole numbers, as bits times rows times a fixed factor, so no sum depends
on the order of its terms.
"""

from typing import Any, NamedTuple

import numpy as np

from selbench import first_use, kernel, kernel_step
from selbench_plugins.classifiers._pointers import Pointer, count_bits, pointer

Array = Any

MRMR, JMI, CMIM = range(3)
_FACTOR = 2**24
# Columns with more levels than this get no bit planes.
_MOST_PLANES = 16
# Counting one cell's bits costs about as much as this many rows, and one more for every 4 words.
_ROWS_A_CELL = 2


class Table(NamedTuple):
    """Discrete columns: the features, then the class, then a constant.

    `codes` is columns x rows, from 1 to each column's `levels`, and 0 where a cell is missing.
    A column's `planes` begin at its `first`: one for each code, with a bit for each row.
    `digests` are hashes of the codes. `counts` and `totals` are working space, and hold zeros
    between uses.
    """

    codes: Array
    levels: Array
    gappy: Array
    digests: Array
    first: Array
    planes: Array
    n_log_n: Array
    counts: Array
    totals: Array


@kernel_step
def _count_by_planes(table: Table, x: int, target: int, given: int) -> None:
    words, across = table.planes.shape[1], table.levels[target] + 1
    counts, cells = pointer(table.counts, 0), (table.levels[x] + 1) * across
    for g in range(0 if table.gappy[given] else 1, table.levels[given] + 1):
        stratum = pointer(table.planes, (table.first[given] + g) * words)
        for a in range(1, table.levels[x] + 1):
            these = pointer(table.planes, (table.first[x] + a) * words)
            for b in range(1, across):
                those, count = pointer(table.planes, (table.first[target] + b) * words), 0
                for w in range(words):
                    count += count_bits(stratum[w] & these[w] & those[w])
                counts[g * cells + a * across + b] = count


@kernel_step
def _count_by_rows(table: Table, x: int, target: int, given: int) -> None:
    n, across = table.codes.shape[1], table.levels[target] + 1
    counts, cells = pointer(table.counts, 0), (table.levels[x] + 1) * across
    these, those = pointer(table.codes, x * n), pointer(table.codes, target * n)
    strata = pointer(table.codes, given * n)
    for i in range(n):
        if these[i] and those[i]:
            counts[strata[i] * cells + these[i] * across + those[i]] += 1


@kernel_step
def _information(table: Table, x: int, target: int, given: int) -> int:
    """Return what column `x` tells about `target`, to one who knows `given`.

    Rows that lack either of the first two add nothing, as in C4.5. Those that lack `given` are a
    stratum of their own.
    """
    down, across, strata = table.levels[x], table.levels[target], table.levels[given]
    by_planes = down * across * strata * (_ROWS_A_CELL + table.planes.shape[1] // 4)
    if max(down, across, strata) <= _MOST_PLANES and by_planes <= table.codes.shape[1]:
        _count_by_planes(table, x, target, given)
    else:
        _count_by_rows(table, x, target, given)
    n_log_n, totals, found = pointer(table.n_log_n, 0), pointer(table.totals, 0), 0
    for g in range(0 if table.gappy[given] else 1, strata + 1):
        whole = 0
        for a in range(1, down + 1):
            counts, total = pointer(table.counts, (g * (down + 1) + a) * (across + 1)), 0
            for b in range(1, across + 1):
                count, counts[b] = counts[b], 0
                found, total = found + n_log_n[count], total + count
                totals[b] += count
            found, whole = found - n_log_n[total], whole + total
        for b in range(1, across + 1):
            found, totals[b] = found - n_log_n[totals[b]], 0
        found += n_log_n[whole]
    return found


@kernel_step
def _word(codes: Pointer, count: int, code: int) -> Any:
    word = np.uint64(0)
    for bit in range(count):
        word |= np.uint64(codes[bit] == code) << np.uint64(bit)
    return word


@kernel
def _describe(table: Table, salts: Array) -> None:
    """Fill in `gappy`, `digests` and `planes`."""
    n, words = table.codes.shape[1], table.planes.shape[1]
    for j in range(len(table.codes)):
        codes, gaps, digest = pointer(table.codes, j * n), 0, np.uint64(0)
        for i in range(n):
            gaps, digest = gaps + (codes[i] == 0), digest + salts[i] * codes[i]
        table.gappy[j], table.digests[j] = gaps > 0, digest
        if table.levels[j] > _MOST_PLANES:
            continue
        for code in range(0 if gaps else 1, table.levels[j] + 1):
            plane = pointer(table.planes, (table.first[j] + code) * words)
            for w in range(n // 64):
                plane[w] = _word(pointer(table.codes, j * n + 64 * w), 64, code)
            if n % 64:
                plane[words - 1] = _word(pointer(table.codes, (j + 1) * n - n % 64), n % 64, code)


@kernel
def relevances(table: Table, found: Array) -> None:
    """Fill in what each feature tells about the class."""
    for x in range(len(found)):
        found[x] = _information(table, x, len(found), len(found) + 1)


@kernel
def pick(
    table: Table, rule: int, turn: Array, relevance: Array, picks: Array, worth: Array
) -> None:
    """Fill `picks` with places in `turn`, which lists features from the most relevant down.

    `relevance` and `worth` are in that order too, and the first of equals wins. Under CMIM worth
    can only fall, so a feature is brought up to date only while it may still win (Fleuret 2004).
    """
    label, constant = len(table.codes) - 2, len(table.codes) - 1
    compared, taken = np.zeros(len(turn), np.int64), np.zeros(len(turn), np.int64)
    picks[0], taken[0] = 0, 1
    for count in range(1, len(picks)):
        best, most = 0, -(2**62)
        for at in range(len(turn)):
            if taken[at]:
                continue
            while compared[at] < count and (rule != CMIM or worth[at] > most):
                other = turn[picks[compared[at]]]
                target, given = (other, constant) if rule == MRMR else (label, other)
                found = _information(table, turn[at], target, given)
                if rule == MRMR:
                    worth[at] += relevance[at] - found
                elif rule == JMI:
                    worth[at] += found
                else:
                    worth[at] = min(worth[at], found)
                compared[at] += 1
            if worth[at] > most:
                best, most = at, worth[at]
        picks[count], taken[best] = best, 1


def table_of(codes: Array, levels: Array) -> Table:
    """Return the table of these `codes` and `levels`, whose last columns are as `Table` says."""
    n, sizes = codes.shape[1], np.where(levels > _MOST_PLANES, 0, levels + 1)
    counts, ends, most = np.arange(n + 1), sizes.cumsum(), levels[:-2].max() + 1
    table = Table(
        codes,
        levels,
        np.empty(len(codes), bool),
        np.empty(len(codes), np.uint64),
        ends - sizes,
        np.zeros((ends[-1], -(-n // 64)), np.uint64),
        np.rint(counts * np.log2(np.maximum(counts, 1)) * _FACTOR).astype(np.int64),
        np.zeros(max(most, 2) ** 2 * (levels[-2] + 1), np.int64),
        np.zeros(levels.max() + 1, np.int64),
    )
    _describe(table, np.random.PCG64(0).random_raw(n))
    return table


with first_use("mRMR, JMI and CMIM", pick):
    _table, _one = table_of(np.ones((3, 1), np.uint16), np.ones(3, np.int64)), np.zeros(1, np.int64)
    relevances(_table, _one)
    pick(_table, MRMR, _one, _one, _one, _one)

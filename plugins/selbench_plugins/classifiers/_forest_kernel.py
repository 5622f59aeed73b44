"""Growing exact Gini trees, and voting with them.

Columns arrive as ranks, so a node never sorts: it marks its ranks in a bit set and walks that.
The bootstrap is a count for each row. Indices are unsigned, which spares numba's test for
negative ones.
"""

from typing import Any

import numpy as np
from numba import uint64 as u64
from numba.cpython.unsafe.numbers import trailing_zeros

from selbench import kernel, kernel_step

Array = Any

LEAF = -1
_0, _1, _6, _32, _63, _64 = (np.uint64(n) for n in (0, 1, 6, 32, 63, 64))
_LOW_HALF = np.uint64(0xFFFFFFFF)


@kernel_step
def _mix(state: Any) -> Any:
    """The output function of SplitMix64 (Steele, Lea and Flood 2014)."""
    state = (state ^ (state >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> u64(27))) * u64(0x94D049BB133111EB)
    return state ^ (state >> u64(31))


@kernel_step
def _below(random: Array, bound: Any) -> Any:
    random[0] += u64(0x9E3779B97F4A7C15)
    return ((_mix(random[0]) >> _32) * u64(bound)) >> _32


@kernel_step
def _weighted(random: Array, odds: Array) -> Any:
    point, low, high = _below(random, 2**31) / 2**31, _0, u64(len(odds) - 1)
    while low < high:
        middle = (low + high) >> _1
        low, high = (middle + _1, high) if odds[middle] <= point else (low, middle)
    return low


@kernel_step
def _draw_sample(
    random: Array, seed: int, tree: int, bootstrap: bool, odds: Array, draws: Array
) -> None:
    """Count each row's draws. `odds` are the rows' cumulative chances, or empty if all are equal."""
    random[0] = _mix((u64(seed) << _32) + u64(tree))
    for i in range(len(draws)):
        draws[i] = 0 if bootstrap else 1
    for _ in range(len(draws) if bootstrap else 0):
        draws[_weighted(random, odds) if len(odds) else _below(random, len(draws))] += 1


@kernel_step
def _count_classes(
    rows: Array, y: Array, draws: Array, totals: Array, present: Array, place: Array
) -> int:
    """Fill `totals` by class, list the classes in `present`, and note each one's `place` there."""
    for c in range(len(totals)):
        totals[c] = 0
    for row in rows:
        totals[y[row]] += draws[row]
    count = 0
    for c in range(len(totals)):
        present[count], place[c] = c, count
        count += totals[c] > 0
    return count


@kernel_step
def _occupied_ranks(here: Array, n_ranks: Any, bits: Array, coarse: Array, order: Array) -> Any:
    """Write the distinct values of `here` to `order`, ascending. Return how many there are."""
    if n_ranks <= _64:
        word = _0
        for rank in here:
            word |= _1 << u64(rank)
        return _list_bits(word, _0, order, _0)
    for rank in here:
        block = u64(rank) >> _6
        bits[block] |= _1 << (u64(rank) & _63)
        coarse[block >> _6] |= _1 << (block & _63)
    count = _0
    for i in range((n_ranks >> u64(12)) + _1):
        blocks, coarse[i] = coarse[i], _0
        while blocks:
            block = (u64(i) << _6) + u64(trailing_zeros(blocks))
            blocks &= blocks - _1
            count = _list_bits(bits[block], block << _6, order, count)
            bits[block] = _0
    return count


@kernel_step
def _list_bits(word: Any, base: Any, order: Array, count: Any) -> Any:
    while word:
        order[count] = base + u64(trailing_zeros(word))
        word &= word - _1
        count += _1
    return count


@kernel_step
def _best_cut_of_two(
    here: Array, pairs: Array, order: Array, by_rank: Array, node: Any, min_leaf: int
) -> tuple[float, int]:
    """Return the best gain, and its place in `order`. `pairs` packs both classes' counts."""
    for i in range(len(here)):
        by_rank[here[i]] += pairs[i]
    total0, total1, weight0, weight1 = node
    best, best_sides, cut, left = -1.0, 1.0, -1, _0
    all0, all1 = total0 * weight0, total1 * weight1
    for j in range(len(order) - 1):
        left += by_rank[order[j]]
        by_rank[order[j]] = _0
        count0, count1 = np.int64(left & _LOW_HALF), np.int64(left >> _32)
        left0, left1 = count0 * weight0, count1 * weight1
        gap = (left0 * all1 - left1 * all0) ** 2
        sides = (left0 + left1) * (all0 + all1 - left0 - left1)
        size = count0 + count1
        if gap * best_sides > best * sides and min_leaf <= size <= total0 + total1 - min_leaf:
            best, best_sides, cut = gap, sides, j
    by_rank[order[len(order) - 1]] = _0
    return 2 * best / (best_sides * (all0 + all1)), cut


@kernel_step
def _best_cut_of_many(
    here: Array, pairs: Array, order: Array, by_rank: Array, node: Any, min_leaf: int
) -> tuple[float, int]:
    """As `_best_cut_of_two`, where `pairs` packs each row's count and its class's place."""
    totals, weights, table, n_draws = node
    k = u64(len(totals))
    for j in range(len(order)):
        by_rank[order[j]] = u64(j) * k
    for cell in range(u64(len(order)) * k):
        table[cell] = 0
    for i in range(len(here)):
        table[by_rank[here[i]] + (pairs[i] >> _32)] += np.int32(pairs[i] & _LOW_HALF)
    for rank in order:
        by_rank[rank] = _0
    mass, squares = 0.0, 0.0
    for c in range(k):
        mass, squares = mass + totals[c], squares + totals[c] ** 2
    best, cut = -1.0, -1
    for j in range(len(order) - 1):
        size, left_mass, left_squares, right_squares = 0, 0.0, 0.0, 0.0
        for c in range(k):
            cell = u64(j) * k + c
            table[cell + k] += table[cell]
            left = table[cell] * weights[c]
            size, left_mass = size + table[cell], left_mass + left
            left_squares, right_squares = (
                left_squares + left**2,
                right_squares + (totals[c] - left) ** 2,
            )
        purity = left_squares / left_mass + right_squares / (mass - left_mass)
        if purity > best and min_leaf <= size <= n_draws - min_leaf:
            best, cut = purity, j
    return best - squares / mass, cut


@kernel_step
def _partition(rows: Array, ranks: Array, last_left: Any, spare: Array) -> int:
    """Move the rows up to rank `last_left` to the front, keeping their order. No branch."""
    left = right = _0
    for row in rows:
        rows[left] = spare[right] = row
        goes_left = u64(ranks[row] <= last_left)
        left, right = left + goes_left, right + _1 - goes_left
    for i in range(right):
        rows[left + i] = spare[i]
    return np.int64(left)  # type: ignore[return-value]


@kernel_step
def _best_split(
    rows: Array, n_present: int, data: Any, work: Any, tries: int, min_leaf: int
) -> tuple[float, int, int, int]:
    """Try `tries` random columns, and more while none can split. Return gain, column and ranks."""
    ranks, starts, y, draws, class_weights, totals, present, place, pool, random = data
    here, pairs, order, by_rank, bits, coarse, table, masses, weights = work
    here, n_draws = here[: len(rows)], 0
    for i in range(len(rows)):
        count, at = u64(draws[rows[i]]), u64(place[y[rows[i]]])
        pairs[i] = count << (at * _32) if n_present == 2 else count | (at << _32)
    for i in range(n_present):
        weights[i] = class_weights[present[i]]
        masses[i], n_draws = totals[present[i]] * weights[i], n_draws + totals[present[i]]
    two = (totals[present[0]], totals[present[1]], weights[0], weights[1])
    many = (masses[:n_present], weights, table, n_draws)
    best, varied = (-1.0, LEAF, 0, 0), False
    for turn in range(len(pool)):
        if turn >= tries and varied:
            break
        pick = u64(turn) + _below(random, len(pool) - turn)
        column = pool[pick]
        pool[pick], pool[turn] = pool[turn], column
        column_ranks = ranks[column]
        for i in range(len(rows)):
            here[i] = column_ranks[rows[i]]
        n_ranks = u64(starts[column + 1] - starts[column])
        found = order[: _occupied_ranks(here, n_ranks, bits, coarse, order)]
        if len(found) < 2:
            continue
        varied = True
        if n_present == 2:
            gain, cut = _best_cut_of_two(here, pairs, found, by_rank, two, min_leaf)
        else:
            gain, cut = _best_cut_of_many(here, pairs, found, by_rank, many, min_leaf)
        if cut >= 0 and gain > best[0]:
            best = (gain, column, np.int64(found[cut]), np.int64(found[cut + 1]))  # type: ignore[assignment]
    return best


@kernel_step
def _write_shares(totals: Array, class_weights: Array, shares: Array) -> None:
    mass = 0.0
    for c in range(len(totals)):
        mass += totals[c] * class_weights[c]
    for c in range(len(totals)):
        shares[c] = totals[c] * class_weights[c] / mass


@kernel_step
def _grow_tree(
    data: Any, work: Any, growth: Any, values: Array, out: Any, root: int, n_mixed: int
) -> tuple[int, int]:
    """Grow one tree from node `root` on. Return the next free node and the next free mixed leaf."""
    ranks, starts, y, draws, class_weights, totals, present, place, _, _ = data
    sample, spare, stack, gains, tries, max_depth, min_leaf = growth
    feature, threshold, child, mixed = out
    size = 0
    for row in range(len(draws)):
        sample[size] = row
        size += draws[row] > 0
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = root, 0, size, 0
    top, free = 1, root + 1
    while top:
        top -= 1
        node, start, end, depth = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
        rows = sample[start:end]
        n_present = _count_classes(rows, y, draws, totals, present, place)
        feature[node], child[node] = LEAF, present[0]
        if n_present == 1:
            continue
        column = LEAF
        if depth < max_depth:
            gain, column, below, above = _best_split(rows, n_present, data, work, tries, min_leaf)
        if column == LEAF:
            _write_shares(totals, class_weights, mixed[n_mixed])
            child[node], n_mixed = len(totals) + n_mixed, n_mixed + 1
            continue
        low, high = values[starts[column] + below], values[starts[column] + above]
        middle = low / 2 + high / 2
        feature[node], threshold[node], child[node] = column, middle if middle < high else low, free
        gains[column] += gain
        split = start + _partition(rows, ranks[column], np.uint32(below), spare)
        for side, first, last in ((1, split, end), (0, start, split)):
            stack[top, 0], stack[top, 1], stack[top, 2] = free + side, first, last
            stack[top, 3], top = depth + 1, top + 1
        free += 2
    return free, n_mixed


@kernel_step
def _credit_gains(gains: Array, columns: Array, importances: Array) -> None:
    total = 0.0
    for column in columns:
        total += gains[column]
    for column in columns:
        importances[column] += gains[column] / total if total > 0 else 0.0
        gains[column] = 0.0


@kernel
def grow_trees(
    ranks: Array,
    values: Array,
    starts: Array,
    y: Array,
    class_weights: Array,
    odds: Array,
    columns: Array,
    settings: tuple[int, int, int, int, int, int],
    out: Any,
    roots: Array,
    importances: Array,
) -> tuple[int, int]:
    """Grow one tree for each of `roots`. Return how many nodes and mixed leaves they have.

    A node's children are `child` and `child + 1`. In a leaf, `child` is its class or, counting on
    from the classes, its row of `mixed`.
    """
    seed, first_tree, bootstrap, tries, max_depth, min_leaf = settings
    n, k = len(y), len(class_weights)
    draws, totals = np.zeros(n, np.uint32), np.zeros(k, np.int64)
    present, place = np.zeros(k + 1, np.uint32), np.zeros(k, np.uint32)
    pool, random = np.zeros(len(columns), np.int64), np.zeros(1, np.uint64)
    data = (ranks, starts, y, draws, class_weights, totals, present, place, pool, random)
    work = (
        np.zeros(n, np.uint32),
        np.zeros(n, np.uint64),
        np.zeros(n, np.uint32),
        np.zeros(n, np.uint64),
        np.zeros(n // 64 + 1, np.uint64),
        np.zeros(n // 4096 + 1, np.uint64),
        np.zeros(n * k if k > 2 else 0, np.uint32),
        np.zeros(k + 1, np.float64),
        np.zeros(k + 1, np.float64),
    )
    gains, stack = np.zeros(len(ranks), np.float64), np.zeros(4 * n + 8, np.int64).reshape(-1, 4)
    sample, spare = np.zeros(n + 1, np.uint32), np.zeros(n + 1, np.uint32)
    growth = (sample, spare, stack, gains, tries, max_depth, min_leaf)
    n_nodes = n_mixed = np.int64(0)
    for tree in range(len(roots)):
        _draw_sample(random, seed, first_tree + tree, bootstrap != 0, odds, draws)
        for i in range(len(pool)):
            pool[i] = columns[i]
        roots[tree] = n_nodes
        n_nodes, n_mixed = _grow_tree(data, work, growth, values, out, n_nodes, n_mixed)  # type: ignore[assignment, arg-type]
        _credit_gains(gains, columns, importances)
    return n_nodes, n_mixed  # type: ignore[return-value]


@kernel
def vote(
    X: Array, nodes: Any, roots: Array, seed: int, first_tree: int, out_of_bag: bool, votes: Array
) -> None:
    """Add each tree's class shares to `votes`: for all rows of `X`, or those that it never saw."""
    feature, threshold, child, mixed, odds = nodes
    draws, random, k = np.zeros(len(X), np.uint32), np.zeros(1, np.uint64), votes.shape[1]
    for tree in range(len(roots)):
        if out_of_bag:
            _draw_sample(random, seed, first_tree + tree, out_of_bag, odds, draws)
        for row in range(len(X)):
            if draws[row]:
                continue
            node = u64(roots[tree])
            while feature[node] != LEAF:
                node = u64(child[node]) + u64(X[row, u64(feature[node])] > threshold[node])
            if child[node] < k:
                votes[row, child[node]] += 1.0
            else:
                for c in range(k):
                    votes[row, c] += mixed[child[node] - k, c]

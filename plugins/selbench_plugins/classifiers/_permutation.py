"""Breiman's permutation importance: what a tree loses out of bag when a feature is shuffled."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from selbench import Floats, Ints, first_use, kernel, kernel_step
from selbench_plugins.classifiers._forest import Growth, RankedRows, Trees
from selbench_plugins.classifiers._forest_kernel import LEAF, _below, _draw_sample, _tree_seed
from selbench_plugins.classifiers._pointers import Array, pointer


def permutation_losses(lots: Iterable[Trees], X: Floats, y: Ints, owner: Ints) -> Floats:
    """Return the mean loss of accuracy over the trees, and its standard error, for each feature.

    The trees were grown on `X` and `y`. `owner` is each column's feature, which is shuffled whole.
    """
    rows = (np.require(X, np.float64, ["C", "W"]), y.astype(np.int64), owner.astype(np.int64))
    sums, count = np.zeros((2, owner.max() + 1)), 0
    for trees in lots:
        count += _add_losses(rows, trees.nodes, trees.seed, trees.first, sums)
    mean, square = sums / max(count, 1)
    return np.array([mean, np.sqrt(np.maximum(square - mean**2, 0) / max(count, 1))])


@kernel_step
def _share_of(label: int, leaf: int, mixed: Array) -> Any:
    """Return a class's share of a leaf, which is coded as a class or as a row of `mixed`."""
    classes = mixed.shape[1]
    return mixed[leaf - classes, label] if leaf >= classes else 1.0 * (leaf == label)


@kernel
def _add_losses(rows: Any, nodes: Any, seed: int, first_tree: int, sums: Array) -> int:
    """Add each tree's losses, and their squares, to `sums`. Return how many trees counted."""
    X, y, owner = rows
    feature, threshold, child, mixed, roots, odds = nodes
    n, width, counted, visit = len(X), sums.shape[1], 0, 0
    draws, random = np.zeros(n, np.int32), np.zeros(1, np.uint64)
    unseen, path = np.empty(n, np.int64), np.empty(n + 1, np.int64)
    visited, losses = np.zeros(width, np.int64), np.zeros(width)
    for number in range(len(roots)):
        own_seed = _tree_seed(seed, first_tree + number)
        _draw_sample(pointer(random, 0), own_seed, 1, odds, pointer(draws, 0), n)
        size = 0
        for row in range(n):
            unseen[size] = row
            size += draws[row] == 0
        for i in range(size):
            row, node, depth = unseen[i], np.int64(roots[number]), 0
            while feature[node] != LEAF:
                path[depth], depth = node, depth + 1
                node = child[node] + (X[row, feature[node]] > threshold[node])
            right, visit = _share_of(y[row], child[node], mixed), visit + 1
            # Only a feature on the row's path can move it, and only from its first node there.
            for step in range(depth):
                node = path[step]
                shuffled = owner[feature[node]]
                if visited[shuffled] == visit:
                    continue
                visited[shuffled], donor = visit, unseen[_below(pointer(random, 0), size)]
                while feature[node] != LEAF:
                    source = donor if owner[feature[node]] == shuffled else row
                    node = child[node] + (X[source, feature[node]] > threshold[node])
                losses[shuffled] += right - _share_of(y[row], child[node], mixed)
        counted += size > 0
        for j in range(width):
            loss, losses[j] = losses[j] / max(size, 1), 0.0
            sums[0, j] += loss
            sums[1, j] += loss * loss
    # numba frees an array after its last use, and does not count a pointer as one.
    draws[0] = random[0] = 0
    return counted


with first_use("the permutation importance", _add_losses):
    _two = np.arange(2)
    _lots = RankedRows(np.eye(2), _two, np.ones(2)).grow(_two, Growth(1, 1, None, 1, True, 0))
    permutation_losses(_lots, np.eye(2), _two, _two)

"""The forest kernel's Python side, for both the batch path and the estimator."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from selbench import Floats, Ints, first_use
from selbench_plugins.classifiers._forest_kernel import grow_trees, vote

# Trees are grown in lots of about this many nodes, so that a large forest need not be held whole.
_NODES_AT_ONCE = 500_000


@dataclass(frozen=True)
class Growth:
    trees: int
    max_features: str | int | float
    max_depth: int | None
    min_leaf: int
    bootstrap: bool
    seed: int

    def tries(self, columns: int) -> int:
        """Return how many columns a split looks at."""
        rule = self.max_features
        if isinstance(rule, str):
            return max(1, int({"sqrt": np.sqrt, "log2": np.log2, "all": int}[rule](columns)))  # type: ignore[operator]
        return max(1, int(rule * columns) if isinstance(rule, float) else rule)


@dataclass(frozen=True, eq=False)
class Trees:
    """A lot of trees. `first` is the number of its first tree in the forest."""

    nodes: tuple[Any, ...]
    roots: Ints
    first: int
    seed: int
    importances: Floats

    def kept(self) -> "Trees":
        """Return a copy that does not hold on to the spare room."""
        return replace(self, nodes=tuple(array.copy() for array in self.nodes))


class RankedRows:
    """Training rows with each column ranked once, ready to grow forests on any of the columns."""

    def __init__(self, X: Floats, y: Ints, class_weights: Floats) -> None:
        self._y, self._class_weights = y.astype(np.uint32), class_weights
        self._ranks = np.empty(X.shape[::-1], dtype=np.uint32)
        values, counts = [], []
        step = max(1, 250_000 // len(X))
        for start in range(0, X.shape[1], step):
            columns = np.ascontiguousarray(X[:, start : start + step].T)
            order = columns.argsort(axis=1) + np.arange(0, columns.size, len(X))[:, None]
            ordered = columns.ravel()[order]
            new = np.ones(ordered.shape, dtype=bool)
            np.not_equal(ordered[:, 1:], ordered[:, :-1], out=new[:, 1:])
            ranks = new.cumsum(axis=1, dtype=np.uint32)
            self._ranks[start : start + step].ravel()[order] = ranks - 1
            values.append(ordered[new])
            counts.append(ranks[:, -1].astype(np.int64))
        self._values = np.concatenate(values)
        self._starts = np.concatenate([[0], *counts]).cumsum()

    def grow(self, columns: Ints, growth: Growth) -> Iterator[Trees]:
        n, k = len(self._y), len(self._class_weights)
        lot = max(1, _NODES_AT_ONCE // (2 * n))
        shape = (growth.tries(len(columns)), growth.max_depth or n, growth.min_leaf)
        weights, odds = self._class_weights, np.empty(0)
        if growth.bootstrap and np.ptp(weights) > 0:
            # As in scikit-learn, the weights then decide the draws: full trees would ignore them.
            weights, odds = np.ones(k), weights[self._y].cumsum() / weights[self._y].sum()
        for first in range(0, growth.trees, lot):
            roots = np.empty(min(lot, growth.trees - first), dtype=np.int64)
            room = 2 * n * len(roots)
            feature, child = np.empty((2, room), dtype=np.int32)
            threshold, mixed = np.empty(room), np.empty((room // 2, k))
            importances = np.zeros(len(self._ranks))
            n_nodes, n_mixed = grow_trees(
                self._ranks,
                self._values,
                self._starts,
                self._y,
                weights,
                odds,
                columns,
                (growth.seed, first, int(growth.bootstrap), *shape),
                (feature, threshold, child, mixed),
                roots,
                importances,
            )
            nodes = (feature[:n_nodes], threshold[:n_nodes], child[:n_nodes], mixed[:n_mixed], odds)
            yield Trees(nodes, roots, first, growth.seed, importances)


def probabilities(lots: Iterable[Trees], X: Floats, n_classes: int, out_of_bag: bool) -> Floats:
    """Average the trees' class shares. A row that every tree saw has no out-of-bag vote."""
    votes, rows = np.zeros((len(X), n_classes)), np.require(X, np.float64, ["C", "W"])
    for trees in lots:
        nodes = tuple(np.require(array, requirements="W") for array in trees.nodes)
        roots = np.require(trees.roots, requirements="W")
        vote(rows, nodes, roots, trees.seed, trees.first, out_of_bag, votes)
    votes[~votes.any(axis=1)] = 1.0
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def importances(lots: Iterable[Trees]) -> Floats:
    """Return each column's share of the decrease in impurity."""
    total: Floats = np.sum([trees.importances for trees in lots], axis=0)
    return total / (total.sum() or 1.0)


def balanced_weights(y: Ints, n_classes: int) -> Floats:
    return np.asarray(len(y) / (n_classes * np.maximum(np.bincount(y, minlength=n_classes), 1)))


with first_use("the forest", vote):
    _rows = RankedRows(np.eye(2), np.arange(2), np.ones(2))
    probabilities(_rows.grow(np.arange(2), Growth(1, 1, None, 1, True, 0)), np.eye(2), 2, False)

"""Rows that were copied."""

import math

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.api.dataset import code_by_appearance

_MOST_WORK, _FEWEST_OUTLYING = 20_000_000, 10
# So few copies are too few to count against a shuffle, and only flatter a small table.
_FEW = 4


def copied_rows(X: Floats, y: Ints) -> bool:
    """Whether more rows are equal than chance and the commonest answers explain."""
    # A few columns usually show that there are none.
    harmless = min(_FEW, len(X) // 100)
    if _repeats(_row_hashes(X[:, :3], None)) <= harmless:
        return False
    copies = _repeats(_row_hashes(X, None))
    if copies <= _FEW:
        return copies > harmless and _equal_pairs_by_chance(X, y) < 0.01
    verdict = _judge_by_outlying_rows(X, y)
    if verdict is not None:
        return verdict
    # Chance is what shuffling each column within each class gives.
    return copies > 3 * _repeats(_row_hashes(X, y)) + 2


def equal_rows(X: Floats) -> Ints:
    """Return a group for each set of equal rows."""
    return code_by_appearance(_row_hashes(X, None))[0]


def _equal_pairs_by_chance(X: Floats, y: Ints) -> float:
    """Return how many pairs of equal rows to expect, if a class's columns were independent."""
    expected = 0.0
    for own in (X[y == c] for c in np.unique(y)):
        shares = (np.unique(column, return_counts=True)[1] / len(own) for column in own.T)
        expected += math.comb(len(own), 2) * math.prod(float(each @ each) for each in shares)
    return expected


def _judge_by_outlying_rows(X: Floats, y: Ints) -> bool | None:
    """Whether rows were copied, or None if the outlying rows do not tell.

    The commonest answers, as of two voters of one party, lie among rows that differ from them in
    one column. Copying repeats the outlying rows too, which have no such neighbour.
    """
    _, first, counts = np.unique(_row_hashes(X, None), return_index=True, return_counts=True)
    if len(first) * X.shape[1] ** 2 > _MOST_WORK:
        return None
    distinct, crowded = X[first], np.zeros(len(first), dtype=bool)
    for j in range(X.shape[1]):
        others = equal_rows(np.delete(distinct, j, axis=1))
        crowded |= np.bincount(others)[others] > 1
    repeated, outlying = counts > 1, ~crowded
    if outlying.sum() < _FEWEST_OUTLYING or not repeated[crowded].any():
        return None
    # Oversampling copies one class alone, so each is judged by itself.
    rows, again = (np.bincount(y[first][outlying], own) for own in (None, repeated[outlying]))
    if (again > _FEWEST_OUTLYING + rows / 4).any():
        return True
    are_rare = (again <= 2 + rows * repeated[crowded].mean() / 4).all()
    return False if are_rare and 3 * repeated[crowded].sum() >= 2 * repeated.sum() else None


def _repeats(hashes: Ints) -> int:
    return int(np.count_nonzero(np.diff(np.sort(hashes)) == 0))


def _row_hashes(X: Floats, shuffle_within: Ints | None) -> Ints:
    rng, hashes = np.random.default_rng(0), np.zeros(len(X), dtype=np.uint64)
    parts = [np.arange(len(X))]
    if shuffle_within is not None:
        parts = [np.flatnonzero(shuffle_within == c) for c in np.unique(shuffle_within)]
    weights = rng.integers(2**63, size=X.shape[1], dtype=np.uint64) * np.uint64(2) + np.uint64(1)
    for part in parts:
        for rows in np.array_split(
            rng.permutation(part) if len(parts) > 1 else part,
            1 + len(part) * X.shape[1] // 2_000_000,
        ):
            block = X[rows] + 0.0
            block[np.isnan(block)] = np.inf
            bits = (block if shuffle_within is None else rng.permuted(block, axis=0)).view(
                np.uint64
            )
            bits ^= bits >> np.uint64(32)
            bits *= weights
            bits ^= bits >> np.uint64(29)
            hashes[rows] = bits.sum(axis=1)
    return hashes.view(np.int64)

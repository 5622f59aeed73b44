"""Rows that were copied."""

import numpy as np

from selbench.contracts.arrays import Floats, Ints
from selbench.contracts.dataset import code_by_appearance


def copied_rows(X: Floats, y: Ints) -> bool:
    """Whether far more rows are equal than shuffling each column within each class explains."""
    # A few columns usually show that there are none.
    if _repeats(_row_hashes(X[:, :3], None)) <= 2:
        return False
    copies = _repeats(_row_hashes(X, None))
    return copies > 4 and copies > 3 * _repeats(_row_hashes(X, y)) + 2


def equal_rows(X: Floats) -> Ints:
    """Return a group for each set of equal rows."""
    return code_by_appearance(_row_hashes(X, None))[0]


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

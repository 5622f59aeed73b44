"""Features that are the answer, alone or together."""

from itertools import combinations

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask

_MOST_ROWS_SORTED, _MOST_ROWS_COUNTED = 2000, 600
_MOST_LEVELS, _MOST_COLUMNS, _ALL_TRIPLES_UP_TO, _PAIRS_EXTENDED = 12, 40, 14, 5


def giveaways(X: Floats, y: Ints, levels: Ints) -> Mask:
    """Mark features along which the class hardly ever changes. `levels` counts categories."""
    rows = np.random.default_rng(0).choice(len(y), min(len(y), _MOST_ROWS_SORTED), replace=False)
    labels, shares = y[rows].astype(np.int16), np.bincount(y[rows]) / len(rows)
    by_chance = len(rows) * (1 - (shares**2).sum())
    changes = np.empty(X.shape[1])
    for block in np.array_split(np.arange(X.shape[1]), 1 + len(rows) * X.shape[1] // 1_000_000):
        ordered = labels[np.argsort(X[np.ix_(rows, block)].T, axis=1, kind="stable")]
        changes[block] = (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1)
    needed = np.maximum(levels, np.count_nonzero(shares)) - 1
    return np.asarray((changes <= needed + 0.08 * by_chance) & (by_chance > 3 * needed + 8))


def joint_giveaway(X: Floats, y: Ints, levels: Ints, alone: Mask) -> tuple[int, ...]:
    """Return two or three columns of few values that together fix the class, if there are any."""
    rows = np.random.default_rng(0).choice(len(y), min(len(y), _MOST_ROWS_COUNTED), replace=False)
    codes = _few_valued(X, rows, np.flatnonzero(~alone), levels)
    y = np.unique(y[rows], return_inverse=True)[1]
    n_classes, by_guessing = y.max() + 1, len(y) - np.bincount(y).max()

    def errors(columns: tuple[int, ...]) -> float:
        cell = np.zeros(len(y), dtype=np.int64)
        for j in columns:
            cell = cell * _MOST_LEVELS + codes[j]
        counts = np.bincount(cell * n_classes + y, minlength=(cell.max() + 1) * n_classes)
        best = counts.reshape(-1, n_classes).max(axis=1)
        # Many small cells fit any labels.
        if by_guessing < 2 * np.count_nonzero(best) + 12:
            return np.inf
        return float(len(y) - best.sum())

    pairs = sorted(combinations(codes, 2), key=errors)
    triples = list(combinations(codes, 3))
    if len(codes) > _ALL_TRIPLES_UP_TO:
        triples = [(*pair, j) for pair in pairs[:_PAIRS_EXTENDED] for j in codes if j not in pair]
    for sets in (pairs[:1], triples):
        if sets and errors(best := min(sets, key=errors)) <= 0.03 * by_guessing:
            return tuple(sorted(best))
    return ()


def _few_valued(X: Floats, rows: Ints, columns: Ints, levels: Ints) -> dict[int, Ints]:
    """Code the columns of few values. Of too many, take the nominal ones and the outermost."""
    head = X[:20, columns]
    columns = columns[((head == head.round()) | np.isnan(head)).all(axis=0)]
    inward = np.minimum(columns, X.shape[1] - 1 - columns)
    found: dict[int, Ints] = {}
    for j in columns[np.lexsort((inward, levels[columns] == 0))][: 5 * _MOST_COLUMNS].tolist():
        values, codes = np.unique(X[rows, j], return_inverse=True)
        if 2 <= len(values) <= _MOST_LEVELS and len(found) < _MOST_COLUMNS:
            found[j] = codes
    return found

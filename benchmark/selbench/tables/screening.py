"""What would flatter a score: IDs among the features, copied rows, a feature that is the answer."""

import re

import numpy as np

from selbench.contracts.arrays import Floats, Ints, Mask
from selbench.contracts.dataset import code_by_appearance
from selbench.tables.columns import Labels

_ID = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|identifier|mrn|unnamed: ?\d+"
    r"|patient|subject|participant"
    r"|(patient|subject|participant|sample|record|case|row|serial|s|sl|sr)"
    r"[\W_]*(id|no\.?|nr\.?|num|(code )?number|code|#))"
    r"|.*[a-z]I[Dd]"
)
# These name an ID only where nearly every value differs.
_MAYBE_ID = re.compile(r"(?i)index|idx|row|no\.?|nr\.?|#|number|code|key|name|sample|record|case")
_STEM = re.compile(r"(.+)[-_./ ]\d{1,3}")
_FEW, _NEARLY_ALL, _MOST_CATEGORIES = 20, 0.85, 1000
FEWEST_GROUPS = 10
_MOST_ROWS_SORTED = 2000


def numeric_ids(X: Floats, names: list[str], first: int | None) -> dict[int, str]:
    """Return the columns of numbers that only tell rows apart, each with the reason."""
    n, head = len(X), X[:50]
    found = {}
    for j in np.flatnonzero(((head == head.round()) | np.isnan(head)).all(axis=0)).tolist():
        named = _ID.fullmatch(names[j])
        if not named and len(set(head[:, j].tolist())) < _NEARLY_ALL * len(head):
            continue
        values = X[:, j][~np.isnan(X[:, j])]
        distinct = len(np.unique(values))
        if not distinct or (values != values.round()).any():
            continue
        span, rising = np.ptp(values) + 1, (np.diff(values) > 0).sum() / max(n - 1, 1)
        dense = (
            span == n >= 8
            or (n >= _FEW and span <= 2 * n)
            or (n >= _FEW and span <= 5 * n and rising == 1)
        )
        # Without a name, only its place, its size and its order give an ID away.
        bare = not names[j] and j == first and values.min() >= 1000 and rising >= 0.7
        if distinct == n and dense:
            found[j] = "row numbers"
        elif _is_id(names[j], distinct, len(values)) or (bare and distinct >= _NEARLY_ALL * n):
            found[j] = "an ID"
    return found


def text_fault(name: str, labels: Labels) -> str | None:
    """Return why a column of text is no feature, if it is not."""
    distinct, rows = len(labels.names), int((labels.codes >= 0).sum())
    scattered = (distinct > _FEW and 2 * distinct > rows) or distinct == rows >= 8
    wordy = np.mean([text.count(" ") for text in labels.names[:200]]) >= 3
    if wordy and (scattered or distinct > 2 * _FEW):
        return "free text"
    if scattered or _is_id(name, distinct, rows):
        return "an ID"
    return f"over {_MOST_CATEGORIES:,} categories" if distinct > _MOST_CATEGORIES else None


def looks_like_id(name: str) -> bool:
    return bool(_ID.fullmatch(name) or _MAYBE_ID.fullmatch(name))


def shared_ids(labels: Labels, y: Ints) -> tuple[Ints, str] | None:
    """Return groups if an ID repeats, or if IDs like S01_1 and S01_2 share a stem and a class."""
    if len(labels.names) < (labels.codes >= 0).sum():
        groups = own_group_if_missing(labels.codes)
        return (groups, "value") if groups.max() + 1 >= FEWEST_GROUPS else None
    stems = [_STEM.fullmatch(name) for name in labels.names]
    if not all(stems):
        return None
    codes = code_by_appearance(np.array([stem[1] for stem in stems if stem]))[0]
    groups = own_group_if_missing(np.where(labels.codes < 0, -1, codes[labels.codes]))
    count = int(groups.max()) + 1
    pure = len(np.unique(groups * (y.max() + 1) + y)) == count
    return (groups, "stem") if pure and FEWEST_GROUPS <= count <= len(y) / 2 else None


def own_group_if_missing(codes: Ints) -> Ints:
    alone = codes.max() + 1 + np.arange(len(codes))
    return code_by_appearance(np.where(codes < 0, alone, codes))[0]


def copied_rows(X: Floats, y: Ints) -> Ints | None:
    """Return a group for each set of equal rows, if far more are equal than chance explains.

    Chance is what shuffling each column within each class gives.
    """
    # A few columns usually show that there are none.
    if _repeats(_row_hashes(X[:, :3], None)) <= 2:
        return None
    hashes = _row_hashes(X, None)
    if (copies := _repeats(hashes)) <= 2 or copies <= 3 * _repeats(_row_hashes(X, y)) + 2:
        return None
    return code_by_appearance(hashes)[0]


def joined(first: Ints | None, second: Ints) -> Ints:
    """Return groups that keep together whatever either grouping keeps together."""
    if first is None:
        return second
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, second + first.max() + 1)), (size, size))
    return code_by_appearance(connected_components(links, directed=False)[1][first])[0]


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


def _is_id(name: str, distinct: int, rows: int) -> bool:
    if _ID.fullmatch(name):
        return distinct >= min(FEWEST_GROUPS, rows / 2)
    return bool(_MAYBE_ID.fullmatch(name)) and distinct >= _NEARLY_ALL * rows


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

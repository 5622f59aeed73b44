"""Turning rows into numbers for a classifier, with nothing learnt from a test row."""

from dataclasses import replace

import numpy as np

from selbench.contracts.arrays import Floats, Ints, Mask
from selbench.contracts.dataset import Dataset, code_by_appearance
from selbench.contracts.splits import PreparedSplit, Split

# Powers of two: a ratio that no real units have, one that swamps the smaller number in any sum of
# squares, and the largest number whose squares can be added up.
_VAST, _DWARFING, _SQUARABLE = 64, 32, 400


def training_rows(dataset: Dataset, rows: Ints) -> Dataset:
    """Return `rows` as a data set that owes nothing to the others.

    Classes and categories are coded afresh: their order in the whole table depends on test rows,
    and would move tied votes.
    """
    X = dataset.X[rows]
    y, old_codes = code_by_appearance(dataset.y[rows])
    absent = np.setdiff1d(np.arange(dataset.n_classes), old_codes)
    old_codes = np.concatenate([old_codes, absent])
    categories = {}
    for j, names in dataset.categories.items():
        known = ~np.isnan(X[:, j])
        X[known, j], seen = code_by_appearance(X[known, j])
        categories[j] = tuple(names[int(code)] for code in seen)
    return replace(
        dataset,
        X=X,
        y=y,
        classes=tuple(dataset.classes[code] for code in old_codes),
        positive=int(np.argsort(old_codes)[dataset.positive]),
        categories=categories,
        groups=dataset.groups_of(rows),
        given_folds=None,
        relevant=(),
        notes=(),
        times=None if dataset.times is None else dataset.times[rows],
    )


def split_id(rows: Dataset) -> str:
    """Return a name for a split's training rows, which other rows or other data cannot have."""
    return f"s{rows.fingerprint}"


def prepare(
    dataset: Dataset, split: Split | None = None, *, scale: bool = False, seed: int = 0
) -> PreparedSplit:
    """Impute, scale and encode from the training rows. Without a split, all rows train.

    A missing number becomes the median, and a missing or unseen category sets no indicator.
    No column depends on which others are chosen, so one prepared split serves every mask.
    """
    if split is None:
        split = Split(np.arange(dataset.n_rows), np.arange(0))
    train, test = dataset.X[split.train], dataset.X[split.test]
    nominal = np.zeros(dataset.n_features, dtype=bool)
    nominal[list(dataset.categories)] = True
    gaps = np.isnan(train).any(axis=0) | np.isnan(test).any(axis=0)
    for j in np.flatnonzero(gaps & ~nominal):
        known = train[~np.isnan(train[:, j]), j]
        for part in (train, test):
            part[np.isnan(part[:, j]), j] = np.median(known) if len(known) else 0.0
    if scale:
        _standardise(train, test, nominal)
    else:
        _close_vast_gaps(train, test)
    owner = np.arange(dataset.n_features)
    if nominal.any():
        train, test, owner = _one_hot(train, test, dataset.categories)
    y = dataset.y[split.train]
    return PreparedSplit(train, y, test, dataset.n_classes, owner, nominal[owner], seed)


def _standardise(train: Floats, test: Floats, nominal: Mask) -> None:
    low, high = train.min(axis=0), train.max(axis=0)
    powers = np.frexp(np.maximum(high, -low))[1]
    # The squares of vast or minute numbers are infinite or zero.
    _shift(train, test, np.where(np.abs(powers) > _VAST, -powers, 0))
    constant = low == high
    centre = np.where(nominal, 0.0, np.where(constant, train[0], train.mean(axis=0)))
    spread = np.where(nominal | constant, 1.0, train.std(axis=0))
    with np.errstate(over="ignore"):
        for part in (train, test):
            part -= centre
            part /= spread
    np.clip(test, -(2.0**_VAST), 2.0**_VAST, out=test)


def _close_vast_gaps(train: Floats, test: Floats) -> None:
    """Bring columns of vast or minute numbers to where they can be squared.

    Columns of like magnitude keep their ratio, and one that dwarfed another still does.
    """
    peaks = np.frexp(np.maximum(train.max(axis=0), -train.min(axis=0)))[1]
    if np.abs(peaks).max() <= _VAST:
        return
    powers = np.minimum(peaks, 0)
    for j in np.flatnonzero(peaks > 0):
        # One vast cell does not make a vast column.
        powers[j] = max(np.frexp(np.abs(train[train[:, j] != 0, j]).min())[1], 0)
    levels, level_of = np.unique(np.append(powers, 0), return_inverse=True)
    steps = np.diff(levels, prepend=levels[0])
    closed = np.cumsum(np.where(steps > _VAST, _DWARFING, steps))
    closed = np.clip(closed - closed[level_of[-1]], -_SQUARABLE, _SQUARABLE)
    _shift(train, test, closed[level_of[:-1]] - powers)


def _shift(train: Floats, test: Floats, powers: Ints) -> None:
    """Multiply each column by a power of two, which changes no digit."""
    for j in np.flatnonzero(powers):
        train[:, j] = np.ldexp(train[:, j], powers[j])
        with np.errstate(over="ignore"):
            test[:, j] = np.nan_to_num(np.ldexp(test[:, j], powers[j]))


def _one_hot(
    train: Floats, test: Floats, categories: dict[int, tuple[str, ...]]
) -> tuple[Floats, Floats, Ints]:
    levels, widths = {}, np.ones(train.shape[1], dtype=int)
    for j in sorted(categories):
        seen = code_by_appearance(train[~np.isnan(train[:, j]), j])[1]
        levels[j] = seen if len(seen) else np.array([-1.0])
        widths[j] = len(levels[j])
    owner = np.repeat(np.arange(len(widths)), widths)
    return _widened(train, levels, len(owner)), _widened(test, levels, len(owner)), owner


def _widened(part: Floats, levels: dict[int, Floats], width: int) -> Floats:
    """Write each run of numbers, and each nominal column's indicators, straight to its place."""
    wide, read, written = np.empty((len(part), width)), 0, 0
    for j, seen in levels.items():
        start = written + j - read
        wide[:, written:start] = part[:, read:j]
        read, written = j + 1, start + len(seen)
        np.equal(part[:, j, None], seen, out=wide[:, start:written])
    wide[:, written:] = part[:, read:]
    return wide

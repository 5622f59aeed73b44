"""Turning rows into numbers for a classifier, with nothing learnt from a test row."""

from dataclasses import replace

import numpy as np

from selbench.contracts.arrays import Floats, Ints
from selbench.contracts.dataset import Dataset, code_by_appearance
from selbench.contracts.splits import PreparedSplit, Split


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
    Each column is treated alone, so one prepared split serves every mask.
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
        constant = (train == train[0]).all(axis=0)
        centre = np.where(nominal, 0.0, np.where(constant, train[0], train.mean(axis=0)))
        spread = np.where(nominal | constant, 1.0, train.std(axis=0))
        for part in (train, test):
            part -= centre
            part /= spread
    owner = np.arange(dataset.n_features)
    if nominal.any():
        train, test, owner = _one_hot(train, test, dataset.categories)
    y = dataset.y[split.train]
    return PreparedSplit(train, y, test, dataset.n_classes, owner, nominal[owner], seed)


def _one_hot(
    train: Floats, test: Floats, categories: dict[int, tuple[str, ...]]
) -> tuple[Floats, Floats, Ints]:
    levels = [np.array([np.nan])] * train.shape[1]
    for j in categories:
        seen = code_by_appearance(train[~np.isnan(train[:, j]), j])[1]
        levels[j] = seen if len(seen) else np.array([-1.0])
    owner = np.repeat(np.arange(len(levels)), [len(seen) for seen in levels])
    level = np.concatenate(levels)
    wide_train, wide_test = (
        np.ascontiguousarray(np.where(np.isnan(level), part, part == level))
        for part in (train[:, owner], test[:, owner])
    )
    return wide_train, wide_test, owner

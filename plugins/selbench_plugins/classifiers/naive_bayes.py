"""Naive Bayes. A subset's log likelihood is a sum of terms that are computed once."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from selbench import BatchPredictor, Floats, Ints, Mask, PreparedSplit, option
from selbench_plugins.classifiers._exact_sums import ExactSums

# scikit-learn's, as a share of the largest variance, which after scaling is 1.
_VARIANCE_FLOOR = 1e-9
# A bell curve is far too sure of a two-valued column if a class has a value less often than this.
_RARE = 0.1
# One row in so many shows of most columns that they have more than two values.
_GLANCE = 16


@dataclass(frozen=True)
class NaiveBayes:
    """Naive Bayes: Gaussian for numbers, Laplace-smoothed counts for categories and rare flags."""

    class_weight: Literal["balanced"] | None = option(None, "balanced gives equal priors")
    smoothing: float = option(
        0.0, "added to each class's variance, as a share of the feature's", at_least=0
    )

    quick = scale = True
    tuning_grid: ClassVar = {"smoothing": (0, 0.01, 0.1, 1)}

    def batch(self, split: PreparedSplit) -> BatchPredictor:
        terms = _log_likelihoods(split, self.smoothing)
        sums, (_, k, n) = ExactSums(terms.reshape(len(terms), -1)), terms.shape
        # In the shape of one mask's sums, which NumPy then adds with the least ado.
        prior = 0.0 if self.class_weight else np.log(np.bincount(split.y)).repeat(n)[None]

        def predict(masks: Mask) -> Floats:
            joint = sums(masks)
            joint += prior
            joint = joint.reshape(len(masks), k, n)
            joint -= np.maximum.reduce(joint, axis=1, keepdims=True)
            odds = np.exp(joint, out=joint)
            odds /= np.add.reduce(odds, axis=1, keepdims=True)
            return odds.transpose(0, 2, 1)

        return predict


def _log_likelihoods(split: PreparedSplit, smoothing: float) -> Floats:
    """Return columns x classes x test rows."""
    train, test, nominal = split.train, split.test, split.indicator
    sizes, totals, variances = _moments(split)
    means, by_column = totals / sizes[:, None], np.ascontiguousarray(test.T)[:, None]
    terms = _gaussian(by_column, means.T[:, :, None], variances.T[:, :, None] + smoothing)
    if nominal.any():
        counts, owner = totals.T[nominal] + 1, split.owner[nominal]
        starts = np.diff(owner, prepend=-1) > 0
        shares = counts / np.add.reduceat(counts, np.flatnonzero(starts))[starts.cumsum() - 1]
        terms[nominal] = by_column[nominal] * np.log(shares)[:, :, None]
    flat = (variances <= _VARIANCE_FLOOR * (1 + means * means)).any(axis=0)
    suspects = np.flatnonzero(
        ~nominal & (flat | _two_valued(train[:: 1 + min(len(train) // _GLANCE, _GLANCE)]))
    )
    if len(suspects):
        # Column by column, so that what is asked of each runs along its memory.
        some = train.T[suspects].T
        spikes = _spikes(some, [np.asfortranarray(some[split.y == c]) for c in range(len(sizes))])
        if (own := ~np.isnan(spikes).all(axis=0)).any():
            members, spiked = np.eye(split.n_classes)[:, split.y], suspects[own]
            found = _spiked(some[:, own], members, test[:, spiked], spikes[:, own])
            terms[spiked] = found.transpose(2, 0, 1)
    return terms


def _moments(split: PreparedSplit) -> tuple[Ints, Floats, Floats]:
    """Return each class's size, and its totals and variances as classes x columns."""
    sizes = np.bincount(split.y, minlength=split.n_classes)
    totals, squares = np.empty((2, split.n_classes, len(split.owner)))
    for c, size in enumerate(sizes):
        rows = split.train.compress(split.y == c, axis=0).astype(np.float64, copy=False)
        totals[c] = np.einsum("ij->j", rows)
        rows -= totals[c] / size
        squares[c] = np.einsum("ij,ij->j", rows, rows)
    return sizes, totals, squares / sizes[:, None]


def _two_valued(rows: Floats) -> Mask:
    return np.asarray(((rows == rows.min(axis=0)) | (rows == rows.max(axis=0))).all(axis=0))


def _gaussian(values: Floats, mean: Floats, variance: Floats) -> Floats:
    variance = variance + _VARIANCE_FLOOR
    terms: Floats = np.subtract(values, mean, order="C")
    terms *= terms
    terms *= -0.5 / variance
    terms -= np.log(2 * np.pi * variance) / 2
    return terms


def _spikes(train: Floats, classes: list[Floats]) -> Floats:
    """Return rows of the values that no bell curve fits, with NaN where a column has none.

    They are the lower of a rare flag's two values, or else any value that a whole class has.
    """
    low, high = train.min(axis=0), train.max(axis=0)
    sizes = np.array([[len(rows)] for rows in classes])
    lows = np.array([(rows == low).sum(axis=0) for rows in classes])
    rare = (np.minimum(lows, sizes - lows) / sizes < _RARE).any(axis=0)
    flag = rare & ((train == low) | (train == high)).all(axis=0)
    shared = [np.where((rows == rows[0]).all(axis=0) & ~flag, rows[0], np.nan) for rows in classes]
    return np.array([np.where(flag, low, np.nan), *shared])


def _spiked(train: Floats, members: Floats, test: Floats, spikes: Floats) -> Floats:
    """Count each spike as a category, and the rest as one more, within which they are Gaussian.

    `members` is classes x training rows, with 1 where a row is of the class.
    """
    rest, test_rest = np.ones(train.shape, dtype=bool), np.ones(test.shape, dtype=bool)
    counts, kinds = np.zeros((len(members), *test.shape)), np.zeros(train.shape[1])
    for spike in spikes[~np.isnan(spikes).all(axis=1)]:
        at, test_at = rest & (train == spike), test_rest & (test == spike)
        np.copyto(counts, (members @ at)[:, None], where=test_at)
        kinds += at.any(axis=0)
        rest, test_rest = rest & ~at, test_rest & ~test_at
    np.copyto(counts, (members @ rest)[:, None], where=test_rest)
    kinds += rest.any(axis=0)
    terms = np.log((counts + 1) / (members.sum(axis=1)[:, None, None] + kinds))
    terms += np.where(test_rest, _gaussian_rest(train, members, test, rest), 0.0)
    # Like an unseen category, a value of a kind that no training row had says nothing.
    return np.where(test_rest & ~rest.any(axis=0), 0.0, terms)


def _gaussian_rest(train: Floats, members: Floats, test: Floats, rest: Mask) -> Floats:
    """Fit the cells in `rest`. A class may have none, so each gets one more, spread as all are."""
    count = np.maximum(rest.sum(axis=0), 1)
    centre = train.sum(axis=0, where=rest) / count
    gaps = np.where(rest, train - centre, 0.0)
    spread = (gaps**2).sum(axis=0) / count
    sizes = members @ rest + 1
    means = members @ gaps / sizes
    variances = (members @ gaps**2 + spread) / sizes - means**2
    terms = _gaussian(test - centre, means[:, None], variances[:, None])
    return np.where(spread > _VARIANCE_FLOOR, terms, 0.0)

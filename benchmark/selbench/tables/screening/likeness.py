"""How alike rows are, in ranks, so that no unit or outlier counts."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask

_MOST_FEATURES, _MOST_INDICATORS = 48, 4
_ENOUGH_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Profile:
    """Some rows of a table as centred ranks. `owner` gives the feature behind each column."""

    rows: Ints
    ranks: Floats
    owner: Ints
    y: Ints

    @classmethod
    def of(cls, X: Floats, y: Ints, nominal: Collection[int], rows: Ints) -> Self:
        features = np.random.default_rng(0).permutation(X.shape[1])[:_MOST_FEATURES]
        cells, columns, owner = np.ascontiguousarray(X[np.ix_(rows, features)].T), [], []
        for j, values in zip(features.tolist(), cells, strict=True):
            found = _indicators(values) if j in nominal else [_ranks(values)]
            columns += found
            owner += [j] * len(found)
        ranks = np.array(columns).reshape(len(owner), len(rows)).T
        varies = np.ptp(ranks, axis=0) > 0
        ranks = np.ascontiguousarray((ranks - ranks.mean(axis=0))[:, varies])
        return cls(rows, ranks, np.array(owner, dtype=np.int64)[varies], y[rows])

    def take(self, places: Ints) -> Self:
        return type(self)(self.rows[places], self.ranks[places], self.owner, self.y[places])

    def without(self, features: Collection[int]) -> Self:
        kept = ~np.isin(self.owner, list(features))
        return type(self)(self.rows, self.ranks[:, kept], self.owner[kept], self.y)


@dataclass(frozen=True)
class Likeness:
    """What a column's values say about the other columns. Each share is 0 by chance, at most 1."""

    values: int
    rows_a_value: float
    # The share of the rows whose value another row has too.
    repeated: float
    # The share of the rows that have the commonest value.
    commonest: float
    # Variance shared by rows of one value, and by rows of neighbouring values.
    same: float
    near: float
    # What remains of `same` once the class and the neighbours are allowed for, and its error.
    own: float
    error: float
    # The class's variance shared by rows of one value, and by rows of neighbouring values.
    purity: float
    near_purity: float
    # Whether the values differ in one direction only, as the steps of a scale do.
    is_scale: bool


def sample_of(rows: Ints) -> Ints:
    """Shuffle the rows, and keep enough to hold some hundred pairs of one patient's visits."""
    size = max(_ENOUGH_ROWS, int(15 * len(rows) ** 0.5))
    return np.random.default_rng(0).choice(rows, min(size, len(rows)), replace=False)


def likeness(values: Floats, ordered: bool, profile: Profile) -> Likeness | None:
    """Measure a column, given for the profile's rows. Return None if too few values repeat."""
    known = np.flatnonzero(~np.isnan(values))
    if len(np.unique(values[known[:_ENOUGH_ROWS]])) < _ENOUGH_ROWS / 2:
        known = known[:_ENOUGH_ROWS]
    order = known[np.argsort(values[known], kind="stable")]
    sizes = np.unique(values[order], return_counts=True)[1]
    n, k = len(order), len(sizes)
    if np.count_nonzero(sizes > 1) < 3:
        return None
    y, ranks = profile.y[order], profile.ranks[order]
    ranks = ranks[:, _telling(ranks, sizes)]
    if not ranks.size:
        return None
    ranks -= ranks.mean(axis=0)
    residual = within_classes(ranks, y)
    same, near = _shared(ranks, sizes)
    near = max(near, 0.0) if ordered else 0.0
    covariance = residual.T @ residual
    # The null variance of an analysis of variance, over columns that may be correlated.
    dependence = (covariance**2).sum() / max(np.trace(covariance) ** 2, 1e-12)
    purity, near_purity = _shared(class_indicators(y), sizes)
    return Likeness(
        values=k,
        rows_a_value=n / k,
        repeated=sizes[sizes > 1].sum() / n,
        commonest=sizes.max() / n,
        same=same,
        near=near,
        own=min(same - near, _shared(residual, sizes)[0]),
        error=max(float(np.sqrt(2 * dependence * k / (n - k) / n)), 1e-3),
        purity=purity,
        near_purity=near_purity if ordered else 0.0,
        is_scale=_is_scale(ranks, sizes),
    )


def class_indicators(y: Ints) -> Floats:
    """Return a 0/1 column for each of the commonest classes."""
    return np.asarray(y[:, None] == np.argsort(-np.bincount(y))[:30], dtype=np.float64)


def within_classes(ranks: Floats, y: Ints) -> Floats:
    """Take away each class's mean: rows are no more alike for having the same class."""
    members = class_indicators(y)
    means = members.T @ ranks / np.maximum(members.sum(axis=0), 1)[:, None]
    return np.asarray(ranks - members @ means)


def squared_distances(some: Floats, others: Floats) -> Floats:
    found = some @ (-2 * others.T)
    found += np.einsum("ij,ij->i", others, others)
    found += np.einsum("ij,ij->i", some, some)[:, None]
    return np.asarray(np.maximum(found, 0, out=found))


def smooth_cloud(rows: Floats) -> Floats:
    """Return rows with the same mean and correlations, and no finer structure."""
    centre = rows.mean(axis=0)
    axes = np.linalg.eigh((rows - centre).T @ (rows - centre))[1]
    shuffled = np.random.default_rng(0).permuted((rows - centre) @ axes, axis=0)
    return np.asarray(shuffled @ axes.T + centre)


def _ranks(values: Floats) -> Floats:
    """Return ranks from -0.5 to 0.5. A missing cell is in the middle."""
    known, ranks = ~np.isnan(values), np.zeros(len(values))
    _, codes, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    ranks[known] = ((counts.cumsum() - counts / 2) / max(len(codes), 1) - 0.5)[codes]
    return ranks


def _indicators(values: Floats) -> list[Floats]:
    """Return columns for the commonest categories, which together weigh about as one rank does."""
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return [0.35 * (values == level) for level in levels[np.argsort(-counts)[:_MOST_INDICATORS]]]


def _telling(ranks: Floats, sizes: Ints) -> Mask:
    """Mark the columns to go by. One that the value fixes may only be its other spelling.

    Among many small groups, several such columns are rather a patient's age, sex and height.
    """
    inside = np.ones(len(ranks) - 1, dtype=bool)
    inside[sizes.cumsum()[:-1] - 1] = False
    pairs = np.flatnonzero(inside)
    varies = (ranks[pairs] != ranks[pairs + 1]).any(axis=0)
    if len(sizes) >= 30 and sizes.mean() <= 12 and np.count_nonzero(~varies) >= 2:
        return np.asarray(np.ptp(ranks, axis=0) > 0)
    return np.asarray(varies)


def _means(columns: Floats, sizes: Ints) -> Floats:
    return np.asarray(np.add.reduceat(columns, sizes.cumsum() - sizes) / sizes[:, None])


def _shared(columns: Floats, sizes: Ints) -> tuple[float, float]:
    """Return the variance shared within runs of rows, and between each run and the next."""
    total = columns.var(axis=0, ddof=1).sum()
    if total < 1e-12:
        return 0.0, 0.0
    means = _means(columns, sizes)
    squares = np.einsum("ij,ij->i", columns, columns)[:, None]
    spread = _means(squares, sizes)[:, 0] - np.einsum("ij,ij->i", means, means)
    within = sizes @ spread / (sizes - 1).sum()
    apart = (spread[1:] + spread[:-1] + (np.diff(means, axis=0) ** 2).sum(axis=1)) / 2
    between = np.average(apart, weights=sizes[1:] + sizes[:-1] - 2)
    return float(1 - within / total), float(1 - between / total)


def _is_scale(ranks: Floats, sizes: Ints) -> bool:
    if len(sizes) > 30 or ranks.shape[1] < 2:
        return False
    spectrum = np.linalg.svd(_means(ranks, sizes) * np.sqrt(sizes)[:, None], compute_uv=False)
    return bool(spectrum[0] ** 2 > 0.85 * (spectrum**2).sum())

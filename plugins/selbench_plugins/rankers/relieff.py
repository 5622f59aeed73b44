"""ReliefF (Kononenko 1994), with WEKA's rules for missing cells."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Ints, Rng, option
from selbench_plugins.rankers._columns import within_one

# Each probe is compared with every row, so on tall data they are a sample.
_MOST_PROBES = 1000
_CELLS_AT_ONCE = 500_000
# Distances that differ by no more than this share differ by rounding alone.
_TIE = 1e-10


@dataclass(frozen=True)
class ReliefF:
    """How much more a feature differs from the nearest misses than from the nearest hits."""

    neighbours: int = option(10, "nearest rows of each class to compare a row with", at_least=1)

    imports = ("scipy.spatial.distance",)

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        table, weights = _Table(rows), np.zeros(rows.n_features)
        probes = np.arange(rows.n_rows)
        if rows.n_rows > _MOST_PROBES:
            probes = rng.permutation(table.rows_by_content())[:_MOST_PROBES]
        for lot in _lots(probes, rows.n_rows):
            pulls = self._pulls(table.distances(lot), lot, rows)
            for pairs in _lots(np.argwhere(pulls), rows.n_features):
                probe, other = pairs.T
                weights += pulls[probe, other] @ table.gaps(lot[probe], other, slice(None))
        # Weights that differ by rounding alone must tie.
        return (weights / len(probes)).round(12)

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return bool(merit.max() > 0)

    def _pulls(self, distances: Floats, probes: Ints, rows: Dataset) -> Floats:
        """Return probes x rows: what each pair counts for, which is negative for a hit."""
        distances[np.arange(len(probes)), probes] = np.inf
        pulls, sizes, own = np.zeros(distances.shape), rows.class_counts, rows.y[probes]
        for c in np.flatnonzero(sizes):
            members, hit = rows.y == c, own == c
            pull = np.where(hit, -1.0, sizes[c] / np.maximum(rows.n_rows - sizes[own], 1))
            pulls[:, members] = pull[:, None] * _nearest(distances[:, members], self.neighbours)
        return pulls


class _Table:
    """The rows as ReliefF compares them: numbers from 0 to 1, and categories by their codes."""

    def __init__(self, rows: Dataset) -> None:
        self._rows, self._nominal = rows, list(rows.categories)
        X = within_one(rows.X)
        X -= np.fmin.reduce(X, axis=0)
        span = np.fmax.reduce(X, axis=0)
        X /= np.where(span > 0, span, 1)
        X[:, self._nominal] = rows.X[:, self._nominal]
        # A cell's gap to a missing one: the most for a number, and the mean for a category.
        self._to_missing = np.where(np.isnan(X), 1.0, np.maximum(X, 1 - X))
        for j, names in rows.categories.items():
            self._to_missing[:, j] = 1 - 1 / max(len(names), 1)
        self._X, self._gappy = X, np.asarray(np.isnan(X).any(axis=0))
        self._coded = np.isin(np.arange(rows.n_features), self._nominal) & ~self._gappy
        self._numbers = X[:, ~self._coded & ~self._gappy].copy(order="C")
        self._codes = X[:, self._coded].copy(order="C")

    def gaps(self, these: Ints, those: Ints, features: slice | int) -> Floats:
        """Return how much rows differ in each feature, from 0 to 1."""
        X, to_missing = self._X[:, features], self._to_missing[:, features]
        gaps = np.minimum(np.abs(X[these] - X[those]), 1.0)
        if self._gappy[features].any():
            gaps = np.where(np.isnan(gaps), np.minimum(to_missing[these], to_missing[those]), gaps)
        return np.asarray(gaps)

    def distances(self, probes: Ints) -> Floats:
        """Return probes x rows: the sum of the gaps."""
        from scipy.spatial.distance import cdist

        total = cdist(self._numbers[probes], self._numbers, "cityblock")
        if self._codes.size:
            total += self._codes.shape[1] * cdist(self._codes[probes], self._codes, "hamming")
        for j in np.flatnonzero(self._gappy).tolist():
            total += self.gaps(probes[:, None], np.arange(len(self._X)), j)
        return np.asarray(total)

    def rows_by_content(self) -> Ints:
        """Return the rows in an order that is not that of the file, nor of its columns."""
        numbers = np.nan_to_num(np.delete(self._X, self._nominal, axis=1), nan=2.0)
        # Positions and codes follow the file, so columns, classes and categories go by content.
        marks = np.average(np.exp(numbers), axis=0, weights=self._rows.class_counts[self._rows.y])
        digest = np.sqrt(numbers + marks).sum(axis=1) + 1
        digest += _by_code(self._rows.y, digest)
        codes = np.nan_to_num(self._X[:, self._nominal] + 1).astype(int)
        digest += sum(_by_code(column, digest) for column in codes.T)
        return np.argsort(digest.round(8), kind="stable")


def _by_code(codes: Ints, digest: Floats) -> Floats:
    return np.asarray(np.sqrt(np.bincount(codes, digest) / len(codes))[codes])


def _nearest(distances: Floats, k: int) -> Floats:
    """Spread a weight of 1 over each probe's k nearest. Rows that tie for the last places share."""
    k = min(k, distances.shape[1])
    bar = np.partition(distances, k - 1, axis=1)[:, k - 1 : k]
    nearer = distances < bar * (1 - _TIE)
    # The probe itself, at an infinite distance, is never a neighbour.
    tied = ~nearer & (distances <= bar * (1 + _TIE)) & np.isfinite(distances)
    places = k - nearer.sum(axis=1, keepdims=True)
    weights = nearer + tied * (places / np.maximum(tied.sum(axis=1, keepdims=True), 1))
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1))


def _lots(items: Ints, cells_each: int) -> list[Ints]:
    return np.array_split(items, 1 + len(items) * cells_each // _CELLS_AT_ONCE)

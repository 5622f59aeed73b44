"""ReliefF (Kononenko 1994), with WEKA's rules for missing cells."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Ints, Rng, option
from selbench_plugins.rankers._columns import within_one

# Each probe is compared with every row, so on tall data they are a sample.
_MOST_PROBES = 1000
_CELLS_AT_ONCE = 200_000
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
            probe, other, pull = self._pairs(table.distances(lot), lot, rows)
            for some in _lots(np.arange(len(pull)), rows.n_features):
                weights += pull[some] @ table.gaps(probe[some], other[some], slice(None))
        # Weights that differ by rounding alone must tie.
        return (weights / len(probes)).round(12)

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return bool(merit.max() > 0)

    def _pairs(self, distances: Floats, probes: Ints, rows: Dataset) -> tuple[Ints, Ints, Floats]:
        """Return each pair's probe, its neighbour, and its pull, which is negative for a hit."""
        distances[np.arange(len(probes)), probes] = np.inf
        parts, sizes, own = [], rows.class_counts, rows.y[probes]
        for c in np.flatnonzero(sizes):
            members = np.flatnonzero(rows.y == c)
            probe, member, weight = _nearest(distances.take(members, axis=1), self.neighbours)
            pull = np.where(own == c, -1.0, sizes[c] / np.maximum(rows.n_rows - sizes[own], 1))
            parts.append((probes[probe], members[member], pull[probe] * weight))
        these, those, pulls = map(np.concatenate, zip(*parts, strict=True))
        return these, those, pulls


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
        self._chance = np.array([1 / max(len(names), 1) for names in rows.categories.values()])
        self._to_missing[:, self._nominal] = 1 - self._chance
        self._X, self._gappy = X, np.asarray(np.isnan(X).any(axis=0))
        numeric = ~np.isin(np.arange(rows.n_features), self._nominal)
        self._whole_numbers = X.compress(numeric & ~self._gappy, axis=1)
        self._gappy_numbers = np.flatnonzero(numeric & self._gappy).tolist()
        self._codes = X.take(self._nominal, axis=1)

    def gaps(self, these: Ints, those: Ints, features: slice | int) -> Floats:
        """Return how much rows differ in each feature, from 0 to 1."""
        X, to_missing = self._X[:, features], self._to_missing[:, features]
        gaps = X[these] - X[those]
        np.abs(gaps, out=gaps)
        if self._nominal:
            np.minimum(gaps, 1.0, out=gaps)
        if self._gappy[features].any():
            np.copyto(gaps, np.minimum(to_missing[these], to_missing[those]), where=np.isnan(gaps))
        return np.asarray(gaps)

    def distances(self, probes: Ints) -> Floats:
        """Return probes x rows: the sum of the gaps."""
        from scipy.spatial.distance import cdist

        total = cdist(self._whole_numbers[probes], self._whole_numbers, "cityblock")
        for j in self._gappy_numbers:
            total += self.gaps(probes[:, None], np.arange(len(self._X)), j)
        if self._nominal:
            codes, missing = self._codes, np.isnan(self._codes)
            unequal = np.rint(len(self._nominal) * cdist(codes[probes], codes, "hamming"))
            # A missing category was counted as unequal, but it is equal by chance.
            in_probe = missing[probes] @ self._chance
            only_in_other = (~missing[probes] * self._chance) @ missing.T
            total += unequal - in_probe[:, None] - only_in_other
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


def _nearest(distances: Floats, k: int) -> tuple[Ints, Ints, Floats]:
    """Spread a weight of 1 over each probe's k nearest. Rows that tie for the last places share."""
    k = min(k, distances.shape[1])
    bar = np.partition(distances, k - 1, axis=1)[:, k - 1]
    # The probe itself, at an infinite distance, is never a neighbour.
    probe, row = np.nonzero(distances <= np.nan_to_num(bar * (1 + _TIE))[:, None])
    tied = distances[probe, row] >= bar[probe] * (1 - _TIE)
    places = k - np.bincount(probe, ~tied)
    weight = np.where(tied, (places / np.maximum(np.bincount(probe, tied), 1))[probe], 1.0)
    return probe, row, weight / np.bincount(probe, weight)[probe]


def _lots(items: Ints, cells_each: int) -> list[Ints]:
    return np.array_split(items, 1 + len(items) * cells_each // _CELLS_AT_ONCE)

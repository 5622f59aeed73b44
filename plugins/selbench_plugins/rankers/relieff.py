"""ReliefF (Kononenko 1994), with WEKA's rules for missing cells."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Ints, Rng, option

# Each probe is compared with every row, so on tall data they are a sample.
_MOST_PROBES = 1000
_CELLS_AT_ONCE = _MOST_PROBES**2


@dataclass(frozen=True)
class ReliefF:
    """How much more a feature differs from the nearest misses than from the nearest hits."""

    neighbours: int = option(10, "nearest rows of each class to compare a row with", at_least=1)

    imports = ("selbench_plugins.rankers._relief_kernel",)

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._relief_kernel import Cells, distances, rescaled, weigh

        by_class, nominal = np.argsort(rows.y, kind="stable"), np.fromiter(rows.categories, int)
        X, gappy = rescaled(rows.X, by_class, nominal)
        probes = np.arange(rows.n_rows)
        if rows.n_rows > _MOST_PROBES:
            probes = rng.permutation(_by_content(X, rows.y[by_class], nominal))[:_MOST_PROBES]
        whole = X.compress(~gappy, axis=1) if gappy.any() else X
        others, starts = X.compress(gappy, axis=1), np.append(0, rows.class_counts.cumsum())
        cells = Cells(whole, others, _to_missing(others, np.flatnonzero(gappy), rows), starts)
        weights, least = np.zeros(rows.n_features), np.empty(min(self.neighbours, rows.n_rows))
        step = min(len(probes), max(4, _CELLS_AT_ONCE // rows.n_rows))
        apart = np.empty((step, rows.n_rows))
        for start in range(0, len(probes), step):
            distances(cells, probes[start : start + step], apart)
            weigh(cells, probes[start : start + step], apart, least, weights)
        merit = np.empty(rows.n_features)
        merit[np.argsort(gappy, kind="stable")] = weights / len(probes)
        # Weights that differ by rounding alone must tie.
        return merit.round(12)

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return bool(merit.max() > 0)


def _to_missing(X: Floats, features: Ints, rows: Dataset) -> Floats:
    """Return each cell's gap to a missing one: the most for a number, the mean for a category."""
    gaps = np.where(np.isnan(X), 1.0, np.maximum(X, 1 - X))
    for at, j in enumerate(features.tolist()):
        if j in rows.categories:
            gaps[:, at] = 1 - 1 / max(len(rows.categories[j]), 1)
    return gaps


def _by_content(X: Floats, y: Ints, nominal: Ints) -> Ints:
    """Return the rows in an order that is not that of the file, nor of its columns."""
    numbers = np.nan_to_num(np.delete(X, nominal, axis=1), nan=2.0)
    # Positions and codes follow the file, so columns, classes and categories go by content.
    marks = np.average(np.exp(numbers), axis=0, weights=np.bincount(y)[y])
    digest = np.sqrt(numbers + marks).sum(axis=1) + 1
    digest += _by_code(y, digest)
    codes = np.nan_to_num(X[:, nominal] + 1).astype(int)
    digest += sum(_by_code(column, digest) for column in codes.T)
    return np.argsort(digest.round(8), kind="stable")


def _by_code(codes: Ints, digest: Floats) -> Floats:
    return np.asarray(np.sqrt(np.bincount(codes, digest) / len(codes))[codes])

"""The k-means kernel's Python side, for both the batch path and the estimator."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from selbench import Floats, Ints, Mask, first_use
from selbench_plugins.classifiers._kmeans_kernel import cluster, nearest_centres


@dataclass(frozen=True, eq=False)
class Clusters:
    """For each mask: `centres` as clusters x columns, and `shares` as clusters x classes."""

    masks: Mask
    centres: Floats
    shares: Floats
    cityblock: bool

    def probabilities(self, by_column: Floats) -> Floats:
        nearest = np.empty((len(self.masks), by_column.shape[1]), dtype=np.int64)
        masks, centres = (
            np.require(a, requirements=["C", "W"]) for a in (self.masks, self.centres)
        )
        nearest_centres(by_column, masks, centres, self.cityblock, nearest)
        return self.shares[np.arange(len(nearest))[:, None], nearest]


class Clustering:
    """Training rows and starting centres, ready to be clustered on any of the columns."""

    def __init__(
        self, X: Floats, y: Ints, init: str, rows: Sequence[int], label: str, seed: int
    ) -> None:
        """`rows` are starting rows counted from 0; without any, `init` decides."""
        self._by_column, self._y, self._k = by_columns(X), y, int(y.max()) + 1
        self._by_start = label == "start" or (label == "auto" and len(rows) > 0)
        if not len(rows) and init == "random":
            rng = np.random.default_rng(seed)
            rows = [int(rng.choice(np.flatnonzero(y == c))) for c in range(self._k)]
        self._start_classes = y[list(rows)] if len(rows) else np.arange(self._k)
        start = X[list(rows)] if len(rows) else [X[y == c].mean(axis=0) for c in range(self._k)]
        self._start = np.array(start, dtype=np.float64, order="C")

    def fit(self, masks: Mask, cityblock: bool) -> Clusters:
        m, n_clusters, k = len(masks), len(self._start), self._k
        centres = np.zeros((m, *self._start.shape))
        members = np.empty((m, len(self._y)), dtype=np.int64)
        cluster(self._by_column, masks, self._start, cityblock, centres, members)
        shares = np.tile(np.eye(k)[self._start_classes], (m, 1, 1))
        if not self._by_start:
            cells = (np.arange(m)[:, None] * n_clusters + members) * k + self._y
            counts = np.bincount(cells.ravel(), minlength=shares.size).reshape(shares.shape)
            sizes = counts.sum(axis=2, keepdims=True)
            # A cluster stays empty only where rows are all alike. It keeps its starting class.
            np.divide(counts, sizes, out=shares, where=sizes > 0)
        return Clusters(masks, centres, shares, cityblock)


def by_columns(X: Floats) -> Floats:
    return np.array(X.T, dtype=np.float64, order="C")


with first_use("k-means", nearest_centres):
    _clustering = Clustering(np.eye(2), np.arange(2), "means", (), "auto", 0)
    _clustering.fit(np.ones((1, 2), dtype=bool), False).probabilities(np.eye(2))

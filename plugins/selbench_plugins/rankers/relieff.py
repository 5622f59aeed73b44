"""ReliefF (Kononenko 1994)."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng, prepare

_NEIGHBOURS = 10
# Each probe is compared with every row, so on tall data they are a sample.
_MOST_PROBES = 1000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class ReliefF:
    """How much more a feature differs from the ten nearest misses than from the nearest hits."""

    imports = ("scipy.spatial.distance",)

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from scipy.spatial.distance import cdist

        split, y, shares = prepare(rows), rows.y, rows.class_counts / rows.n_rows
        span = np.ptp(split.train, axis=0)
        # Two categories differ in two indicator columns, which must add up to 1.
        X = split.train / np.where(split.indicator, 2, np.where(span > 0, span, 1))
        probes = np.sort(rng.permutation(len(X))[:_MOST_PROBES])
        members = [np.flatnonzero(y == c) for c in range(rows.n_classes)]
        weights = np.zeros(X.shape[1])
        for lot in np.array_split(probes, 1 + len(probes) * len(X) // _CELLS_AT_ONCE):
            for probe, distances in zip(lot, cdist(X[lot], X, "cityblock"), strict=True):
                distances[probe] = np.inf
                for c, others in enumerate(members):
                    if count := min(_NEIGHBOURS, len(others) - (c == y[probe])):
                        near = others[distances[others].argpartition(count - 1)[:count]]
                        pull = -1 if c == y[probe] else shares[c] / (1 - shares[y[probe]])
                        weights += pull * np.abs(X[near] - X[probe]).mean(axis=0)
        return np.asarray(np.bincount(split.owner, weights) / len(probes))

"""The F statistic of a one-way analysis of variance."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng, prepare
from selbench_plugins.rankers._chance import ALPHA

_PERFECT = 1e12
_DECIMALS = 9


@dataclass(frozen=True)
class Anova:
    """The F statistic of each feature across the classes."""

    quick = True
    imports = ("scipy.special",)

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        split = prepare(rows, scale=True)
        X, y = split.train, np.unique(split.y, return_inverse=True)[1]
        k = y.max() + 1
        means = np.array([X[y == c].mean(axis=0) for c in range(k)])
        between = np.bincount(y) @ (means - X.mean(axis=0)) ** 2
        within = ((X - means[y]) ** 2).sum(axis=0)
        # A constant column has no F, and ranks last. With no spread within classes, F is infinite.
        with np.errstate(divide="ignore", invalid="ignore"):
            f = np.minimum(np.nan_to_num(between * (len(y) - k) / (within * (k - 1))), _PERFECT)
        # Values that differ by rounding alone must tie.
        return split.by_feature(f.round(_DECIMALS))

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        """Say whether the largest F is significant, given how many columns were tried."""
        from scipy.special import fdtrc

        classes = np.count_nonzero(rows.class_counts)
        tried = rows.n_features + sum(len(n) - 1 for n in rows.categories.values() if len(n) > 2)
        return bool(tried * fdtrc(classes - 1, rows.n_rows - classes, merit.max()) < ALPHA)

"""The F statistic of a one-way analysis of variance."""

import warnings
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
    imports = ("sklearn.feature_selection",)

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from sklearn.feature_selection import f_classif

        split = prepare(rows, scale=True)
        # A constant column has no F, and simply ranks last.
        with warnings.catch_warnings(action="ignore"):
            f = f_classif(split.train, split.y)[0]
        # With no spread within the classes, F is infinite, and rounding can give it either sign.
        f = np.minimum(np.abs(np.nan_to_num(f)), _PERFECT)
        # Values that differ by rounding alone must tie.
        return split.by_feature(f.round(_DECIMALS))

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        """Say whether the largest F is significant, given how many columns were tried."""
        from scipy.special import fdtrc

        classes = np.count_nonzero(rows.class_counts)
        tried = rows.n_features + sum(len(n) - 1 for n in rows.categories.values() if len(n) > 2)
        return bool(tried * fdtrc(classes - 1, rows.n_rows - classes, merit.max()) < ALPHA)

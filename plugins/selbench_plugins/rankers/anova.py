"""The F statistic of a one-way analysis of variance."""

import warnings
from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng, prepare


@dataclass(frozen=True)
class Anova:
    """The F statistic of each feature across the classes."""

    quick = True
    imports = ("sklearn.feature_selection",)

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from sklearn.feature_selection import f_classif

        split = prepare(rows)
        # A constant column has no F, and simply ranks last.
        with warnings.catch_warnings(action="ignore"):
            return split.by_feature(np.nan_to_num(f_classif(split.train, split.y)[0]))

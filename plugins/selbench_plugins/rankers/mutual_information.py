"""Mutual information with the class, estimated from nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng, prepare
from selbench_plugins.rankers._chance import informative_leader


@dataclass(frozen=True)
class MutualInformation:
    """scikit-learn's estimate of the mutual information with the class."""

    imports = ("sklearn.feature_selection",)

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from sklearn.feature_selection import mutual_info_classif

        split, X = prepare(rows, scale=True), np.nan_to_num(rows.X, nan=-1)
        X[:, split.owner[~split.indicator]] = split.train[:, ~split.indicator]
        nominal, seed = np.isin(range(rows.n_features), list(rows.categories)), rng.integers(2**31)
        # The estimate adds noise to the columns by their position.
        turn = np.argsort(rows.tie_order)
        found = mutual_info_classif(
            X[:, turn], rows.y, discrete_features=nominal[turn], random_state=int(seed)
        )
        return np.asarray(found[rows.tie_order].round(12))

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return informative_leader(rows, merit)

"""A random forest's importances."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng, prepare
from selbench_plugins.classifiers.random_forest import RandomForest
from selbench_plugins.rankers._columns import columns_in_turn

_TREES = 500


@dataclass(frozen=True)
class ForestImportance:
    """Each feature's share of the decrease in impurity, over 500 trees."""

    quick = True
    imports = RandomForest.imports

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.classifiers._forest import Growth, RankedRows, importances

        split = prepare(rows)
        growth = Growth(_TREES, "sqrt", None, 1, True, int(rng.integers(2**31)))
        turn = columns_in_turn(split, rows)
        ranked = RankedRows(split.train[:, turn], split.y, np.ones(rows.n_classes))
        found = importances(ranked.grow(np.arange(len(turn)), growth))
        return np.asarray(np.bincount(split.owner[turn], found), dtype=float)

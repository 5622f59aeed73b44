"""Whether any feature, taken alone, tells more about the class than the best of pure noise."""

from dataclasses import replace

import numpy as np

from selbench import Dataset, Floats

ALPHA = 0.05
_LEADERS = 20


def informative_leader(rows: Dataset, merit: Floats) -> bool:
    """Say whether one of the features with the highest merits passes a G-test on its bins.

    Bonferroni's correction counts every feature, and every place where a number could be cut.
    """
    from scipy.special import chdtrc

    from selbench_plugins.rankers._information import gains, supervised_bins

    leaders = _only(rows, np.lexsort((rows.tie_order, -merit))[:_LEADERS].tolist())
    bins, classes = supervised_bins(leaders), np.count_nonzero(rows.class_counts)
    found = gains(bins, rows.y)[0]
    for j in np.flatnonzero(found):
        known = ~np.isnan(leaders.X[:, j])
        freedom = (len(np.unique(bins[j, known])) - 1) * (classes - 1)
        cuts = 1 if j in leaders.categories else len(np.unique(leaders.X[known, j])) - 1
        p = chdtrc(freedom, 2 * np.log(2) * rows.n_rows * found[j])
        if p * cuts * rows.n_features < ALPHA:
            return True
    return False


def _only(rows: Dataset, features: list[int]) -> Dataset:
    return replace(
        rows,
        X=rows.X[:, features],
        features=tuple(rows.names_of(features)),
        categories={i: rows.categories[j] for i, j in enumerate(features) if j in rows.categories},
    )

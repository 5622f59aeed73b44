"""Any scikit-learn selector."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from selbench import Dataset, Mask, Rng, Scorer, prepare
from selbench_plugins._outside import Outside


@dataclass(frozen=True)
class SklearnSelector(Outside):
    """Any selector with scikit-learn's interface, such as SelectKBest, Boruta or skrebate's."""

    group = "selector"
    searches = False
    example: ClassVar = {"estimator": "sklearn.feature_selection.SelectPercentile"}

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        split, estimator = prepare(rows, scale=self.scale), self.fresh(int(rng.integers(2**31)))
        estimator.fit(split.train, split.y)
        last = estimator[-1] if hasattr(estimator, "steps") else estimator
        support, merit = _support(last), _merit(last)
        if len(support) != len(split.owner):
            raise ValueError("the steps before the selector must keep the columns as they are")
        chosen = split.by_feature(support.astype(float))
        order = split.by_feature(np.nan_to_num(merit, nan=-np.inf)).argsort().argsort()
        # Merit matters only where the limits make us add or drop features.
        return scorer.limits.best(chosen + order / (2 * len(order)), int(chosen.sum()))


def _support(estimator: Any) -> Mask:
    if hasattr(estimator, "top_features_"):
        top = np.asarray(estimator.top_features_)
        return np.isin(np.arange(len(top)), top[: estimator.n_features_to_select])
    found = estimator.support_ if hasattr(estimator, "support_") else estimator.get_support()
    return np.asarray(found, dtype=bool)


def _merit(estimator: Any) -> Any:
    for name, sign in (("scores_", 1), ("feature_importances_", 1), ("ranking_", -1)):
        if hasattr(estimator, name):
            return sign * np.asarray(getattr(estimator, name), dtype=float)
    return np.zeros(len(_support(estimator)))

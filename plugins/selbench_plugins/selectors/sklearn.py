"""Any scikit-learn selector."""

import warnings
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from selbench import Dataset, Mask, Remark, Rng, Scorer, fit_estimator, prepare
from selbench_plugins._outside import Outside

_NONE_CHOSEN = "The selector chose no feature, so min_features were kept, which is no finding."


@dataclass(frozen=True)
class SklearnSelector(Outside):
    """Any selector with scikit-learn's interface, such as SelectKBest, Boruta or skrebate's."""

    group = "selector"
    searches = False
    example: ClassVar = {"estimator": "sklearn.feature_selection.SelectPercentile"}

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        split, estimator = prepare(rows, scale=self.scale), self.fresh(int(rng.integers(2**31)))
        fit_estimator(estimator, split.train, split.y, rows.classes, rows.groups)
        last = estimator[-1] if hasattr(estimator, "steps") else estimator
        support = _support(last, len(split.owner))
        if len(support) != len(split.owner):
            raise ValueError("the steps before the selector must keep the columns as they are")
        chosen = split.by_feature(support.astype(float))
        if not chosen.any():
            warnings.warn(_NONE_CHOSEN, Remark, stacklevel=1)
        merit = split.by_feature(np.nan_to_num(_merit(last, len(support)), nan=-np.inf))
        order = np.unique(merit, return_inverse=True)[1]
        # Merit matters only where the limits make us add or drop features.
        return scorer.limits.best(chosen + order / (2 * len(order)), int(chosen.sum()))


def _support(estimator: Any, width: int) -> Mask:
    if hasattr(estimator, "top_features_"):
        top = np.asarray(estimator.top_features_)
        return np.isin(np.arange(len(top)), top[: estimator.n_features_to_select])
    if hasattr(estimator, "k_feature_idx_") or hasattr(estimator, "best_idx_"):
        # mlxtend's selectors give positions.
        chosen = getattr(estimator, "k_feature_idx_", None) or estimator.best_idx_
        return np.isin(np.arange(width), chosen)
    found = estimator.support_ if hasattr(estimator, "support_") else estimator.get_support()
    return np.asarray(found, dtype=bool)


def _merit(estimator: Any, width: int) -> Any:
    for name, sign in (("scores_", 1), ("feature_importances_", 1), ("ranking_", -1)):
        if hasattr(estimator, name):
            return sign * np.asarray(getattr(estimator, name), dtype=float)
    return np.zeros(width)

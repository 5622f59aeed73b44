"""Recursive feature elimination (Guyon, Weston, Barnhill and Vapnik 2002)."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from selbench import Dataset, Floats, Rng, Scorer, Selection, option, prepare
from selbench.toolkit import Ranked
from selbench_plugins.classifiers.logistic import Logistic
from selbench_plugins.classifiers.svm import Svm
from selbench_plugins.rankers._columns import columns_in_turn

# From here down, columns go one at a time. Above it they go a fifth at a time.
_ONE_BY_ONE = 100


@dataclass(frozen=True)
class Rfe(Ranked):
    """Refit a model again and again, each time without its least important feature."""

    model: Literal["logistic", "svm", "forest"] = option("logistic", "what judges importance")

    imports = ("sklearn.linear_model", "sklearn.svm")

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        return self.top(partial(self._merit, seed=int(rng.integers(2**31))), scorer)

    def _merit(self, rows: Dataset, seed: int) -> Floats:
        split, model = prepare(rows, scale=True), self._model(seed)
        left = columns_in_turn(split, rows)
        dropped: list[int] = []
        while len(left) > 1:
            staying = len(left) - 1
            if len(left) > _ONE_BY_ONE:
                staying = max(_ONE_BY_ONE, len(left) * 4 // 5)
            importance = _importances(model.fit(split.train[:, left], split.y))
            best_first = np.argsort(-importance, kind="stable")
            dropped.extend(left[best_first[staying:]][::-1])
            left = left[np.sort(best_first[:staying])]
        lasted = np.argsort([*dropped, *left]).astype(float)
        return split.by_feature(lasted)

    def _model(self, seed: int) -> Any:
        if self.model != "forest":
            return (Logistic() if self.model == "logistic" else Svm("linear")).build(seed)
        from selbench_plugins.estimators import ForestClassifier

        return ForestClassifier(random_state=seed)


def _importances(model: Any) -> Floats:
    if hasattr(model, "coef_"):
        return np.asarray((model.coef_**2).sum(axis=0))
    return np.asarray(model.feature_importances_)

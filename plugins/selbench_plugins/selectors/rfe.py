"""Recursive feature elimination (Guyon, Weston, Barnhill and Vapnik 2002)."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from selbench import Dataset, Rng, Scorer, Selection, option, prepare
from selbench_plugins.classifiers.logistic import Logistic
from selbench_plugins.classifiers.svm import Svm
from selbench_plugins.selectors._ranked import Ranked

# From here down, columns go one at a time. Above it they go a fifth at a time.
_ONE_BY_ONE = 100


@dataclass(frozen=True)
class Rfe(Ranked):
    """Refit a model again and again, each time without its least important feature."""

    model: Literal["logistic", "svm", "forest"] = option("logistic", "what judges importance")

    imports = ("sklearn.feature_selection",)

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        from sklearn.feature_selection import RFE

        split, model = prepare(rows, scale=True), self._model(int(rng.integers(2**31)))
        left, lasted = np.arange(len(split.owner)), np.zeros(len(split.owner))
        while len(left) > 1:
            target = max(_ONE_BY_ONE, len(left) * 4 // 5) if len(left) > _ONE_BY_ONE else 1
            step = len(left) - target if target > 1 else 1
            found = RFE(model, n_features_to_select=target, step=step)
            found.fit(split.train[:, left], split.y)
            lasted[left] += found.ranking_.max() - found.ranking_
            left = left[found.support_]
        return self.top(split.by_feature(lasted), scorer)

    def _model(self, seed: int) -> Any:
        if self.model != "forest":
            return (Logistic() if self.model == "logistic" else Svm("linear")).build(seed)
        from selbench_plugins.estimators import ForestClassifier

        return ForestClassifier(random_state=seed)

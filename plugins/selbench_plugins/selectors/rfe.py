"""Recursive feature elimination (Guyon, Weston, Barnhill and Vapnik 2002)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from selbench import Dataset, Floats, Ints, PreparedSplit, Rng, Scorer, Selection, option, prepare
from selbench.toolkit import Ranked
from selbench_plugins.classifiers.logistic import Logistic
from selbench_plugins.classifiers.random_forest import RandomForest
from selbench_plugins.classifiers.svm import Svm
from selbench_plugins.rankers._columns import columns_in_turn

# From here down, columns go one at a time. Above it they go a fifth at a time.
_ONE_BY_ONE = 100


@dataclass(frozen=True)
class Rfe(Ranked):
    """Refit a model again and again, each time without its least important feature."""

    model: Literal["logistic", "svm", "forest"] = option("logistic", "what judges importance")

    @property
    def imports(self) -> tuple[str, ...]:
        if self.model == "svm":
            return ("sklearn.svm",)
        return Logistic.imports if self.model == "logistic" else RandomForest.imports

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        return self.top(partial(self._merit, seed=int(rng.integers(2**31))), scorer)

    def _merit(self, rows: Dataset, seed: int) -> Floats:
        split = prepare(rows, scale=True)
        present, y = np.unique(split.y, return_inverse=True)
        judge = self._judge(replace(split, y=y, n_classes=len(present)), seed)
        left = columns_in_turn(split, rows)
        dropped: list[int] = []
        while len(left) > 1:
            staying = len(left) - 1
            if len(left) > _ONE_BY_ONE:
                staying = max(_ONE_BY_ONE, len(left) * 4 // 5)
            best_first = np.argsort(-judge(left), kind="stable")
            dropped.extend(left[best_first[staying:]][::-1])
            left = left[np.sort(best_first[:staying])]
        lasted = np.argsort([*dropped, *left]).astype(float)
        return split.by_feature(lasted)

    def _judge(self, split: PreparedSplit, seed: int) -> Callable[[Ints], Floats]:
        """Return a function that fits the model to some columns, and gives their importances."""
        X, y = split.train, split.y
        if self.model == "svm":
            return lambda some: _squares(Svm("linear").build(seed).fit(X[:, some], y).coef_)
        if self.model == "logistic":
            from selbench_plugins.classifiers._logistic import logistic

            fit = logistic(split, 1.0, balanced=False).fit
            return lambda some: _squares(fit(some)[:, :-1])
        from selbench_plugins.estimators import ForestClassifier

        forest = ForestClassifier(random_state=seed)
        return lambda some: np.asarray(forest.fit(X[:, some], y).feature_importances_)


def _squares(weights: Floats) -> Floats:
    return np.asarray((weights**2).sum(axis=0))

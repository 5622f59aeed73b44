"""The compiled forest and k-means as ordinary scikit-learn classifiers."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from selbench import Floats, Ints


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    random_state: Any

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _require(self, name: str, holds: bool, allowed: str) -> None:
        if not holds:
            raise ValueError(
                f"{name} of {type(self).__name__} must be {allowed}, got {getattr(self, name)!r}"
            )

    def _require_choices(self, **choices: tuple[Any, ...]) -> None:
        for name, allowed in choices.items():
            self._require(name, getattr(self, name) in allowed, " or ".join(map(str, allowed)))

    def _training(self, X: Any, y: Any) -> tuple[Floats, Ints, int]:
        plain = (
            _is_plain(X) and type(y) is np.ndarray and y.dtype.kind == "i" and y.shape == (len(X),)
        )
        X, y = validate_data(self, X, y, dtype=np.float64, skip_check_array=plain)
        if not plain:
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        return X, codes, int(seed)

    def _testing(self, X: Any) -> Floats:
        if not hasattr(self, "classes_"):
            check_is_fitted(self)
        checked = validate_data(
            self, X, dtype=np.float64, reset=False, skip_check_array=_is_plain(X)
        )
        return np.asarray(checked)


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and int(value) >= 1


def _is_plain(X: Any) -> bool:
    """Say whether scikit-learn's checks, which cost as much as a small fit, are needless."""
    is_table = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
    return is_table and bool(np.isfinite(X).all())


class ForestClassifier(_Classifier):
    """A random forest of exact Gini trees. The parameters mean what scikit-learn's do.

    One differs: a row drawn twice for a tree counts twice towards `min_samples_leaf`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: str | int | float | None = "sqrt",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        bootstrap: bool = True,
        oob_score: bool = False,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.bootstrap = bootstrap
        self.oob_score = oob_score
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        from selbench_plugins.classifiers import _forest

        for name in ("n_estimators", "min_samples_leaf"):
            self._require(name, _is_count(getattr(self, name)), "a whole number from 1")
        depth, tries, weight = self.max_depth, self.max_features, self.class_weight
        self._require("max_depth", depth is None or _is_count(depth), "None or a whole number")
        is_share = isinstance(tries, Real) and 0 < float(tries) <= 1
        is_known = tries in ("sqrt", "log2", None) or _is_count(tries) or is_share
        self._require("max_features", is_known, "sqrt, log2, None, a count or a share")
        is_known = isinstance(weight, Mapping) or weight in ("balanced", None)
        self._require("class_weight", is_known, "balanced, a dict or None")
        self._require_choices(bootstrap=(True, False), oob_score=(True, False))
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True")
        X, y, seed = self._training(X, y)
        weights = np.ones(len(self.classes_))
        if self.class_weight is not None:
            given = compute_class_weight(
                self.class_weight, classes=self.classes_, y=self.classes_[y]
            )
            # A leaf whose rows all weigh nothing would have no class shares.
            weights = np.maximum(given, 1e-9 * given.max())
        growth = _forest.Growth(
            int(self.n_estimators),
            self.max_features or "all",
            self.max_depth,
            int(self.min_samples_leaf),
            bool(self.bootstrap),
            seed,
        )
        lots = _forest.RankedRows(X, y, weights).grow(np.arange(X.shape[1]), growth)
        self.trees_ = [trees.kept() for trees in lots]
        self.feature_importances_ = _forest.importances(self.trees_)
        if self.oob_score:
            self.oob_decision_function_ = _forest.probabilities(self.trees_, X, len(weights), True)
            self.oob_score_ = float(np.mean(self.oob_decision_function_.argmax(axis=1) == y))
        return self

    def predict_proba(self, X: Any) -> Floats:
        from selbench_plugins.classifiers import _forest

        rows = self._testing(X)
        return _forest.probabilities(self.trees_, rows, len(self.classes_), False)


class KMeansClassifier(_Classifier):
    """k-means with one cluster a class. The parameters are those of `classifier=kmeans`.

    `init_rows` count from 1. `cluster_centers_` are in the units of the features.
    """

    def __init__(
        self,
        *,
        distance: str = "euclidean",
        scale: bool = True,
        init: str = "means",
        init_rows: Any = None,
        label: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.distance = distance
        self.scale = scale
        self.init = init
        self.init_rows = init_rows
        self.label = label
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        from sklearn.preprocessing import StandardScaler

        from selbench_plugins.classifiers._kmeans import Clustering

        self._require_choices(
            distance=("euclidean", "cityblock"),
            scale=(True, False),
            init=("means", "random"),
            label=("auto", "majority", "start"),
        )
        X, y, seed = self._training(X, y)
        rows = [] if self.init_rows is None else [int(row) - 1 for row in self.init_rows]
        if any(not 0 <= row < len(X) for row in rows):
            raise ValueError(f"init_rows must be from 1 to {len(X)}, got {self.init_rows}")
        scaler = StandardScaler(with_mean=self.scale, with_std=self.scale)
        self.scaler_ = scaler.set_output(transform="default").fit(X)
        clustering = Clustering(self.scaler_.transform(X), y, self.init, rows, self.label, seed)
        self.clusters_ = clustering.fit(
            np.ones((1, X.shape[1]), bool), self.distance == "cityblock"
        )
        self.cluster_centers_ = self.scaler_.inverse_transform(self.clusters_.centres[0])
        return self

    def predict_proba(self, X: Any) -> Floats:
        from selbench_plugins.classifiers._kmeans import by_columns

        rows = self._testing(X)
        return np.asarray(self.clusters_.probabilities(by_columns(self.scaler_.transform(rows)))[0])

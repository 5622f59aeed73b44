"""Any selector as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from selbench.commands.keywords import nested
from selbench.config.schema import experiment_part
from selbench.contracts.arrays import Mask
from selbench.contracts.dataset import Dataset
from selbench.contracts.splits import Split
from selbench.evaluation.fold import select
from selbench.experiments.experiment import experiment_from
from selbench.experiments.method import method_for
from selbench.tables.frames import dataset_of, frame_columns


class FeatureSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Select features with a selbench selector, inside a `Pipeline` or on its own.

    `selector` and `classifier` are names, `{"name": ..., options}` or objects; None is the default.
    `settings` holds any other keyword of `run`. Once fitted it has `support_` and `search_score_`.
    """

    def __init__(
        self,
        selector: Any = None,
        classifier: Any = None,
        *,
        metric: str = "auto",
        budget: int | None = None,
        max_features: int | None = None,
        seed: int = 0,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.selector = selector
        self.classifier = classifier
        self.metric = metric
        self.budget = budget
        self.max_features = max_features
        self.seed = seed
        self.settings = settings

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search within these rows. Rows with equal `groups` stay together in the inner splits."""
        dataset = self._dataset(X, y, groups)
        keywords = self.get_params(deep=False)
        keywords |= (keywords.pop("settings") or {}) | {"dataset": dataset}
        experiment = experiment_from(
            experiment_part(nested(keywords | {"protocol": "resubstitution"}))
        )
        everything = Split(np.arange(dataset.n_rows), np.arange(0))
        search, _ = select(dataset, everything, method_for(experiment, dataset))
        self.support_ = np.isin(np.arange(dataset.n_features), search.selected)
        self.search_score_ = search.score
        return self

    def _dataset(self, X: Any, y: Any, groups: Any) -> Dataset:
        is_frame = hasattr(X, "columns")
        mixed = is_frame and any(
            values.dtype.kind not in "iuf" for _, values in frame_columns(X)[0]
        )
        checks = {"ensure_all_finite": "allow-nan", "ensure_min_samples": 2}
        checked, y = validate_data(self, X, y, skip_check_array=mixed, **({} if mixed else checks))
        check_classification_targets(y)
        # Every column stays a candidate, so that the mask fits the caller's table.
        width = self.n_features_in_
        columns = {"keep": range(1, width + 1), "nominal": width + 1}
        return dataset_of(X if is_frame else checked, np.asarray(y), groups=groups, **columns)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

"""Any scikit-learn classifier."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from selbench import Context, Unfit, UserError
from selbench_plugins._outside import Outside


@dataclass(frozen=True)
class SklearnClassifier(Outside):
    """Any classifier with scikit-learn's interface, pipelines and GridSearchCV included."""

    group = "classifier"
    example: ClassVar = {"estimator": "sklearn.tree.ExtraTreeClassifier"}

    def check(self, context: Context) -> None:
        from sklearn.base import is_classifier

        estimator = self.fresh(0)
        if hasattr(estimator, "__sklearn_tags__") and not is_classifier(estimator):
            raise UserError(f"classifier.estimator must be a classifier, got {self.estimator}")
        if "log_loss" in context.metrics and not hasattr(estimator, "predict_proba"):
            raise Unfit(f"{self.estimator} gives no probabilities for log_loss; use metric=roc_auc")

    def with_tuned(self, values: Mapping[str, Any]) -> Self:
        """A grid names the estimator's parameters."""
        own = {name.removeprefix("params."): value for name, value in values.items()}
        return replace(self, params=self.params | own)

    def build(self, seed: int) -> Any:
        return self.fresh(seed)

"""A support vector machine."""

from dataclasses import dataclass
from typing import Any, Literal

from selbench import Context, Unfit, option


@dataclass(frozen=True)
class Svm:
    """A support vector machine. It gives margins, so it has no log loss."""

    kernel: Literal["rbf", "linear", "poly", "sigmoid"] = option("rbf", "the kernel")
    C: float = option(1.0, "inverse strength of the penalty", above=0)
    gamma: Literal["scale", "auto"] | float = option("scale", "the kernel's coefficient", above=0)
    class_weight: Literal["balanced"] | None = option(None, "balanced weighs the classes equally")
    scale: bool = option(True, "standardise the features first")

    quick = coded_labels = True

    @property
    def imports(self) -> tuple[str, ...]:
        return ("selbench_plugins.classifiers._svm" if self._is_compiled else "sklearn.svm",)

    @property
    def _is_compiled(self) -> bool:
        return self.kernel in ("rbf", "linear")

    @property
    def tuning_grid(self) -> dict[str, tuple[Any, ...]]:
        if self.kernel == "linear":
            return {"C": (1, 0.1, 0.01, 10)}
        return {"C": (1, 10, 0.1, 100), "gamma": ("scale", 0.001, 0.01, 0.1)}

    def check(self, context: Context) -> None:
        if "log_loss" in context.metrics:
            raise Unfit("classifier=svm gives no probabilities for log_loss; use metric=roc_auc")

    def build(self, seed: int) -> Any:
        if not self._is_compiled:
            from sklearn.svm import SVC

            return SVC(
                kernel=self.kernel, C=self.C, gamma=self.gamma, class_weight=self.class_weight
            )
        from selbench_plugins.classifiers._svm_estimator import SvmEstimator

        return SvmEstimator(self.kernel, self.C, self.gamma, self.class_weight)

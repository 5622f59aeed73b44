"""Logistic regression."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from selbench import option


@dataclass(frozen=True)
class Logistic:
    """scikit-learn's logistic regression, with an L2 penalty."""

    C: float = option(1.0, "inverse strength of the penalty", above=0)
    class_weight: Literal["balanced"] | None = option(None, "balanced weighs the classes equally")
    scale: bool = option(True, "standardise the features first")

    quick = coded_labels = True
    tuning_grid: ClassVar = {"C": (1, 0.1, 10, 0.01, 100, 0.001)}

    def build(self, seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.C, class_weight=self.class_weight, max_iter=1000)

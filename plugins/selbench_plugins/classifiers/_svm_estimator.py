"""The compiled support vector machine, with as much of an estimator's methods as selbench calls."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from selbench import Floats, Ints
from selbench_plugins.classifiers._svm import Gamma, Machines, Trainer, new_rows


@dataclass(eq=False)
class SvmEstimator:
    """Its classes are 0, 1 and so on. It checks no input, which would cost more than the fit."""

    kernel: str
    C: float
    gamma: Gamma
    class_weight: str | None
    machines: Machines = field(init=False, repr=False)

    def get_params(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kernel", "C", "gamma", "class_weight")}

    def set_params(self, **values: Any) -> Self:
        vars(self).update(values)
        return self

    def fit(self, X: Floats, y: Ints) -> Self:
        trainer = Trainer(X, y, self.kernel, self.C, balanced=self.class_weight is not None)
        self.machines = trainer.fit(np.arange(X.shape[1]), self.gamma)
        return self

    def predict(self, X: Floats) -> Ints:
        return self.machines(new_rows(X))[0]

    def decision_function(self, X: Floats) -> Floats:
        return self.machines(new_rows(X))[1]

    @property
    def coef_(self) -> Floats:
        return self.machines.weights()

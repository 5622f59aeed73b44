"""k nearest neighbours."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from selbench import BatchPredictor, Floats, Mask, PreparedSplit, option


@dataclass(frozen=True)
class Knn:
    """k nearest neighbours, compiled."""

    k: int = option(5, "number of neighbours", at_least=1)
    distance: Literal["euclidean", "cityblock"] = option("euclidean", "how nearness is measured")
    weights: Literal["uniform", "distance"] = option("uniform", "equal votes, or by 1 / distance")
    scale: bool = option(True, "standardise the features first")

    quick = True
    imports = ("selbench_plugins.classifiers._knn_kernel",)

    def batch(self, split: PreparedSplit) -> BatchPredictor:
        from selbench_plugins.classifiers._knn_kernel import neighbours

        by_column, y = np.array(split.train.T, order="C"), split.y.astype(np.int64)
        test, n_classes, cityblock = split.test, split.n_classes, self.distance == "cityblock"
        # The kernel's Euclidean distances are squared.
        power = 0.0 if self.weights == "uniform" else 1.0 if cityblock else 0.5
        rule = (min(self.k, len(y)), cityblock, power)

        def predict(masks: Mask) -> Floats:
            shares = np.zeros((len(masks), len(test), n_classes))
            neighbours(by_column, y, test, masks, rule, shares)
            return shares

        return predict

"""k nearest neighbours."""

from dataclasses import dataclass
from typing import ClassVar, Literal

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
    tuning_grid: ClassVar = {"k": (5, 9, 15, 25, 51, 3, 1), "weights": ("uniform", "distance")}
    imports = ("selbench_plugins.classifiers._knn_kernel",)

    def batch(self, split: PreparedSplit) -> BatchPredictor:
        from selbench_plugins.classifiers._knn_kernel import arranged, neighbours

        rows, standing = arranged(split.train, split.y, split.n_classes), _standing(split)
        test, n_classes, cityblock = split.test, split.n_classes, self.distance == "cityblock"
        # The kernel's Euclidean distances are squared.
        power = 0.0 if self.weights == "uniform" else 1.0 if cityblock else 0.5
        rule = (min(self.k, len(split.y)), cityblock, power)

        def predict(masks: Mask) -> Floats:
            shares = np.zeros((len(masks), len(test), n_classes))
            neighbours(rows, standing, test, masks, rule, shares)
            return shares

        return predict


def _standing(split: PreparedSplit) -> Floats:
    """Rank the classes for an even vote: by size, then by their values, never by row order."""
    sizes = np.bincount(split.y, minlength=split.n_classes)
    sums = np.bincount(split.y, split.train.sum(axis=1), minlength=split.n_classes)
    return np.lexsort((sums.round(6), sizes)).argsort().astype(float)

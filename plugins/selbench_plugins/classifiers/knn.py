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
        from selbench_plugins.classifiers._knn_kernel import neighbours, rough_scale, tiled

        train = np.require(split.train, np.float64, ["C", "W"])
        y = np.array(split.y, np.int64)
        standing, tiles, k = _standing(split), tiled(split.test), min(self.k, len(y))
        options = k, self.distance == "cityblock", self.weights == "distance", rough_scale(train, k)
        shape = len(split.test), split.n_classes

        def predict(masks: Mask) -> Floats:
            shares = np.empty((len(masks), *shape))
            if shares.size:
                neighbours(train, y, standing, tiles, options, np.ascontiguousarray(masks), shares)
            return shares

        return predict


def _standing(split: PreparedSplit) -> Floats:
    """Rank the classes for an even vote: by size, then by their values, never by row order."""
    sizes = np.bincount(split.y, minlength=split.n_classes)
    sums = np.bincount(split.y, np.einsum("ij->i", split.train), minlength=split.n_classes)
    return np.lexsort((sums.round(6), sizes)).argsort().astype(float)

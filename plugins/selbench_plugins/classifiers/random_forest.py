"""Breiman's random forest, on the compiled kernel."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from selbench import BatchPredictor, Floats, Mask, PreparedSplit, option


@dataclass(frozen=True)
class ForestOptions:
    trees: int = option(100, "number of trees", at_least=1, at_most=100_000)
    max_features: Literal["sqrt", "log2", "all"] | int = option(
        "sqrt", "features that a split chooses from", at_least=1
    )
    max_depth: int | None = option(None, "most splits on the way to a leaf", at_least=1)
    min_leaf: int = option(1, "fewest rows in a leaf", at_least=1)
    bootstrap: bool = option(True, "grow each tree on a bootstrap sample")
    class_weight: Literal["balanced"] | None = option(None, "balanced weighs the classes equally")

    quick = True

    @property
    def out_of_bag(self) -> bool:
        return self.bootstrap


@dataclass(frozen=True)
class RandomForest(ForestOptions):
    """A random forest of exact Gini trees, compiled."""

    imports = ("selbench_plugins.classifiers._forest",)

    def batch(self, split: PreparedSplit) -> BatchPredictor:
        from selbench_plugins.classifiers import _forest

        k, test, out_of_bag = split.n_classes, split.test, split.out_of_bag
        weights = _forest.balanced_weights(split.y, k) if self.class_weight else np.ones(k)
        rows = _forest.RankedRows(split.train, split.y, weights)
        growth = _forest.Growth(
            self.trees, self.max_features, self.max_depth, self.min_leaf, self.bootstrap, split.seed
        )

        def predict(masks: Mask) -> Floats:
            forests = (rows.grow(np.flatnonzero(mask), growth) for mask in masks)
            return np.array([_forest.probabilities(f, test, k, out_of_bag) for f in forests])

        return predict

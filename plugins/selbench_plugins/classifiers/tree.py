"""One decision tree."""

from dataclasses import dataclass
from typing import Literal

from selbench import BatchPredictor, PreparedSplit, option
from selbench_plugins.classifiers.random_forest import RandomForest


@dataclass(frozen=True)
class Tree:
    """One exact Gini tree (CART), on the forest's kernel."""

    max_depth: int | None = option(None, "most splits on the way to a leaf", at_least=1)
    min_leaf: int = option(1, "fewest rows in a leaf", at_least=1)
    class_weight: Literal["balanced"] | None = option(None, "balanced weighs the classes equally")

    quick = True
    imports = RandomForest.imports

    def batch(self, split: PreparedSplit) -> BatchPredictor:
        alone = RandomForest(1, "all", self.max_depth, self.min_leaf, False, self.class_weight)
        return alone.batch(split)

"""Data whose true features are known."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, UserError, option
from selbench.tables import MOST_CELLS


@dataclass(frozen=True)
class Synthetic:
    """Gaussian features in random order: relevant, redundant and noise."""

    rows: int = option(300, "number of rows", at_least=4)
    relevant: int = option(5, "features whose mean depends on the class", at_least=0)
    redundant: int = option(5, "noisy copies of relevant features", at_least=0)
    noise: int = option(40, "features that have nothing to do with the class", at_least=0)
    shift: float = option(1.0, "gap between neighbouring class means, in sd", at_least=0)
    classes: int = option(2, "number of classes, equal in size", at_least=2)
    seed: int = option(0, "decides the data, apart from the experiment's seed", at_least=0)

    def load(self) -> Dataset:
        redundant = self.redundant if self.relevant else 0
        width = self.relevant + redundant + self.noise
        if not 0 < width * self.rows <= MOST_CELLS or self.rows < 2 * self.classes:
            raise UserError(
                f"dataset=synthetic needs a feature, two rows a class, and at most {MOST_CELLS:,} "
                "cells"
            )
        rng = np.random.default_rng(self.seed)
        y = rng.permutation(self.rows) % self.classes
        X, places = rng.standard_normal((self.rows, width)), rng.permutation(width)
        relevant = places[: self.relevant]
        for j in relevant:
            X[:, j] += self.shift * rng.permutation(self.classes)[y]
        for i, j in enumerate(places[self.relevant : self.relevant + redundant]):
            X[:, j] = X[:, relevant[i % self.relevant]] + X[:, j] / 2
        true = tuple(f"x{j + 1}" for j in sorted(relevant))
        return Dataset.from_labels("synthetic", X, y, relevant=true)

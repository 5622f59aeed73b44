"""The univariate marginal distribution algorithm (Mühlenbein 1997)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from selbench import Dataset, Mask, Rng, Scorer, option
from selbench.toolkit import coin_flips
from selbench_plugins.selectors._rivals import (
    MOST_AGENTS,
    References,
    Rival,
    article,
    iterations_option,
)


@dataclass(frozen=True)
class Umda(Rival):
    """UMDA: draw each feature as often as the fittest subsets had it (Mühlenbein 1997)."""

    population: int = option(100, "subsets in a generation", at_least=2, at_most=MOST_AGENTS)
    usual_iterations = 30
    iterations: int | None = iterations_option(usual_iterations)
    selected: float = option(0.5, "share of a generation that shapes the next", above=0, at_most=1)
    margins: bool = option(True, "keep each chance 1 / features away from 0 and from 1")

    references: ClassVar[References] = {
        "muhlenbein1997": article(
            "Mühlenbein, Heinz",
            "The Equation for Response to Selection and Its Use for Prediction",
            "Evolutionary Computation",
            "5 303-346 1997",
        )
    }

    @property
    def size(self) -> int:
        return self.population

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        parents = math.ceil(self.selected * self.population)
        margin = min(1 / rows.n_features, 0.5) if self.margins else 0.0
        masks = coin_flips(self.population, scorer.limits, rng)
        fitness = scorer(masks)
        for _ in self.steps(scorer):
            fittest = masks[np.argsort(-fitness, kind="stable")[:parents]]
            chances = fittest.mean(axis=0).clip(margin, 1 - margin)
            masks = coin_flips(self.population, scorer.limits, rng, chances)
            fitness = scorer(masks)
        return scorer.best

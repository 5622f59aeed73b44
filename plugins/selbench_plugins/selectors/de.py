"""Differential evolution (Storn and Price 1997), from pymoo, with a threshold on each position."""

from dataclasses import dataclass
from typing import ClassVar

from selbench import Dataset, Floats, Mask, Rng, Scorer, option
from selbench.toolkit import drive, thresholded
from selbench_plugins.selectors._rivals import (
    MOST_AGENTS,
    References,
    Rival,
    article,
    iterations_option,
)


@dataclass(frozen=True)
class De(Rival):
    """Differential evolution, DE/rand/1/bin (Storn and Price 1997), with a threshold."""

    population: int = option(50, "vectors in a generation", at_least=4, at_most=MOST_AGENTS)
    usual_iterations = 60
    iterations: int | None = iterations_option(usual_iterations)
    weight: float = option(0.5, "weight of the difference of two vectors, F", above=0, at_most=2)
    crossover: float = option(0.9, "chance that a gene is the mutant's, CR", at_least=0, at_most=1)
    threshold: float = option(0.5, "position above which a feature is kept", above=0, below=1)

    imports = ("selbench.toolkit.operators", "pymoo.algorithms.soo.nonconvex.de", "scipy.spatial")
    references: ClassVar[References] = {
        "storn1997": article(
            "Storn, Rainer and Price, Kenneth",
            "Differential Evolution - A Simple and Efficient Heuristic for Global Optimization "
            "over Continuous Spaces",
            "Journal of Global Optimization",
            "11 341-359 1997",
        )
    }

    @property
    def size(self) -> int:
        return self.population

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        from pymoo.algorithms.soo.nonconvex.de import DE

        def losses(positions: Floats) -> Floats:
            return -scorer(thresholded(positions, scorer.limits, self.threshold))

        # pymoo adds a polynomial mutation, which the paper does not have.
        rates = {"F": self.weight, "CR": self.crossover, "prob_mut": 0.0}
        search = DE(self.population, variant="DE/rand/1/bin", **rates)
        drive(search, losses, (rows.n_features, 1), self.steps(scorer), rng)
        return scorer.best

"""Simulated annealing over subsets, as Kuhn and Johnson (2013) give it and caret's safs does."""

import math
from dataclasses import dataclass
from typing import ClassVar

from selbench import Dataset, Mask, Rng, Scorer, option
from selbench.toolkit import coin_flips
from selbench_plugins.selectors._rivals import References, Rival, article, iterations_option


@dataclass(frozen=True)
class Annealing(Rival):
    """Simulated annealing, in the form of Kuhn and Johnson (2013)."""

    usual_iterations = 500
    iterations: int | None = iterations_option(usual_iterations)
    start: float = option(0.2, "chance that the first subset has a feature", above=0, at_most=1)
    change: float = option(
        0.01, "a step flips one feature, and this share of the most allowed", at_least=0, below=1
    )

    references: ClassVar[References] = {
        "kuhn2013": {
            "type": "book",
            "author": "Kuhn, Max and Johnson, Kjell",
            "title": "Applied Predictive Modeling",
            "publisher": "Springer",
            "year": "2013",
        },
        "kirkpatrick1983": article(
            "Kirkpatrick, S. and Gelatt, C. D. and Vecchi, M. P.",
            "Optimization by Simulated Annealing",
            "Science",
            "220 671-680 1983",
        ),
    }

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        limits = scorer.limits
        free = (~limits.keep).nonzero()[0]
        flips = min(1 + int(self.change * limits.most), len(free))
        here = coin_flips(1, limits, rng, self.start)
        fitness = float(scorer(here)[0])
        for elapsed in self.steps(scorer):
            near = here.copy()
            near[0, rng.permutation(free)[:flips]] ^= True
            near = limits.repair(near, rng)
            found = float(scorer(near)[0])
            # The step's number, on a schedule that is stretched or squeezed to fit a budget.
            step = 1 + elapsed * (self.iterations or self.usual_iterations)
            if rng.random() < _acceptance(fitness, found, step):
                here, fitness = near, found
        return scorer.best


def _acceptance(old: float, new: float, step: float) -> float:
    """The temperature is 1 / step, and a loss counts as a share of the old fitness."""
    if new >= old:
        return 1.0
    return math.exp(-step * (old - new) / abs(old)) if old else 0.0

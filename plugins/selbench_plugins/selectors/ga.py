"""A genetic algorithm with the operators and settings of Hussein (2018)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from selbench import Dataset, Floats, Mask, Rng, Scorer
from selbench_plugins.selectors._breeding import Breeding

# Far below any real gap in fitness: it only lets the smaller of two equals win.
_SIZE_NUDGE = 1e-11


@dataclass(frozen=True)
class GeneticAlgorithm(Breeding):
    """A genetic algorithm that returns the best subset it ever saw."""

    imports = ("selbench_plugins.selectors._evolution", "pymoo.algorithms.soo.nonconvex.ga")

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        from pymoo.algorithms.soo.nonconvex.ga import GA
        from pymoo.operators.selection.tournament import TournamentSelection

        from selbench_plugins.selectors._evolution import Fittest, evolve, fitter

        def losses(masks: Mask) -> Floats:
            return np.asarray(_SIZE_NUDGE * masks.mean(axis=1) - scorer(masks))

        algorithm = partial(GA, selection=TournamentSelection(fitter), survival=Fittest())
        evolve(algorithm, self, losses, 1, scorer, rng)
        return scorer.best

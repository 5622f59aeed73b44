"""A genetic algorithm with the operators and settings of Hussein (2018)."""

from dataclasses import dataclass

from selbench import Dataset, Mask, Rng, Scorer
from selbench.toolkit import Breeding


@dataclass(frozen=True)
class GeneticAlgorithm(Breeding):
    """A genetic algorithm that returns the best subset it ever saw."""

    imports = ()

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        self.evolve(scorer, rng)
        return scorer.best

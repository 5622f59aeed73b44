"""MOEA/D (Zhang and Li 2007), from pymoo, with that paper's operators for bit strings."""

from dataclasses import dataclass
from typing import ClassVar

from selbench import Rng, Scorer, option
from selbench.toolkit import coin_flips, drive
from selbench_plugins.selectors._fronts import FrontSearch, directions
from selbench_plugins.selectors._rivals import References, Rival, article, iterations_option

# pymoo holds the distances between all pairs of weight vectors.
_MOST_SUBPROBLEMS = 5000


@dataclass(frozen=True)
class Moead(FrontSearch, Rival):
    """MOEA/D (Zhang and Li 2007): a front, from one subproblem for each mix of the objectives."""

    population: int = option(150, "most subproblems", at_least=2, at_most=_MOST_SUBPROBLEMS)
    usual_iterations = 20
    iterations: int | None = iterations_option(usual_iterations)
    neighbours: int = option(10, "subproblems that mate and share children, T", at_least=2)
    mutation: float = option(0.01, "chance that each gene flips", at_least=0, at_most=1)

    example: ClassVar = {"population": 10, "iterations": 3}
    imports = (
        "selbench.toolkit.operators",
        "selbench_plugins.selectors._bit_operators",
        "pymoo.algorithms.moo.moead",
        "pymoo.util.ref_dirs",
    )
    references: ClassVar[References] = {
        "zhang2007": article(
            "Zhang, Qingfu and Li, Hui",
            "MOEA/D: A Multiobjective Evolutionary Algorithm Based on Decomposition",
            "IEEE Transactions on Evolutionary Computation",
            "11 712-731 2007",
        )
    }

    @property
    def size(self) -> int:
        return self.population

    def explore(self, scorer: Scorer, rng: Rng) -> None:
        from pymoo.algorithms.moo.moead import MOEAD
        from pymoo.decomposition.tchebicheff import Tchebicheff
        from pymoo.operators.crossover.pntx import SinglePointCrossover

        from selbench_plugins.selectors._bit_operators import FlipAndRepair

        limits, shape = scorer.limits, (len(scorer.limits.keep), len(self.objectives))
        weights = directions(len(self.objectives), self.population)
        search = MOEAD(
            weights,
            n_neighbors=self.neighbours,
            decomposition=Tchebicheff(),
            prob_neighbor_mating=1.0,
            sampling=coin_flips(len(weights), limits, rng),
            # One gene has no point to cut at.
            crossover=SinglePointCrossover(prob=1.0 if shape[0] > 1 else 0.0),
            mutation=FlipAndRepair(self.mutation, limits),
        )
        drive(search, scorer.objectives, shape, self.steps(scorer), rng)

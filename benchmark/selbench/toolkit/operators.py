"""pymoo's algorithms, on masks and against the scorer."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.config import Config
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.core.survival import Survival
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.selection.tournament import TournamentSelection

from selbench.api.arrays import Floats, Ints, Mask, Rng
from selbench.api.components import Scorer, trait
from selbench.api.selection import SearchOver

if TYPE_CHECKING:
    from selbench.toolkit.breeding import Breeding

Config.warnings["not_compiled"] = False

_GENES = 2
_TRIES_FOR_A_NEW_SUBSET = 6
# pymoo's crowding and normalising need finite losses.
_WORST = 1e6
# Far below any real gap in fitness: it only lets the smaller of two equals win.
_SIZE_NUDGE = 1e-11


def evolve(algorithm: Callable[..., Any], breeding: "Breeding", scorer: Scorer, rng: Rng) -> None:
    n_objectives = len(trait(breeding, "objectives"))

    def losses(masks: Mask) -> Floats:
        if n_objectives:
            return scorer.objectives(masks)
        return np.asarray(_SIZE_NUDGE * masks.mean(axis=1) - scorer(masks))

    width = len(scorer.limits.keep)
    if breeding.start == "spread":
        first = scorer.limits.sample(breeding.population, rng)
    else:
        first = scorer.limits.repair(rng.random((breeding.population, width)) < 0.5, rng)
    search = algorithm(
        pop_size=breeding.population,
        sampling=first,
        crossover=UniformCrossover(prob=breeding.crossover),
        mutation=_Mutation(breeding, scorer),
        # The scorer's memo makes repeats free, and pymoo's check would cost more than the scoring.
        eliminate_duplicates=False,
    )
    problem = _Subsets(losses, n_var=width, n_obj=n_objectives or 1, xl=0, xu=1, vtype=bool)
    search.setup(
        problem, termination=("n_gen", breeding.generations), seed=int(rng.integers(2**31))
    )
    with suppress(SearchOver):
        while search.has_next():
            search.next()


class _Subsets(Problem):  # type: ignore[misc]
    def __init__(self, losses: Callable[[Mask], Floats], **shape: Any) -> None:
        super().__init__(**shape)
        self._losses = losses

    def _evaluate(self, masks: Mask, out: dict[str, Any], *_: Any, **__: Any) -> None:
        out["F"] = np.minimum(self._losses(masks), _WORST)


class _Fittest(Survival):  # type: ignore[misc]
    """pymoo's survival of the fittest, without its costly look at constraints."""

    def __init__(self) -> None:
        super().__init__(filter_infeasible=False)

    def _do(self, _: Any, population: Any, *, n_survive: int, **__: Any) -> Any:
        return population[np.argsort(_losses_of(population), kind="stable")[:n_survive]]


def _fitter(population: Any, pairs: Ints, **_: Any) -> Ints:
    """Decide all binary tournaments at once. Pairs come in random order, which settles ties."""
    loss = _losses_of(population)
    return np.where(loss[pairs[:, 1]] < loss[pairs[:, 0]], pairs[:, 1], pairs[:, 0])


def tournament_ga(**settings: Any) -> Any:
    return GA(selection=TournamentSelection(_fitter), survival=_Fittest(), **settings)


def _losses_of(population: Any) -> Floats:
    return np.array([individual.F[0] for individual in population])


class _Mutation(Mutation):  # type: ignore[misc]
    """Mutates some children, and brings all of them within the limits."""

    def __init__(self, breeding: "Breeding", scorer: Scorer) -> None:
        super().__init__(prob=1.0)
        self._breeding, self._scorer = breeding, scorer

    def _do(self, _: Any, masks: Mask, *, random_state: Rng, **__: Any) -> Mask:
        rng, limits = random_state, self._scorer.limits
        chosen = rng.random(len(masks)) < self._breeding.mutation
        masks[chosen] = self._mutated(masks[chosen], rng)
        masks = limits.repair(masks, rng)
        for _try in range(0 if self._breeding.revisit else _TRIES_FOR_A_NEW_SUBSET):
            if not (seen := self._scorer.known(masks) | _repeats(masks)).any():
                break
            masks[seen] = limits.repair(_step(masks[seen], rng), rng)
        return masks

    def _mutated(self, masks: Mask, rng: Rng) -> Mask:
        if self._breeding.flip == "any":
            genes = rng.random(masks.shape).argsort(axis=1)[:, :_GENES]
            masks[np.arange(len(masks))[:, None], genes] ^= True
            return masks
        for _ in range(_GENES):
            masks = _step(masks, rng)
        return masks


def _step(masks: Mask, rng: Rng) -> Mask:
    """Add one feature or drop one, with even odds at any size, so that size does not drift."""
    drop = rng.random((len(masks), 1)) < 0.5
    genes = (rng.random(masks.shape, dtype=np.float32) + (masks == drop)).argmax(axis=1)
    masks[np.arange(len(masks)), genes] ^= True
    return masks


def _repeats(masks: Mask) -> Mask:
    first: dict[bytes, int] = {}
    packed = np.packbits(masks, axis=1)
    return np.array([first.setdefault(row.tobytes(), i) != i for i, row in enumerate(packed)])

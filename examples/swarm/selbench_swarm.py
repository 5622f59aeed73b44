"""Binary particle swarm selection (Kennedy and Eberhart 1997), as a selbench plugin."""

from dataclasses import dataclass

import numpy as np

import selbench

SELBENCH_API = 1


@dataclass(frozen=True)
class Swarm:
    """A binary particle swarm."""

    particles: int = selbench.option(30, "size of the swarm", at_least=2)
    steps: int = selbench.option(100, "moves of the swarm", at_least=1)
    inertia: float = selbench.option(0.9, "share of its velocity that a particle keeps", at_least=0)
    pull: float = selbench.option(2.0, "pull of a particle's best, and of the swarm's", at_least=0)

    def expected_subsets(self, limits: selbench.Limits) -> int:
        return self.particles * (self.steps + 1)

    def select(
        self, rows: selbench.Dataset, scorer: selbench.Scorer, rng: selbench.Rng
    ) -> selbench.Mask:
        masks = scorer.limits.sample(self.particles, rng)
        velocity = np.where(masks, 2.0, -2.0)
        own, own_fitness = masks.copy(), scorer(masks)
        for _ in range(self.steps):
            velocity *= self.inertia
            for best in (own, scorer.best):
                velocity += self.pull * rng.random(masks.shape) * (best.astype(float) - masks)
            # The bound keeps every bit free to flip now and then.
            velocity = velocity.clip(-6, 6)
            masks = scorer.limits.repair(rng.random(masks.shape) < 1 / (1 + np.exp(-velocity)), rng)
            fitness = scorer(masks)
            better = fitness > own_fitness
            own[better], own_fitness[better] = masks[better], fitness[better]
        return scorer.best


@selbench.hookimpl
def selbench_selectors() -> selbench.Components:
    return {"swarm": Swarm}

"""The options that the evolutionary selectors share."""

from dataclasses import dataclass
from typing import Literal

from selbench import Limits, option


@dataclass(frozen=True)
class Breeding:
    population: int = option(50, "subsets in a generation", at_least=2, at_most=100_000)
    generations: int = option(60, "generations, the first included", at_least=1)
    crossover: float = option(0.8, "chance of uniform crossover for a pair", at_least=0, at_most=1)
    mutation: float = option(
        0.2, "chance that a child has two genes flipped", at_least=0, at_most=1
    )
    start: Literal["spread", "uniform"] = option(
        "spread", "first sizes spread log-uniformly, or each feature in with chance one half"
    )
    flip: Literal["balanced", "any"] = option(
        "balanced", "a flip adds or drops with even odds, or hits any gene and so drifts to half"
    )
    revisit: bool = option(
        False, "let a child repeat a subset that was scored, instead of mutating it until it is new"
    )

    def expected_subsets(self, limits: Limits) -> int:
        return min(self.population * self.generations, 1 << min(len(limits.keep), 60))

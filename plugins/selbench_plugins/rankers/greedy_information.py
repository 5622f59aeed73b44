"""Rankers that pick one feature at a time, by its information beside that of the earlier picks."""

from dataclasses import dataclass
from typing import ClassVar

from selbench import Dataset, Floats, Rng, option
from selbench_plugins.rankers._chance import informative_leader
from selbench_plugins.rankers.information_gain import KERNEL


@dataclass(frozen=True)
class _Greedy:
    picks: int = option(
        100, "features to pick one by one; the rest follow by their last scores", at_least=1
    )

    rule: ClassVar[str]
    quick = True
    imports = (*KERNEL, "selbench_plugins.rankers._greedy")

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._greedy import greedy_merits

        return greedy_merits(rows, self.rule, self.picks)

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return informative_leader(rows, merit)


@dataclass(frozen=True)
class Mrmr(_Greedy):
    """Relevance to the class, less the mean redundancy with the features ranked before."""

    rule = "mrmr"


@dataclass(frozen=True)
class Jmi(_Greedy):
    """Joint information about the class, summed over pairs with each feature ranked before."""

    rule = "jmi"


@dataclass(frozen=True)
class Cmim(_Greedy):
    """The least that a feature adds about the class to any one feature ranked before."""

    rule = "cmim"

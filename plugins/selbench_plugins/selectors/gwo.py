"""The binary grey wolf optimiser: bGWO2 of Emary, Zawbaa and Hassanien (2016)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from selbench import Dataset, Floats, Mask, Rng, Scorer, option
from selbench.toolkit import coin_flips
from selbench_plugins.selectors._rivals import (
    MOST_AGENTS,
    References,
    Rival,
    article,
    iterations_option,
    steep,
)

_LEADERS = 3


@dataclass(frozen=True)
class Gwo(Rival):
    """The binary grey wolf optimiser, bGWO2 (Emary, Zawbaa and Hassanien 2016)."""

    wolves: int = option(8, "size of the pack", at_least=_LEADERS, at_most=MOST_AGENTS)
    usual_iterations = 70
    iterations: int | None = iterations_option(usual_iterations)

    references: ClassVar[References] = {
        "emary2016": article(
            "Emary, E. and Zawbaa, Hossam M. and Hassanien, Aboul Ella",
            "Binary grey wolf optimization approaches for feature selection",
            "Neurocomputing",
            "172 371-381 2016",
        ),
        "mirjalili2014": article(
            "Mirjalili, Seyedali and Mirjalili, Seyed Mohammad and Lewis, Andrew",
            "Grey Wolf Optimizer",
            "Advances in Engineering Software",
            "69 46-61 2014",
        ),
    }

    @property
    def size(self) -> int:
        return self.wolves

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        pack = coin_flips(self.wolves, scorer.limits, rng)
        leaders, merits = _leading(pack, scorer(pack))
        for elapsed in self.steps(scorer):
            a, ahead = 2 * (1 - elapsed), leaders[:, None].astype(float)
            r1, r2 = rng.random((2, _LEADERS, *pack.shape))
            aims = ahead - a * (2 * r1 - 1) * np.abs(2 * r2 * ahead - pack)
            pack = coin_flips(self.wolves, scorer.limits, rng, steep(aims.mean(axis=0)))
            leaders, merits = _leading(
                np.concatenate([leaders, pack]), np.concatenate([merits, scorer(pack)])
            )
        return scorer.best


def _leading(masks: Mask, fitness: Floats) -> tuple[Mask, Floats]:
    """Return alpha, beta and delta: the fittest subsets that differ. Of equals, the earlier."""
    first: dict[bytes, int] = {}
    for i in np.argsort(-fitness, kind="stable").tolist():
        first.setdefault(masks[i].tobytes(), i)
        if len(first) == _LEADERS:
            break
    leaders = (list(first.values()) * _LEADERS)[:_LEADERS]
    return masks[leaders], fitness[leaders]

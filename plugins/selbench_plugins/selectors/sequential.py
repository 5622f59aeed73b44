"""Sequential selection, plain or floating (Pudil, Novovičová and Kittler 1994)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from selbench import Context, Dataset, Limits, Mask, Rng, Scorer, Unfit, option


@dataclass(frozen=True)
class Sequential:
    """Add, or drop, the one feature that scores best, step by step."""

    direction: Literal["forward", "backward"] = option("forward", "start from none, or from all")
    floating: bool = option(False, "after each step, undo earlier ones while that gains")
    size: Literal["auto", "best"] | int = option(
        "auto",
        "auto stops at the first step that gains nothing; best walks to the end and takes the "
        "best; a number stops at that many features",
        at_least=1,
    )

    def expected_subsets(self, limits: Limits) -> int:
        width = len(limits.keep)
        steps = {"auto": min(width, 6), "best": width}.get(str(self.size), self.size)
        return int(steps) * (2 * width - int(steps) + 1) // 2

    def check(self, context: Context) -> None:
        limits = context.limits
        if isinstance(self.size, int) and not limits.fewest <= self.size <= limits.most:
            raise Unfit(f"selector.size must be {limits.fewest} to {limits.most}, got {self.size}")

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        limits = scorer.limits
        last = limits.most if self.direction == "forward" else limits.fewest
        for mask in self._walk(scorer):
            if mask.sum() == self.size:
                return mask
            stalled = limits.allow(mask) and not np.array_equal(mask, scorer.best)
            if mask.sum() == last or (self.size == "auto" and stalled):
                break
        return scorer.best

    def _walk(self, scorer: Scorer) -> Iterator[Mask]:
        """Yield, after each step, the best subset that is known of the size reached."""
        adding, keep = self.direction == "forward", scorer.limits.keep
        mask = keep.copy() if adding else np.ones_like(keep)
        by_size: dict[int, tuple[float, Mask]] = {}

        def improves(fitness: float, found: Mask) -> bool:
            size = int(found.sum())
            if size in by_size and fitness <= by_size[size][0]:
                return False
            by_size[size] = (fitness, found)
            return True

        if mask.any() and improves(float(scorer.on_the_way(mask)), mask):
            yield mask
        while step := _best_step(scorer, mask, adding, keep):
            spared = keep | (step[1] ^ mask)
            fitness, mask = step
            improves(fitness, mask)
            while self.floating and (back := _best_step(scorer, mask, not adding, spared)):
                if back[0] <= fitness or not improves(*back):
                    break
                fitness, mask = back
            yield by_size[int(mask.sum())][1]


def _best_step(scorer: Scorer, mask: Mask, adding: bool, spared: Mask) -> tuple[float, Mask] | None:
    """Return the fittest neighbour; of equals, the one from the first column."""
    movable = np.flatnonzero((mask != adding) & ~spared)
    if not len(movable) or (not adding and mask.sum() == 1):
        return None
    neighbours = np.tile(mask, (len(movable), 1))
    neighbours[np.arange(len(movable)), movable] = adding
    fitness = scorer.on_the_way(neighbours)
    return float(fitness.max()), neighbours[fitness.argmax()].copy()

"""Taking the top of a ranking: a given number, or as many as score best."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from selbench import Floats, Limits, Scorer, SearchOver, Selection, option

# Every size up to this is tried. Past it, sizes grow by about a quarter each.
_EVERY_SIZE = 30


@dataclass(frozen=True, kw_only=True)
class Ranked:
    k: int | None = option(None, "features to keep; null lets the inner score choose", at_least=1)

    @property
    def searches(self) -> bool:
        return self.k is None

    def expected_subsets(self, limits: Limits) -> int:
        return len(_sizes(limits))

    def top(self, merit: Floats, scorer: Scorer) -> Selection:
        limits, usable = scorer.limits, np.where(np.isnan(merit), -np.inf, merit)
        if self.k is not None:
            return Selection(limits.best(usable, self.k), ranking=merit)
        with suppress(SearchOver):
            scorer(np.array([limits.best(usable, size) for size in _sizes(limits)]))
        return Selection(scorer.best, ranking=merit)


def _sizes(limits: Limits) -> list[int]:
    sizes = [limits.fewest]
    while sizes[-1] < limits.most:
        last = sizes[-1]
        sizes.append(min(limits.most, last + (1 if last < _EVERY_SIZE else last // 4)))
    return sizes

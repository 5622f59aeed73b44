"""Taking the top of a ranking: a given number, or as many as score best."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Limits, Scorer, SearchOver, Selection, option
from selbench_plugins.selectors._remarks import remark_on_ranking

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

    def top(self, rows: Dataset, merit: Floats, scorer: Scorer) -> Selection:
        limits, usable = scorer.limits, np.where(np.isnan(merit), -np.inf, merit)
        if self.k is None:
            with suppress(SearchOver):
                scorer(np.array([limits.best(usable, size) for size in _sizes(limits)]))
            mask = scorer.best
        else:
            mask = limits.best(usable, self.k)
        remark_on_ranking(rows, usable, mask, limits)
        return Selection(mask, ranking=merit)


def _sizes(limits: Limits) -> list[int]:
    sizes = [limits.fewest]
    while sizes[-1] < limits.most:
        last = sizes[-1]
        sizes.append(min(limits.most, last + (1 if last < _EVERY_SIZE else last // 4)))
    return sizes

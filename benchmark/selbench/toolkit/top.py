"""Taking the top of a ranking: a given number, or as many as score best."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from selbench.api.arrays import Floats
from selbench.api.components import Scorer
from selbench.api.dataset import Dataset
from selbench.api.options import option
from selbench.api.selection import Limits, SearchOver, Selection
from selbench.toolkit.findings import remark_on_ranking

# Every size up to this is tried. Past it, sizes grow by about a quarter each.
_EVERY_SIZE = 30


@dataclass(frozen=True, kw_only=True)
class Ranked:
    """A base for selectors that keep the top of a ranking. Their `select` ends with `top`."""

    k: int | None = option(None, "features to keep; null lets the inner score choose", at_least=1)

    @property
    def searches(self) -> bool:
        return self.k is None

    @property
    def keeps_at_most(self) -> int | None:
        return self.k

    def expected_subsets(self, limits: Limits) -> int:
        return len(_sizes(limits))

    def top(self, rows: Dataset, merit: Floats, scorer: Scorer) -> Selection:
        """Return the `k` features of highest merit, or the number of them that scores best."""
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

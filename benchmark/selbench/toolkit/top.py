"""Taking the top of a ranking: a given number, or as many as score best."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from selbench.api.arrays import Floats, Mask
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

    def top(self, rank: Callable[[Dataset], Floats], scorer: Scorer) -> Selection:
        """Return the `k` features to which `rank` gives most merit, or the best number of them.

        A number is scored by ranking again within each inner split.
        """
        limits, merit = scorer.limits, rank(scorer.rows)
        if self.k is None:
            with suppress(SearchOver):
                scorer.refitted(_tops(merit, limits), lambda rows: _tops(rank(rows), limits))
            mask = scorer.best
        else:
            mask = limits.best(_usable(merit), self.k)
        remark_on_ranking(scorer.rows, _usable(merit), mask, limits)
        return Selection(mask, ranking=merit)


def _usable(merit: Floats) -> Floats:
    return np.where(np.isnan(merit), -np.inf, merit)


def _tops(merit: Floats, limits: Limits) -> Mask:
    places = np.argsort(limits.ranked(_usable(merit)))
    return np.asarray(places < np.array(_sizes(limits))[:, None])


def _sizes(limits: Limits) -> list[int]:
    sizes = [limits.fewest]
    while sizes[-1] < limits.most:
        last = sizes[-1]
        sizes.append(min(limits.most, last + (1 if last < _EVERY_SIZE else last // 4)))
    return sizes

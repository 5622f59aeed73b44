"""Minimum redundancy, maximum relevance (Peng, Long and Ding 2005), in its difference form."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng
from selbench_plugins.rankers._chance import informative_leader
from selbench_plugins.rankers.information_gain import KERNEL

# Each pick costs a pass over all features, so the rest follow in the order of the last pass.
_PICKS = 100


@dataclass(frozen=True)
class Mrmr:
    """Relevance to the class, less the mean redundancy with the features ranked before."""

    quick = True
    imports = KERNEL

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._information import gains, three_bins

        # In this order, the first of equals does not depend on the order of the columns.
        bins = three_bins(rows)[np.argsort(rows.tie_order)]
        relevance, own = gains(bins, rows.y)
        # A constant feature is redundant with nothing, and would otherwise come early.
        relevance[own < 1e-9] = -np.inf
        worth, redundancy, picked = relevance, np.zeros(len(bins)), []
        for count in range(1, min(_PICKS, int(np.isfinite(relevance).sum())) + 1):
            picked.append(int(worth.argmax()))
            redundancy += gains(bins, bins[picked[-1]])[0]
            worth = relevance - redundancy / count
            worth[picked] = -np.inf
        rest = np.argsort(-worth, kind="stable")
        order = np.concatenate([picked, rest[~np.isin(rest, picked)]])
        return np.asarray(len(order) - order.argsort()[rows.tie_order], dtype=float)

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return informative_leader(rows, merit)

"""Pearson's chi-squared statistic after MDL discretisation, as WEKA computes it."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng
from selbench_plugins.rankers._chance import informative_leader
from selbench_plugins.rankers.information_gain import KERNEL


@dataclass(frozen=True)
class Chi2:
    """The chi-squared statistic of a feature's bins, or categories, against the class."""

    quick = True
    imports = KERNEL

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._contingency import by_table
        from selbench_plugins.rankers._information import supervised_bins

        # Values that differ by rounding alone must tie.
        return by_table(_statistic, supervised_bins(rows), rows.y).round(8)

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return informative_leader(rows, merit)


def _statistic(tables: Floats) -> Floats:
    by_bin, by_class = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    expected = by_bin * by_class / np.maximum(by_bin.sum(axis=1, keepdims=True), 1)
    terms = (tables - expected) ** 2 / np.where(expected > 0, expected, 1)
    return np.asarray(terms.sum(axis=(1, 2)))

"""Testing on the rows that trained."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Remark, Rng, Split
from selbench.toolkit import Outer
from selbench_plugins.protocols.cv import InnerCv


@dataclass(frozen=True)
class InnerResubstitution:
    """Score a subset on the rows that it was fitted to."""

    optimistic = True

    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        yield Split(np.arange(rows.n_rows), np.arange(rows.n_rows))


@dataclass(frozen=True)
class OutOfBag(InnerResubstitution):
    """Score a subset by a forest's out-of-bag predictions: one fit instead of five."""

    out_of_bag = True

    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        if rows.groups is None:
            return super().splits(rows, rng)
        # A tree that never saw a row has still seen the rest of its group.
        warnings.warn("Rows are in groups, so inner=oob used five folds of groups.", Remark, 1)
        return InnerCv().splits(rows, rng)


@dataclass(frozen=True)
class Resubstitution(Outer, InnerResubstitution):
    """Train and test on all rows. Optimistic: for reproducing papers."""

"""Leave one out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Ints, Rng, Split, option
from selbench.toolkit import Outer, class_counts_by_unit, n_units, units_of


@dataclass(frozen=True)
class _EachAlone:
    rebalance: bool = option(
        True,
        "also hold back a row, or a group, of each other class, so that the training rows' class "
        "counts do not give the test row's class away",
    )

    def count_splits(self, rows: Dataset) -> int:
        return n_units(rows)

    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        units, counts = units_of(rows), class_counts_by_unit(rows)
        # Where each unit has every class, no figure compares one fold's model with another's.
        uneven = self.rebalance and not counts.all()
        held_back = np.minimum(counts.max(axis=0), rows.class_counts // 2)
        for unit in range(len(counts)):
            train = np.flatnonzero(units != unit)
            if uneven:
                train = _without(train, held_back - counts[unit], rows, rng)
            yield Split(train, np.flatnonzero(units == unit))


@dataclass(frozen=True)
class LeaveOneOut(Outer, _EachAlone):
    """Test each row, or each group, after training on the others."""


def _without(train: Ints, surplus: Ints, rows: Dataset, rng: Rng) -> Ints:
    """Drop `surplus[c]` random rows of each class, whole groups first.

    Without the test row, its class is the rarer one in training, which alone pulls every score
    below chance. This is the remedy of Austin, Pe'er and Korem (2025).
    """
    units = units_of(rows)[train]
    kept = np.ones(len(train), dtype=bool)
    for c in np.flatnonzero(surplus > 0):
        members = np.flatnonzero(rows.y[train] == c)
        turn = rng.random(units.max() + 1)[units[members]]
        kept[members[np.argsort(turn, kind="stable")[: surplus[c]]]] = False
    return train[kept]

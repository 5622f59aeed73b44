"""A division of the rows, before and after the features are prepared."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask

SelectOn: TypeAlias = Literal["train", "all", "test"]


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers, from 0, to train and to test on. `repeat` counts passes of the protocol."""

    train: Ints
    test: Ints
    repeat: int = 0
    # The rows that the selector gets, where they are not the training rows.
    select: Ints | None = None
    # Whether subsets are scored on this very split instead of on inner ones.
    score_on_test: bool = False

    @property
    def selection_rows(self) -> Ints:
        return self.train if self.select is None else self.select

    @property
    def optimistic(self) -> bool:
        """Whether the selector or the classifier sees a test row."""
        seen = np.concatenate([self.train, self.selection_rows])
        return bool(np.isin(self.test, seen, kind="table").any())

    def selecting_on(self, where: SelectOn) -> Self:
        """Return this split, with its test rows handed to the selector unless `where` is train."""
        if where == "train":
            return self
        return replace(
            self, select=np.union1d(self.train, self.test), score_on_test=where == "test"
        )


@dataclass(frozen=True, eq=False)
class PreparedSplit:
    """A split as a classifier meets it: numbers only, imputed and encoded from `train` alone.

    A nominal feature becomes one 0/1 column a category; `indicator` marks those columns, and
    `owner` gives the feature behind each column. With `out_of_bag`, `test` repeats `train` and
    asks for out-of-bag predictions. Training rows with equal `groups` belong together.
    """

    train: Floats
    y: Ints
    test: Floats
    n_classes: int
    owner: Ints
    indicator: Mask
    seed: int
    out_of_bag: bool = False
    groups: Ints | None = None

    def by_feature(self, merits: Floats) -> Floats:
        """Turn one merit a column into one a feature: the best of its columns."""
        return np.maximum.reduceat(merits, np.flatnonzero(np.diff(self.owner, prepend=-1)))

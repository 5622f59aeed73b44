"""A stratified percentage split."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Rng, Split, option
from selbench.toolkit import Outer, stratified_parts


@dataclass(frozen=True)
class InnerSplit:
    """A stratified split of the training rows."""

    train: float = option(0.66, "share of the rows to train on", above=0, below=1)
    repeats: int = option(1, "times to repeat, shuffled anew", at_least=1, at_most=100_000)

    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        for repeat in range(self.repeats):
            parts = stratified_parts(rows, np.array([self.train, 1 - self.train]), rng)
            yield Split(np.flatnonzero(parts == 0), np.flatnonzero(parts == 1), repeat)


@dataclass(frozen=True)
class PercentageSplit(Outer, InnerSplit):
    """A stratified split into training and test rows."""

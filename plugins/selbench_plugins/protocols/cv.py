"""Stratified k-fold cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selbench import Context, Dataset, Rng, Scorer, Split, Unfit, option
from selbench.toolkit import Outer, n_units, stratified_parts


@dataclass(frozen=True)
class InnerCv:
    """Stratified cross-validation within the training rows."""

    folds: int = option(5, "number of folds", at_least=2)
    repeats: int = option(1, "times to repeat, shuffled anew", at_least=1, at_most=10_000)

    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        folds = min(self.folds, n_units(rows))
        for repeat in range(self.repeats):
            parts = stratified_parts(rows, np.full(folds, 1 / folds), rng)
            for fold in range(folds):
                yield Split(np.flatnonzero(parts != fold), np.flatnonzero(parts == fold), repeat)


@dataclass(frozen=True)
class Cv(Outer, InnerCv):
    """Stratified k-fold cross-validation."""

    folds: int = option(10, "number of folds; with fewer groups, one for each", at_least=2)

    def check(self, context: Context) -> None:
        data = context.dataset
        if data.groups is None and self.folds > data.n_rows:
            raise Unfit(
                f"protocol.folds is {self.folds}, but {data.name} has {data.n_rows} rows; lower "
                "it, or use protocol=loo"
            )


def held_out_splits(scorer: Scorer, rng: Rng) -> list[Split]:
    """Return the inner splits that hold rows out or, as under inner=oob, folds in their place."""
    held_out = [split for split in scorer.splits if not np.array_equal(split.train, split.test)]
    return held_out or list(InnerCv().splits(scorer.rows, rng))

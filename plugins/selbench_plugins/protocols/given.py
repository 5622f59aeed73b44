"""The user's own test set or folds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selbench import Context, Dataset, Rng, Split, Unfit
from selbench.toolkit import Outer


class _AsGiven:
    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        folds = np.asarray(rows.given_folds)
        for fold in np.unique(folds[folds >= 0]):
            yield Split(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))


@dataclass(frozen=True)
class Given(Outer, _AsGiven):
    """Your own split: a test file (dataset.test), or a column of folds (dataset.folds)."""

    def check(self, context: Context) -> None:
        if context.dataset.given_folds is None:
            raise Unfit(
                "protocol=given needs dataset=file with dataset.test=FILE or dataset.folds=COLUMN"
            )

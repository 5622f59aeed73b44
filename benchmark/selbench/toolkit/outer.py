"""The option that every built-in protocol has."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from selbench.api.arrays import Rng
from selbench.api.dataset import Dataset
from selbench.api.options import option
from selbench.api.train_test import SelectOn, Split


@dataclass(frozen=True, kw_only=True)
class Outer:
    """Turns a way to divide rows, the next base class, into a protocol."""

    select_on: SelectOn = option(
        "train",
        "the selector gets the training rows; or, optimistically, all rows, or all rows with "
        "subsets scored on the test rows",
    )

    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        divided: Iterable[Split] = super().splits(rows, rng)  # type: ignore[misc]
        return (split.selecting_on(self.select_on) for split in divided)

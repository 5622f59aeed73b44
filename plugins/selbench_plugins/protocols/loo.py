"""Leave one out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Rng, Split
from selbench_plugins.protocols._outer import Outer
from selbench_plugins.protocols._partition import n_units, units_of


class _EachAlone:
    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        units = units_of(rows)
        for unit in range(n_units(rows)):
            yield Split(np.flatnonzero(units != unit), np.flatnonzero(units == unit))


@dataclass(frozen=True)
class LeaveOneOut(Outer, _EachAlone):
    """Test each row, or each group, after training on all the others."""

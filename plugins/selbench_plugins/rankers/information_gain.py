"""Information gain after Fayyad-Irani MDL discretisation, as WEKA computes it."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng
from selbench_plugins.rankers._chance import informative_leader

KERNEL = ("selbench_plugins.rankers._information",)


@dataclass(frozen=True)
class InformationGain:
    """Information gain in bits, after MDL discretisation."""

    quick = True
    imports = KERNEL

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._information import class_gains

        return class_gains(rows)[0]

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return informative_leader(rows, merit)


@dataclass(frozen=True)
class GainRatio:
    """Information gain over the feature's own entropy."""

    quick = True
    imports = KERNEL

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._information import class_gains

        gain, own = class_gains(rows)
        return np.asarray(gain / np.where(own > 0, own, 1.0))

    def stands_out(self, rows: Dataset, merit: Floats) -> bool:
        return informative_leader(rows, merit)

"""Information gain after Fayyad-Irani MDL discretisation, as WEKA computes it."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Rng

KERNEL = ("selbench_plugins.rankers._information",)


@dataclass(frozen=True)
class InformationGain:
    """Information gain in bits, after MDL discretisation."""

    quick = True
    imports = KERNEL

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._information import gains, supervised_bins

        return gains(supervised_bins(rows), rows.y)[0]


@dataclass(frozen=True)
class GainRatio:
    """Information gain over the feature's own entropy."""

    quick = True
    imports = KERNEL

    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        from selbench_plugins.rankers._information import gains, supervised_bins

        gain, own = gains(supervised_bins(rows), rows.y)
        return np.asarray(gain / np.where(own > 0, own, 1.0))

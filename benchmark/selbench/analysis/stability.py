"""How alike the subsets of different folds are (Nogueira, Sechidis and Brown 2018)."""

import math
from dataclasses import dataclass

from selbench.analysis.intervals import Z_95
from selbench.api.arrays import Mask


@dataclass(frozen=True)
class Stability:
    """1 is the same subset every time, and 0 is no more overlap than chance gives."""

    value: float
    variance: float

    @property
    def interval(self) -> tuple[float, float]:
        half = Z_95 * math.sqrt(self.variance)
        return self.value - half, min(self.value + half, 1.0)


def stability(masks: Mask) -> Stability | None:
    """Return None where it is undefined: for one subset, or if all hold every feature."""
    m, d = masks.shape
    shares, sizes = masks.mean(axis=0), masks.mean(axis=1)
    size = float(sizes.mean())
    chance = size * (1 - size)
    if m < 2 or chance == 0:
        return None
    value = 1 - m / (m - 1) * float((shares * (1 - shares)).mean()) / chance
    drift = value / 2 * (2 * sizes * size - sizes - size + 1)
    influence = ((masks * shares).sum(axis=1) / d - sizes * size + drift) / chance
    return Stability(value, 4 * float(influence.var()) / m)

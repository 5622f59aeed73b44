"""Random oversampling and undersampling."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from selbench import Ints, PreparedSplit, Rng, option


@dataclass(frozen=True)
class Growing:
    ratio: float = option(
        1.0, "bring each smaller class up to this share of the largest", above=0, at_most=1
    )

    imports = ("imblearn.over_sampling",)

    def sizes(self, y: Ints) -> dict[int, int]:
        """Return the size that each class should have, for those that must grow."""
        counts = np.bincount(y)
        wanted = round(self.ratio * counts.max())
        return dict.fromkeys(np.flatnonzero(counts < wanted).tolist(), wanted)


@dataclass(frozen=True)
class Oversample(Growing):
    """Repeat random rows of the smaller classes."""

    def resample(self, split: PreparedSplit, rng: Rng) -> PreparedSplit:
        return repeated(split, self.sizes(split.y), rng)


@dataclass(frozen=True)
class Undersample:
    """Drop random rows of the larger classes."""

    ratio: float = option(
        1.0, "cut each larger class until the smallest is this share of it", above=0, at_most=1
    )

    imports = ("imblearn.under_sampling",)

    def resample(self, split: PreparedSplit, rng: Rng) -> PreparedSplit:
        from imblearn.under_sampling import RandomUnderSampler

        counts = np.bincount(split.y)
        sizes = dict(enumerate(np.minimum(counts, round(counts.min() / self.ratio)).tolist()))
        rows = _drawn(RandomUnderSampler, sizes, split.y, rng)
        groups = None if split.groups is None else split.groups[rows]
        return replace(split, train=split.train[rows], y=split.y[rows], groups=groups)


def repeated(split: PreparedSplit, sizes: dict[int, int], rng: Rng) -> PreparedSplit:
    """Repeat rows until the classes have these sizes. A copy is in its original's group."""
    from imblearn.over_sampling import RandomOverSampler

    if not sizes:
        return split
    rows = _drawn(RandomOverSampler, sizes, split.y, rng)
    groups = rows if split.groups is None else split.groups[rows]
    return replace(split, train=split.train[rows], y=split.y[rows], groups=groups)


def _drawn(sampler: Any, sizes: dict[int, int], y: Ints, rng: Rng) -> Ints:
    made = sampler(sampling_strategy=sizes, random_state=int(rng.integers(2**31)))
    return np.asarray(made.fit_resample(np.arange(len(y))[:, None], y)[0].ravel())

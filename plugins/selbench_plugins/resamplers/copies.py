"""Random oversampling and undersampling. imbalanced-learn would take over a second to load."""

from dataclasses import dataclass, replace

import numpy as np

from selbench import Ints, PreparedSplit, Rng, option


@dataclass(frozen=True)
class Growing:
    ratio: float = option(
        1.0, "bring each smaller class up to this share of the largest", above=0, at_most=1
    )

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

    def resample(self, split: PreparedSplit, rng: Rng) -> PreparedSplit:
        counts = np.bincount(split.y)
        most = round(counts.min() / self.ratio)
        kept = [rng.permutation(np.flatnonzero(split.y == c))[:most] for c in range(len(counts))]
        rows = np.sort(np.concatenate(kept))
        groups = None if split.groups is None else split.groups[rows]
        return replace(split, train=split.train[rows], y=split.y[rows], groups=groups)


def repeated(split: PreparedSplit, sizes: dict[int, int], rng: Rng) -> PreparedSplit:
    """Repeat rows until the classes have these sizes. A copy is in its original's group."""
    if not sizes:
        return split
    own = {c: np.flatnonzero(split.y == c) for c in sizes}
    copies = [rng.choice(own[c], size - len(own[c])) for c, size in sizes.items()]
    rows = np.concatenate([np.arange(len(split.y)), *copies])
    groups = rows if split.groups is None else split.groups[rows]
    return replace(split, train=split.train[rows], y=split.y[rows], groups=groups)

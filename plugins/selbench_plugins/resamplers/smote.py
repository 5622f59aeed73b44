"""SMOTE (Chawla, Bowyer, Hall and Kegelmeyer 2002), with its forms for nominal columns."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from selbench import Floats, Ints, Mask, PreparedSplit, Rng, option
from selbench_plugins.resamplers.copies import Growing, repeated


@dataclass(frozen=True)
class Smote(Growing):
    """Make new rows of the smaller classes, between neighbouring ones. Categories stay whole."""

    neighbours: int = option(5, "nearest rows of its class that a row is mixed with", at_least=1)

    imports = ("imblearn.over_sampling",)

    def resample(self, split: PreparedSplit, rng: Rng) -> PreparedSplit:
        sizes, counts = self.sizes(split.y), np.bincount(split.y)
        alone = {c: size for c, size in sizes.items() if counts[c] == 1}
        mixed = {c: size for c, size in sizes.items() if c not in alone}
        if mixed:
            neighbours = min(self.neighbours, int(counts[list(mixed)].min()) - 1)
            split = _interpolated(split, mixed, neighbours, int(rng.integers(2**31)))
        # A class of one row has nothing to be mixed with.
        return repeated(split, alone, rng)


def _interpolated(
    split: PreparedSplit, sizes: dict[int, int], neighbours: int, seed: int
) -> PreparedSplit:
    numbers = split.train[:, ~split.indicator]
    # Standardised, or the feature with the largest unit would choose the neighbours.
    centre, spread = numbers.mean(axis=0), numbers.std(axis=0)
    spread[spread == 0] = 1.0
    blocks = [split.owner == j for j in np.unique(split.owner[split.indicator])]
    table = np.column_stack(
        [(numbers - centre) / spread, *(_codes(split.train[:, b]) for b in blocks)]
    )
    width, n = numbers.shape[1], len(split.y)
    sampler = _sampler(width, len(blocks))
    sampler.set_params(sampling_strategy=sizes, k_neighbors=neighbours, random_state=seed)
    made, y = (part[n:] for part in sampler.fit_resample(table, split.y))
    new = np.empty((len(y), len(split.owner)))
    nearest = _nearest_of_class(made, y, table, split.y)
    # As a step from a real row, so that a value which both neighbours share stays exact.
    new[:, ~split.indicator] = numbers[nearest] + (made - table[nearest])[:, :width] * spread
    for at, block in enumerate(blocks, width):
        new[:, block] = made[:, at, None] == np.arange(1, block.sum() + 1)
    groups = np.arange(n) if split.groups is None else split.groups
    return replace(
        split,
        train=np.vstack([split.train, new]),
        y=np.r_[split.y, y],
        groups=np.r_[groups, groups[nearest]],
    )


def _sampler(n_numbers: int, n_nominal: int) -> Any:
    from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC

    if not n_nominal:
        return SMOTE()
    return SMOTENC(list(range(n_numbers, n_numbers + n_nominal))) if n_numbers else SMOTEN()


def _codes(indicators: Floats) -> Floats:
    """Number the categories from 1. A row with none gets 0."""
    return np.asarray(indicators @ np.arange(1, indicators.shape[1] + 1))


def _nearest_of_class(made: Floats, made_y: Ints, table: Floats, y: Ints) -> Ints:
    """Return the real row that each made one is nearest to, whose group it then joins."""
    from sklearn.metrics import pairwise_distances_argmin

    nearest = np.empty(len(made), dtype=np.int64)
    for c in np.unique(made_y):
        members: Ints = np.flatnonzero(y == c)
        own: Mask = made_y == c
        nearest[own] = members[pairwise_distances_argmin(made[own], table[members])]
    return nearest

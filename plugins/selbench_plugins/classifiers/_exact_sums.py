"""Sums over each mask's rows of a table, with no rounding on the way.

No order of adding can then move a tie, so a sum may be left to BLAS, or amended from another's.
"""

import math
from collections.abc import Callable

import numpy as np

from selbench import Floats, Ints, Mask
from selbench.toolkit import changes_from_first

# Terms are rounded to multiples of this.
_GRAIN = 2.0**-36
# Multiples of a grain add up exactly as far as 2**53 grains. Rounding takes some of that room.
_BITS = 51


class ExactSums:
    """Vast terms, such as an outlier's, go to layers of a coarser grain, which are added last."""

    def __init__(self, terms: Floats) -> None:
        """`terms` has a row for each column of a mask. It is used up as working space."""
        self._layers: list[Floats] = []
        while (grain := _finest_grain(terms)) > _GRAIN:
            self._layers.insert(0, _rounded(terms.copy(), grain))
            terms -= self._layers[0]
        self._layers.insert(0, _rounded(terms, _GRAIN))

    def __call__(self, masks: Mask) -> Floats:
        changes = changes_from_first(masks)
        add_up = masks.astype(np.float64).dot if changes is None else _amending(masks, *changes)
        sums: Floats = add_up(self._layers[0])
        for layer in self._layers[1:]:
            sums += add_up(layer)
        return sums


def _amending(masks: Mask, rows: Ints, columns: Ints) -> Callable[[Floats], Floats]:
    """Return a way to add up a layer from the first mask's sums, and the others' changes."""
    first = masks[0].astype(np.float64)
    signs = 1 - 2 * first[columns, None]
    # Each mask's first change, then each one's second, and so on.
    turns = np.arange(len(rows)) - np.searchsorted(rows, rows)

    def add_up(layer: Floats) -> Floats:
        sums = np.tile(first.dot(layer), (len(masks), 1))
        for turn in range(turns.max(initial=-1) + 1):
            now = turns == turn
            sums[rows[now]] += signs[now] * layer[columns[now]]
        return sums

    return add_up


def _finest_grain(terms: Floats) -> float:
    most = np.einsum("ij->j", np.abs(terms)).max(initial=_GRAIN)
    return math.ldexp(1.0, math.frexp(most)[1] - _BITS) if math.isfinite(most) else _GRAIN


def _rounded(terms: Floats, grain: float) -> Floats:
    """Round in place: a number this much larger has no digits left below the grain."""
    rounder = 1.5 * 2.0**52 * grain
    terms += rounder
    terms -= rounder
    return terms

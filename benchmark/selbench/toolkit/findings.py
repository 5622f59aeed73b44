"""Telling the reader when a subset is not a finding."""

import warnings

import numpy as np

from selbench.api.arrays import Floats, Mask
from selbench.api.components import Ranker
from selbench.api.dataset import Dataset
from selbench.api.errors import Remark
from selbench.api.selection import Limits

_NONE_STOOD_OUT = "No feature stood out from chance, so the subset is not a finding."
_TIES_DECIDED = "Ties decided a part of the subset: features that did equally well were left out."


def remark_on_merits(ranker: Ranker, rows: Dataset, merit: Floats) -> None:
    """Say so if no feature stood out: by the ranker's `stands_out`, or as all merits are equal."""
    if hasattr(ranker, "stands_out"):
        stood_out = ranker.stands_out(rows, merit)
    else:
        stood_out = len(merit) == 1 or len(np.unique(merit)) > 1
    if not stood_out:
        remark_on_chance()


def remark_on_chance() -> None:
    warnings.warn(_NONE_STOOD_OUT, Remark, stacklevel=2)


def remark_on_ranking(rows: Dataset, merit: Floats, mask: Mask, limits: Limits) -> None:
    """Say so if a chosen feature has an equal in merit, or a copy, that was left out."""
    chosen = mask & ~limits.keep
    if np.isin(merit[chosen], merit[~mask]).any() or _parts_copies(rows, chosen, ~mask, limits):
        remark_on_ties()


def remark_on_ties() -> None:
    warnings.warn(_TIES_DECIDED, Remark, stacklevel=2)


def _parts_copies(rows: Dataset, chosen: Mask, left_out: Mask, limits: Limits) -> bool:
    # Copies have the same hash, so they are neighbours in the order for ties.
    turn = limits.in_turn[(chosen | left_out)[limits.in_turn]]
    return any(
        np.array_equal(rows.X[:, turn[i]], rows.X[:, turn[i + 1]], equal_nan=True)
        for i in np.flatnonzero(np.diff(chosen[turn]))
    )

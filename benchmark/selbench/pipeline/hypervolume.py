"""The hypervolume of a front, in the search and held out."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from selbench.api.arrays import Floats, Mask
from selbench.pipeline.goal import Goal
from selbench.pipeline.records import FrontPoint


def hypervolumes(goal: Goal, masks: Mask, front: Sequence[FrontPoint]) -> list[float] | None:
    """Return the search's volume and the held-out one, against the point where all losses are 1.

    The plain volume of the held-out losses would let the test rows pick the best point in each
    region. So the search alone shares out the regions, and each point's region then shrinks or
    grows as that point's own box does on the test rows.
    """
    if not front or not goal.objectives:
        return None
    searched = _losses(goal, masks, [point.search for point in front])
    held_out = _losses(goal, masks, [point.held_out for point in front])
    # Points that the search never scored are all equally good to it.
    believed = np.where(np.isfinite(searched), searched, 0.0)
    measured_first = np.argsort([name not in goal.metrics for name in goal.objectives], stable=True)
    order = np.lexsort(believed[:, measured_first[::-1]].T)
    regions = _added_volumes(believed[order])
    used = regions > 0
    growth = _boxes(held_out[order][used]) / _boxes(believed[order][used])
    return [
        float(regions.sum()) if np.isfinite(searched).all() else math.nan,
        float(regions[used] @ growth) if np.isfinite(held_out).all() else math.nan,
    ]


def _losses(goal: Goal, masks: Mask, scores: Sequence[Mapping[str, float]]) -> Floats:
    values = {name: np.array([own.get(name, np.nan) for own in scores]) for name in goal.metrics}
    return goal.losses(masks, values)


def _added_volumes(losses: Floats) -> Floats:
    """Return what each point adds to the volume of those before it."""
    from pymoo.indicators.hv import HV

    volume = HV(ref_point=np.ones(losses.shape[1]))
    totals = [volume(losses[: count + 1]) for count in range(len(losses))]
    return np.diff(totals, prepend=0.0).round(12)


def _boxes(losses: Floats) -> Floats:
    return np.asarray(np.maximum(1 - losses, 0).prod(axis=1))

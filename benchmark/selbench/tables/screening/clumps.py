"""Rows that come in tight clumps, as repeats of one patient do."""

import numpy as np

from selbench.api.arrays import Floats
from selbench.tables.screening.likeness import Profile, smooth_cloud, squared_distances

_PROBES, _LARGEST_CLUMP, _FEWEST_ROWS = 100, 60, 30
# In squared distances: the first row outside a clump is 1.45 times as far as the last inside.
_GAP = 1.45**2


def comes_in_clumps(profile: Profile) -> bool:
    """Whether many rows have a few close neighbours and then a gap, unlike in a smooth cloud."""
    # Columns of few values make clumps of their own.
    graded = [_is_graded(column[:200]) for column in profile.ranks.T]
    ranks = profile.ranks[:, np.array(graded, dtype=bool)]
    if len(ranks) < _FEWEST_ROWS or ranks.shape[1] < 3:
        return False
    gaps, nearest = _neighbourhoods(ranks)
    if gaps < 0.25:
        return False
    cloud = np.empty_like(ranks)
    for label in np.unique(profile.y):
        cloud[profile.y == label] = smooth_cloud(ranks[profile.y == label])
    smooth_gaps, smooth_nearest = _neighbourhoods(cloud)
    return gaps > smooth_gaps + 0.25 and nearest < smooth_nearest / 2


def _is_graded(column: Floats) -> bool:
    counts = np.unique(column, return_counts=True)[1]
    return len(counts) >= 10 and counts.max() <= len(column) / 3


def _neighbourhoods(ranks: Floats) -> tuple[float, float]:
    """Return the share of rows with a gap among their neighbours, and the usual least distance."""
    most = min(_LARGEST_CLUMP, len(ranks) // 4)
    distances = np.partition(squared_distances(ranks[:_PROBES], ranks), most + 1, axis=1)
    distances = np.sort(distances[:, : most + 2], axis=1)[:, 1:] + 1e-9
    gaps = (distances[:, 1:] > _GAP * distances[:, :-1]).any(axis=1)
    return float(gaps.mean()), float(np.median(distances[:, 0]))

"""Stratified ways to divide rows, for protocols and inner splits. Groups stay whole."""

import numpy as np

from selbench.api.arrays import Floats, Ints, Rng
from selbench.api.dataset import Dataset
from selbench.api.errors import Unfit

# Where the largest group is this many times smaller than the data, groups are dealt like rows.
_SMALL_GROUPS = 500


def stratified_parts(rows: Dataset, shares: Floats, rng: Rng) -> Ints:
    """Give each row a part, so that part `i` gets about `shares[i]` of every class."""
    if n_units(rows) < 2:
        raise Unfit("the rows to split are all one group; use protocol=loo, or more groups")
    if rows.groups is not None:
        return _parts_of_groups(rows.y, rows.groups, shares, rng)
    return _dealt(rows.y, shares, rng)


def _dealt(y: Ints, shares: Floats, rng: Rng) -> Ints:
    shuffled = rng.permutation(len(y))
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    parts = np.empty(len(y), dtype=np.int64)
    parts[by_class] = _evenly_interleaved(len(y), shares)
    return parts


def _evenly_interleaved(count: int, shares: Floats) -> Ints:
    """Return `count` part numbers, of which any stretch holds each part in its share."""
    if np.ptp(shares) == 0:
        return np.arange(count) % len(shares)
    ends = np.floor(np.cumsum(shares) * count + 0.5).astype(np.int64)
    sizes = ends - np.r_[0, ends[:-1]]
    if sizes.min() == 0:
        sizes[sizes.argmax()] -= 1
        sizes[sizes.argmin()] += 1
    places = np.concatenate([(np.arange(size) + 0.5) / size for size in sizes])
    return np.repeat(np.arange(len(shares)), sizes)[np.argsort(places, kind="stable")]


def _parts_of_groups(y: Ints, groups: Ints, shares: Floats, rng: Rng) -> Ints:
    """Hand each group, the large ones first, to the part that most lacks its classes."""
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups, y), 1)
    sizes = counts.sum(axis=1)
    if sizes.max() * _SMALL_GROUPS < len(y):
        return _dealt(counts.argmax(axis=1), shares, rng)[groups]
    # Noise on the sizes keeps the largest groups from always being dealt alike.
    order = np.argsort(-sizes * rng.uniform(0.5, 1.5, len(sizes)))
    counts /= np.maximum(counts.sum(axis=0), 1)
    filled = np.zeros((len(shares), counts.shape[1]))
    part_of = np.empty(len(counts), dtype=np.int64)
    for turn, group in enumerate(order):
        fullness = (filled + counts[group] / 2) @ counts[group] / shares
        # The first groups go one to a part, so that none stays empty.
        part = turn if turn < len(shares) else int(fullness.argmin())
        part_of[group] = part
        filled[part] += counts[group]
    return part_of[groups]


def units_of(rows: Dataset) -> Ints:
    """Return what each row must stay with: its group, or only itself."""
    return np.arange(rows.n_rows) if rows.groups is None else rows.groups


def n_units(rows: Dataset) -> int:
    return int(units_of(rows).max()) + 1


def class_counts_by_unit(rows: Dataset) -> Ints:
    """Return units x classes."""
    cells = units_of(rows) * rows.n_classes + rows.y
    return np.bincount(cells, minlength=n_units(rows) * rows.n_classes).reshape(-1, rows.n_classes)

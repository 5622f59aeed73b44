"""Arithmetic on groups, which are given as one code a row."""

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.api.dataset import code_by_appearance


def groups_of(values: Floats) -> Ints:
    """Return a group for each value. A row without one is a group of its own."""
    # NaN equals nothing, so each missing value counts as distinct.
    _, first, codes = np.unique(values, return_index=True, return_inverse=True, equal_nan=False)
    return np.argsort(np.argsort(first))[codes]


def first_rows(groups: Ints) -> Ints:
    return np.unique(groups, return_index=True)[1]


def parted(groups: Ints, parts: Ints) -> int:
    """Count the groups that lie in more than one part."""
    some_part = np.empty(groups.max() + 1, dtype=np.int64)
    some_part[groups] = parts
    return len(np.unique(groups[parts != some_part[groups]]))


def joined(first: Ints | None, second: Ints) -> Ints:
    """Return groups that keep together whatever either grouping keeps together."""
    if first is None:
        return second
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, second + first.max() + 1)), (size, size))
    return code_by_appearance(connected_components(links, directed=False)[1][first])[0]

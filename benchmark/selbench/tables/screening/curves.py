"""Real rows that lie on lines: along one curve, or at the set levels of a designed experiment."""

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.tables.screening.copies import equal_rows
from selbench.tables.screening.groups import first_rows
from selbench.tables.screening.likeness import squared_distances
from selbench.tables.screening.lines import Points, lie_between

# A place along a line that is far from every simple fraction.
_GOLDEN_SECTION = (3 - 5**0.5) / 2
# In steps of rounding.
_LONG = 100
_SHORTEST_CHAIN = 8


def are_real(points: Points, lines: Ints, bits: Floats) -> bool:
    """Whether real structure explains these lines. Each is a row between two others."""
    # Rows that lie on a line by luck can hide a chain of the others.
    chains = lines[:, 1], lines[bits >= np.median(bits), 1]
    return _sit_at_set_levels(points, lines) or any(_form_one_chain(points, c) for c in chains)


def has_many_lines(points: Points, rows: Ints) -> bool:
    """Whether the lines that these rows of a large class lie on are many and short.

    Around a row of a curve, even the nearest fiftieth of all rows runs in one direction.
    """
    straightness = []
    for distances in squared_distances(points.scaled[rows], points.scaled):
        around = points.scaled[np.argsort(distances)[: len(points) // 50]]
        spreads = np.linalg.eigvalsh(np.cov(around.T))
        straightness.append(spreads[-1] / spreads.sum() if spreads.any() else 1.0)
    return bool(np.median(straightness) < 0.8)


def _form_one_chain(points: Points, rows: Ints) -> bool:
    """Whether rows follow one curve, as when several columns follow from one count.

    In their order along it, most then lie between the row before and the row after. SMOTE's lines
    cross and overlap, so its rows zigzag in any order.
    """
    rows = rows[first_rows(equal_rows(points.steps(rows)))]
    if len(rows) < _SHORTEST_CHAIN:
        return False
    places = points.scaled[rows] - points.scaled[rows].mean(axis=0)
    course = np.linalg.eigh(places.T @ places)[1][:, -1]
    chain = rows[np.argsort(places @ course)]
    between = lie_between(points, chain[:-2, None], chain[1:-1], chain[2:, None])
    return bool(between.mean() > 0.75)


def _sit_at_set_levels(points: Points, lines: Ints) -> bool:
    """Whether the rows on long lines have round or common values, as rows made there would not."""
    first, middle, second = points.steps(lines.T)
    long = abs(second - first) > _LONG
    made = first + _GOLDEN_SECTION * (second - first)
    with_middle, with_made = np.split(_rows_with(np.vstack([middle, made]), points), 2)
    usual = (with_middle > 1) | (middle.round() % 100 == 0)
    by_luck = (with_made > 0) | (made.round() % 100 == 0)
    return bool(usual[long].sum() > 0.8 * long.sum() and by_luck[long].sum() < 0.5 * long.sum())


def _rows_with(steps: Floats, points: Points) -> Ints:
    """Return, for each value in steps of rounding, how many rows of the table have it."""
    counts = np.empty(steps.shape, dtype=np.int64)
    for at, values in enumerate(steps.round().T):
        column = np.sort((points.X[:, points.columns[at]] / points.step[at]).round())
        counts[:, at] = column.searchsorted(values, "right") - column.searchsorted(values)
    return counts

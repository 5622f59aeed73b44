"""A support vector machine's kernel function, between rows that are packed in panels."""

from typing import Any, NamedTuple

import numpy as np

from selbench_plugins.classifiers._pair_sums import HEIGHT, LANES, inner_products, squared_distances
from selbench_plugins.classifiers._vector_math import ROUGH, allocating_step, exp, fused_step

Array = Any

LINEAR, RBF = range(2)


class Space(NamedTuple):
    """Some `columns` of a table that is held by column, less a `centre` for each of the table's."""

    by_column: Array
    columns: Array
    centre: Array
    kind: int
    gamma: float


@allocating_step
def packed(space: Space, rows: Array) -> Array:
    """Return the `rows` as panels x columns x lanes. The last row fills the last panel up."""
    by_column, columns, centre, _, _ = space
    panels = np.empty((-(-len(rows) // LANES), len(columns), LANES))
    for j in range(len(columns)):
        values, middle = by_column[columns[j]], centre[columns[j]]
        for p in range(len(panels)):
            for lane in range(LANES):
                row = np.uint64(rows[min(p * LANES + lane, len(rows) - 1)])
                panels[p, j, lane] = values[row] - middle
    return panels


@fused_step
def _bell(distances: Array, gamma: float) -> None:
    for i in range(len(distances)):
        # Smaller values count for nothing, and their products would be slow subnormals.
        distances[i] = exp(max(-gamma * distances[i], -100.0), ROUGH)


@fused_step
def kernel_rows(space: Space, left: Array, first: int, right: Array, out: Array) -> None:
    """Fill `HEIGHT` rows of `out`, for `left`'s rows from `first` on and all of `right`'s."""
    panel, lane = left[first // LANES], first % LANES
    for p in range(len(right)):
        if space.kind == RBF:
            squared_distances(panel, lane, right[p], out, p * LANES)
        else:
            inner_products(panel, lane, right[p], out, p * LANES)
    if space.kind == RBF:
        for i in range(HEIGHT):
            _bell(out[i][: len(right) * LANES], space.gamma)


@fused_step
def fill_gram(space: Space, points: Array, gram: Array) -> None:
    """Fill in the kernel between all the packed `points`. Half of it is the other half's mirror."""
    for p in range(len(points)):
        start = p * LANES
        for first in range(start, start + LANES, HEIGHT):
            kernel_rows(space, points, first, points[: p + 1], gram[first:])
        fresh = gram[start : start + LANES]
        for t in range(start):
            mirror = gram[t][start:]
            for lane in range(LANES):
                mirror[lane] = fresh[lane, t]

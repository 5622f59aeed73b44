"""Distances from one point to many rows. Rows are held column by column, so the loop vectorises."""

from typing import Any

from selbench import kernel_step

Array = Any


@kernel_step
def _term(gap: float, cityblock: bool) -> float:
    return abs(gap) if cityblock else gap * gap


@kernel_step
def distances(
    by_column: Array, first: int, columns: Array, point: Array, cityblock: bool, out: Array
) -> None:
    """Fill `out` for the rows from `first` on. Euclidean distances stay squared."""
    for i in range(len(out)):
        out[i] = 0.0
    # Four columns in one pass spare most of the reading and writing of `out`.
    whole = len(columns) // 4 * 4
    for j in range(0, whole, 4):
        a, b = by_column[columns[j]][first:], by_column[columns[j + 1]][first:]
        c, d = by_column[columns[j + 2]][first:], by_column[columns[j + 3]][first:]
        p, q = point[columns[j]], point[columns[j + 1]]
        r, s = point[columns[j + 2]], point[columns[j + 3]]
        for i in range(len(out)):
            total = out[i] + _term(a[i] - p, cityblock) + _term(b[i] - q, cityblock)
            out[i] = total + _term(c[i] - r, cityblock) + _term(d[i] - s, cityblock)
    if len(columns) - whole >= 2:
        a, b = by_column[columns[whole]][first:], by_column[columns[whole + 1]][first:]
        p, q = point[columns[whole]], point[columns[whole + 1]]
        for i in range(len(out)):
            out[i] = out[i] + _term(a[i] - p, cityblock) + _term(b[i] - q, cityblock)
        whole += 2
    for column in columns[whole:]:
        values, centre = by_column[column][first:], point[column]
        for i in range(len(out)):
            out[i] += _term(values[i] - centre, cityblock)


@kernel_step
def chosen_columns(mask: Array, room: Array) -> int:
    """Write the indices that `mask` sets to `room`, and return how many there are."""
    count = 0
    for column in range(len(mask)):
        room[count] = column
        count += mask[column]
    return count

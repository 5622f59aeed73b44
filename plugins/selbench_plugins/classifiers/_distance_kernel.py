"""Distances from one point to many rows. Rows are held column by column, so the loop vectorises."""

from typing import Any

from selbench import kernel_step

Array = Any


@kernel_step
def distances(
    by_column: Array, first: int, columns: Array, point: Array, cityblock: bool, out: Array
) -> None:
    """Fill `out` for the rows from `first` on. Euclidean distances stay squared."""
    for i in range(len(out)):
        out[i] = 0.0
    for column in columns:
        values, centre = by_column[column][first:], point[column]
        if cityblock:
            for i in range(len(out)):
                out[i] += abs(values[i] - centre)
        else:
            for i in range(len(out)):
                out[i] += (values[i] - centre) ** 2


@kernel_step
def chosen_columns(mask: Array, room: Array) -> int:
    """Write the indices that `mask` sets to `room`, and return how many there are."""
    count = 0
    for column in range(len(mask)):
        room[count] = column
        count += mask[column]
    return count

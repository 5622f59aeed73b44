"""The columns that put a table's rows in order of time, and what is said where they fail to."""

import numpy as np

from selbench.api.arrays import Floats
from selbench.api.errors import UserError
from selbench.tables.declared import DATES
from selbench.tables.features import Features
from selbench.tables.screening.screen import Screen
from selbench.tables.screening.table import TypedTable
from selbench.tables.times import read_times

_MOST_DATE_COLUMNS, _MOST_DROPPED_EXAMINED = 5, 40


def dates_among(table: TypedTable, columns: list[int]) -> list[int]:
    """Return the columns that would have been left out as dates, had they been offered."""
    found, head = [], table.cells.take(np.arange(len(table.y)) < min(table.n_train, 200))
    for j in columns[:_MOST_DROPPED_EXAMINED]:
        try:
            found += Features(head, table.options, [j], set(), set(), []).left_out[DATES]
        except UserError:
            continue  # A dropped column may hold anything.
    return found


def named_times(table: TypedTable, column: int) -> Floats:
    (times, *_), fault = read_times(table.cells, column, table.options)
    if fault:
        raise UserError(fault)
    if np.isnan(times).any():
        place = table.cells.place(int(np.isnan(times).argmax()), column)
        raise UserError(f"{place} is empty; with dataset.time every row needs a date")
    return times


def found_times(screen: Screen, dates: list[int]) -> dict[int, list[Floats]]:
    """Return each order of time that each column of dates allows."""
    table, found = screen.table, {}
    for j in dates[:_MOST_DATE_COLUMNS]:
        readings, fault = read_times(table.cells, j, table.options)
        # A row without a date counts as the earliest, so protocol=temporal never tests it.
        found[j] = [np.nan_to_num(t, nan=np.nanmin(t)) for t in readings if not np.isnan(t).all()]
        if fault:
            screen.notes.append(f"{fault}.")
            screen.notes.append(_doubt_of_order(table.titles[j], len(found[j])))
    if len(dates) > 1:
        screen.notes.append(
            "Several columns hold dates, so protocol=temporal goes by the order of the rows unless "
            "dataset.time names one."
        )
    return {j: readings for j, readings in found.items() if readings}


def _doubt_of_order(title: str, readings: int) -> str:
    if readings == 1:
        return f'Warning: rows whose "{title}" cannot be read count as the earliest.'
    if readings:
        return f'Warning: "{title}" allows two orders, so protocol=temporal does not go by it.'
    return (
        f'Warning: "{title}" cannot be read, so the rows were not put in order of time. If rows '
        "near in time are alike, that flatters the score."
    )

"""Columns, freed from their position and their magnitude."""

import numpy as np

from selbench import Dataset, Floats, Ints, PreparedSplit


def columns_in_turn(split: PreparedSplit, rows: Dataset) -> Ints:
    """Return the prepared columns in the order for ties, which no reordering of a file changes."""
    return np.argsort(rows.tie_order[split.owner], kind="stable")


def within_one(X: Floats) -> Floats:
    """Bring each column within -1 to 1 by a power of two, which loses no digit."""
    return np.asarray(np.ldexp(X, -np.frexp(np.fmax.reduce(np.abs(X), axis=0))[1]))

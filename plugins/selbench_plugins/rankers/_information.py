"""Binning features, and measuring what the bins tell."""

from typing import Any

import numpy as np

from selbench import Dataset, Floats
from selbench_plugins.rankers._information_kernel import MISSING, information, mdl_bins


def supervised_bins(rows: Dataset) -> Any:
    """Return features x rows: each number's MDL bin, or its category."""
    bins = np.empty(rows.X.shape[::-1], dtype=np.int32)
    y, table = rows.y.astype(np.int64), _n_log_n(rows.n_rows)
    step = max(1, 1_000_000 // rows.n_rows)
    for start in range(0, rows.n_features, step):
        columns = np.ascontiguousarray(rows.X[:, start : start + step].T)
        order = columns.argsort(axis=1)
        ordered = np.take_along_axis(columns, order, axis=1)
        mdl_bins(ordered, order, y, rows.n_classes, table, bins[start : start + step])
    return _with_categories(bins, rows)


def three_bins(rows: Dataset) -> Any:
    """Return features x rows: below, within or above half a standard deviation of the mean."""
    X = np.ma.masked_invalid(rows.X) if np.isnan(rows.X).any() else rows.X
    mean, half = (np.ma.filled(value, 0.0) for value in (X.mean(axis=0), X.std(axis=0) / 2))
    bins = (mean - half < rows.X).astype(np.int32) + (mean + half < rows.X)
    bins[np.isnan(rows.X)] = MISSING
    return _with_categories(np.ascontiguousarray(bins.T), rows)


def gains(bins: Any, target: Any) -> tuple[Floats, Floats]:
    """Return each feature's information about `target`, and its own entropy."""
    found, own = np.empty((2, len(bins)))
    information(bins, target.astype(np.int64), _n_log_n(len(target)), found, own)
    # Gains that differ by rounding alone must tie.
    return np.maximum(found.round(12), 0.0), own


def _with_categories(bins: Any, rows: Dataset) -> Any:
    for j in rows.categories:
        bins[j] = np.nan_to_num(rows.X[:, j], nan=MISSING)
    return bins


def _n_log_n(n: int) -> Floats:
    counts = np.arange(n + 1)
    return np.asarray(counts * np.log2(np.maximum(counts, 1)))

"""The user's table of what each feature costs."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from selbench.api.arrays import Floats
from selbench.api.dataset import Dataset, find_column
from selbench.api.errors import Unfit, UserError, listing
from selbench.tables.files import read_cells
from selbench.tables.table_options import ReadOptions


def feature_costs(given: Path | Mapping[str, float], dataset: Dataset) -> Floats:
    """Return one cost a feature. Every feature needs one: a forgotten test is not free."""
    named = _read(given) if isinstance(given, Path) else given
    costs = np.full(dataset.n_features, np.nan)
    for name, cost in named.items():
        costs[find_column(name, dataset.features, dataset.name)] = cost
    if lacking := dataset.names_of(np.flatnonzero(np.isnan(costs)).tolist()):
        raise Unfit(f"costs has no cost for {listing(lacking)}; give 0 for a feature that is free")
    if costs.min() < 0 or not costs.any():
        raise UserError("costs must be at least 0, and not all 0")
    return costs


def _read(path: Path) -> dict[str, float]:
    cells = read_cells(path, ReadOptions())
    numeric = [j for j in range(len(cells.names)) if not np.isnan(cells.numbers[:, j]).all()]
    numeric = [j for j in numeric if cells.names[j].casefold() == "cost"] or numeric
    named = [j for j in sorted(cells.codes) if j not in numeric]
    if len(numeric) != 1 or not named:
        raise UserError(f'{path.name} needs a column of feature names, and one called "cost"')
    costs: dict[str, float] = {}
    for row, name in enumerate(cells.texts(named[0])):
        cost = float(cells.numbers[row, numeric[0]])
        if np.isnan(cost) or name in costs:
            place = cells.place(row, numeric[0])
            raise UserError(f'{place}: "{name}" needs one cost, as a plain number')
        costs[name] = cost
    return costs

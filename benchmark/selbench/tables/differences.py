"""Where new rows differ from the training rows, judged from a few figures about each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from selbench.api.arrays import Floats
from selbench.api.errors import listing

_SHARES = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)
TEST_FILE = "the test file"
_MOST_CODES, _ENOUGH_ROWS, _OTHER_SPREAD = 6, 20, 4


@dataclass(frozen=True)
class ColumnSummary:
    """A training column in plain figures, fit to be saved as JSON."""

    name: str
    # The share of cells that are missing.
    missing: float
    # A nominal column's categories. None for a column of numbers.
    categories: tuple[str, ...] | None = None
    # The least value, the 5th, 25th, 50th, 75th and 95th percentiles, and the greatest.
    quantiles: tuple[float, ...] = ()
    # The values themselves, where they are a few whole numbers that each recur, as codes do.
    codes: tuple[float, ...] = ()


def summarise(
    X: Floats, names: Sequence[str], categories: Mapping[int, Sequence[str]]
) -> list[ColumnSummary]:
    """Describe each column of the training rows. The arguments are as in `Dataset`."""
    found = []
    for j, name in enumerate(names):
        values = _known(X[:, j])
        missing = 1 - len(values) / len(X)
        distinct, counts = np.unique(values, return_counts=True)
        if j in categories:
            seen = tuple(categories[j][int(code)] for code in distinct)
            found.append(ColumnSummary(name, missing, seen))
        elif len(values):
            few = len(distinct) <= _MOST_CODES and counts.min() >= 5
            codes = distinct.tolist() if few and (distinct == distinct.round()).all() else ()
            found.append(ColumnSummary(name, missing, None, _quantiles(values), tuple(codes)))
        else:
            found.append(ColumnSummary(name, missing))
    return found


def differences(
    training: Sequence[ColumnSummary],
    X: Floats,
    categories: Mapping[int, Sequence[str]],
    where: str = TEST_FILE,
) -> list[str]:
    """Return a warning for each way in which the rows `X` differ. Its columns match `training`."""
    unknown, empty, rescaled = [], [], []
    for j, column in enumerate(training):
        values = _known(X[:, j])
        missing = 1 - len(values) / len(X)
        if not len(values):
            if column.missing < 1:
                empty.append(column.name)
        elif column.categories is not None:
            seen = (categories[j][int(code)] for code in np.unique(values))
            if new := [name for name in seen if name not in set(column.categories)]:
                unknown.append(f"{column.name} ({listing(new, 4)})")
        elif column.codes and np.isin(values, column.codes, invert=True).mean() > 0.1:
            new = [f"{value:g}" for value in np.setdiff1d(values, column.codes)]
            unknown.append(f"{column.name} ({listing(new, 4)})")
        elif column.quantiles and not column.codes and _is_rescaled(column.quantiles, values):
            median, before = np.median(values), column.quantiles[3]
            rescaled.append(f"{column.name} (median {median:.4g} against {before:.4g})")
        if len(values) and len(X) >= _ENOUGH_ROWS and missing > column.missing + 0.5:
            empty.append(f"{column.name} ({missing:.0%} missing)")
    kinds = {
        "has categories that the training rows lack": unknown,
        "leaves columns empty that the training rows fill": empty,
        "has numbers on another scale than the training rows, perhaps in another unit": rescaled,
    }
    return [
        f"Warning: {where} {kind}: {listing(names, 20)}." for kind, names in kinds.items() if names
    ]


def _is_rescaled(before: Sequence[float], values: Floats) -> bool:
    least, low, lower, _, upper, high, greatest = before
    _, new_low, new_lower, median, new_upper, new_high, _ = _quantiles(values)
    if len(values) < _ENOUGH_ROWS:
        margin = (upper - lower) if len(values) < 5 else 0
        tiny = 0 < values.max() < least / 3
        return bool(tiny or not least - margin <= median <= greatest + margin)
    if not low <= median <= high and (new_upper < lower or new_lower > upper):
        return True
    if upper == lower or new_upper == new_lower:
        return False
    spreads = (new_high - new_low) / (high - low), (new_upper - new_lower) / (upper - lower)
    return min(spreads) > _OTHER_SPREAD or max(spreads) < 1 / _OTHER_SPREAD


def _known(column: Floats) -> Floats:
    return column[~np.isnan(column)]


def _quantiles(values: Floats) -> tuple[float, ...]:
    return tuple(
        np.sort(values)[np.round(np.multiply(_SHARES, len(values) - 1)).astype(int)].tolist()
    )

"""Arrays and data frames, from Python."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from selbench.contracts.dataset import Dataset
from selbench.contracts.options import configure
from selbench.errors import UserError
from selbench.tables.assembly import assemble
from selbench.tables.cells import cells_from_columns
from selbench.tables.options import TableOptions

_CATEGORICAL = ("category", "categorical", "enum", "dictionary")


def dataset_of(X: Any, y: Any = None, *, name: str = "data", **options: Any) -> Dataset:
    """Return an array, or a pandas or polars frame, as a data set. It is screened like a file.

    `y` is the labels, or the name of their column. `options` are those of `dataset=file`, and
    `groups` and `folds` may also be arrays.
    """
    return assemble_frame(X, y, name, options)[0]


def assemble_frame(X: Any, y: Any, name: str, options: dict[str, Any]) -> tuple[Dataset, list[int]]:
    """Return the data set, and the column of `X` behind each of its features."""
    options = dict(options)
    columns, nominal = frame_columns(X)
    for key, given in {
        "target": y,
        "groups": options.get("groups"),
        "folds": options.get("folds"),
    }.items():
        if given is not None and not isinstance(given, str | int):
            options[key], values = len(columns) + 1, _array(given)
            columns.append(
                (
                    str(getattr(given, "name", None) or key),
                    values[:, 0] if values.shape[1:] == (1,) else values,
                )
            )
        elif given is not None:
            options[key] = given
    index = _index_columns(X, {title for title, _ in columns})
    cells = cells_from_columns(name, [*columns, *index], nominal=frozenset(nominal))
    places = range(len(cells.names) - len(index), len(cells.names))
    return assemble(name, cells, configure(TableOptions, options, "dataset."), index=places)


def frame_columns(X: Any) -> tuple[list[tuple[str, Any]], list[int]]:
    """Return a table's named columns, and which of them it declares as categories."""
    if hasattr(X, "columns"):
        series = [s for _, s in X.items()] if hasattr(X, "items") else X.get_columns()
        kinds = (str(s.dtype).lower() for s in series)
        nominal = [j for j, kind in enumerate(kinds) if kind.startswith(_CATEGORICAL)]
        return [(str(s.name), _array(s)) for s in series], nominal
    if isinstance(X, Mapping):
        return [(str(key), _array(values)) for key, values in X.items()], []
    values = _array(X.toarray() if hasattr(X, "toarray") else X)
    if values.ndim != 2:
        raise UserError(f"X must be a table of rows and columns, got the shape {values.shape}")
    return [(f"x{j + 1}", column) for j, column in enumerate(values.T)], []


def _index_columns(X: Any, taken: set[str]) -> list[tuple[str, Any]]:
    """Return the levels of a pandas frame's index, unless they only count or repeat a column."""
    index = getattr(X, "index", None)
    if index is None or not hasattr(index, "nlevels") or type(index).__name__ == "RangeIndex":
        return []
    return [
        (
            f"index level {level + 1}" if name is None else str(name),
            _array(index.get_level_values(level)),
        )
        for level, name in enumerate(index.names)
        if name is None or str(name) not in taken
    ]


def _array(values: Any) -> Any:
    try:
        return np.asarray(values.to_numpy() if hasattr(values, "to_numpy") else values)
    except ValueError as error:
        raise UserError(f"the rows must all have the same length: {error}") from None

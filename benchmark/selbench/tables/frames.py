"""Arrays and data frames, from Python."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from selbench.api.dataset import Dataset
from selbench.api.errors import UserError
from selbench.api.options import configure
from selbench.tables.assembly import assemble
from selbench.tables.building import cells_from_columns
from selbench.tables.cells import RawTable
from selbench.tables.joining import stacked
from selbench.tables.table_options import TableOptions

_CATEGORICAL = ("category", "categorical", "enum", "dictionary")


def dataset_of(X: Any, y: Any = None, *, name: str = "data", **options: Any) -> Dataset:
    """Return an array, or a pandas or polars frame, as a data set. It is screened like a file.

    `y` is the labels, or the name of their column. `options` are those of `dataset=file`, and
    `groups` and `folds` may also be arrays. `test` holds test rows: a frame, or rows and labels.
    """
    return assemble_frame(X, y, name, options)[0]


def assemble_frame(X: Any, y: Any, name: str, options: dict[str, Any]) -> tuple[Dataset, list[int]]:
    """Return the data set, and the column of `X` behind each of its features."""
    options = dict(options)
    test = options.pop("test", None)
    added = {}
    for key, given in {"target": y, **{k: options.get(k) for k in ("groups", "folds")}}.items():
        if isinstance(given, str | int):
            options[key] = given
        elif given is not None:
            added[key] = (str(getattr(given, "name", None) or key), one_column(given))
    columns, nominal = frame_columns(X)
    options |= {key: len(columns) + place for place, key in enumerate(added, 1)}
    columns += added.values()
    index = index_columns(X, {title for title, _ in columns})
    cells = _cells(name, [*columns, *index], nominal)
    places, n_test = range(len(cells.names) - len(index), len(cells.names)), 0
    if test is not None:
        second = _test_cells(test, added, [title for title, _ in index])
        cells, n_test = stacked(cells, second), len(second.lines)
    return assemble(name, cells, configure(TableOptions, options, "dataset."), n_test, places)


def _test_cells(test: Any, added: Mapping[str, tuple[str, Any]], levels: list[str]) -> RawTable:
    """`added` are the columns that came as arrays, and `levels` those from the frame's index."""
    if added.keys() - {"target"}:
        raise UserError("with test, give groups as the name of a column that both frames have")
    if isinstance(test, tuple) != bool(added):
        form = "a pair, (X_test, y_test)" if added else "one frame, with the column of labels"
        raise UserError(f"test must be {form}, as the training rows are given")
    X = test[0] if added else test
    columns, nominal = frame_columns(X)
    if added:
        columns.append((added["target"][0], one_column(test[1])))
    own = dict(index_columns(X, {title for title, _ in columns}))
    columns += [(level, own.get(level, np.full(len(columns[0][1]), np.nan))) for level in levels]
    return _cells("test", columns, nominal)


def _cells(name: str, columns: list[tuple[str, Any]], nominal: list[int]) -> RawTable:
    """A frame's categories are declared, so even one called NA is a value."""
    return cells_from_columns(
        name, columns, nominal=frozenset(nominal), verbatim=frozenset(nominal)
    )


def one_column(given: Any) -> Any:
    values = _array(given)
    return values[:, 0] if values.shape[1:] == (1,) else values


def frame_columns(X: Any) -> tuple[list[tuple[str, Any]], list[int]]:
    """Return a table's named columns, and which of them it declares as categories."""
    if hasattr(X, "columns"):
        types = list(X.dtypes)
        nominal = [j for j, dtype in enumerate(types) if _is_categorical(dtype)]
        values = _pandas_columns(X, types) if hasattr(X, "iloc") else map(_array, X.get_columns())
        return list(zip(map(str, X.columns), values, strict=True)), nominal
    if isinstance(X, Mapping):
        return [(str(key), _array(values)) for key, values in X.items()], []
    values = _array(X.toarray() if hasattr(X, "toarray") else X)
    if values.ndim != 2:
        raise UserError(f"X must be a table of rows and columns, got the shape {values.shape}")
    return [(f"x{j + 1}", column) for j, column in enumerate(values.T)], []


def _is_categorical(dtype: Any) -> bool:
    return not isinstance(dtype, np.dtype) and str(dtype).lower().startswith(_CATEGORICAL)


def _pandas_columns(X: Any, types: list[Any]) -> list[Any]:
    """pandas takes 30 µs to hand over a column, so the many plain numbers come in one piece."""
    plain = [
        j for j, dtype in enumerate(types) if isinstance(dtype, np.dtype) and dtype.kind == "f"
    ]
    numbers = dict(zip(plain, X.iloc[:, plain].to_numpy().T, strict=True))
    return [numbers[j] if j in numbers else _array(X.iloc[:, j]) for j in range(len(types))]


def index_columns(X: Any, taken: set[str]) -> list[tuple[str, Any]]:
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

"""MATLAB files as feature selection repositories have them: a matrix X and a vector Y."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from selbench import RawTable, ReadOptions, UserError, listing, tables

_LABELS = ("y", "gnd", "label", "labels", "class", "target", "targets")


@dataclass(frozen=True)
class Matlab:
    """MATLAB files up to version 7: one matrix, and labels in a vector or a one-hot matrix."""

    suffixes = (".mat",)
    signature = rb"MATLAB \d\.\d MAT-file"
    transposes = True

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        variables = _variables(path)
        wanted = getattr(options, "target", None)
        plain = (name for name in variables if name.lower() in _LABELS)
        labels = wanted if wanted in variables else next(plain, None)
        X = _matrix(path, {name: v for name, v in variables.items() if name != labels})
        X = X.T if options.transpose else X
        vectors = {name: _vector(v) for name, v in variables.items() if v.size == max(v.shape) > 1}
        if labels is not None:
            if labels not in vectors:
                vectors[labels] = _from_one_hot(path, labels, variables[labels], X.shape)
            X = X.T if len(X) != len(vectors[labels]) == X.shape[1] else X
        beside = [name for name, v in vectors.items() if len(v) == len(X) or name == labels]
        columns = [(f"x{j + 1}", column) for j, column in enumerate(X.T)]
        place = {name: len(columns) + at for at, name in enumerate(beside)}
        return tables.cells_from_columns(
            path.name,
            [*columns, *((name, vectors[name]) for name in beside)],
            target=None if labels is None else place[labels],
            roles=dict.fromkeys(place.values(), "beside the matrix"),
        )


def _matrix(path: Path, variables: dict[str, Any]) -> Any:
    matrices = {
        name: v
        for name, v in variables.items()
        if v.ndim == 2 and min(v.shape) > 1 and name.lower() not in _LABELS
    }
    matrices = {name: v for name, v in matrices.items() if name.lower() == "x"} or matrices
    if len(matrices) != 1:
        found = listing(f"{name} {value.shape}" for name, value in variables.items())
        raise UserError(f"{path.name} must hold one matrix, or one called X; it has: {found}")
    return next(iter(matrices.values()))


def _vector(values: Any) -> Any:
    if values.dtype != object:
        return values.ravel()
    return np.array(["".join(map(str, np.ravel(cell))) for cell in values.ravel()])


def _from_one_hot(path: Path, name: str, Y: Any, shape: tuple[int, int]) -> Any:
    """Return the position, from 1, of each sample's one mark. With no mark it has no label."""
    if Y.ndim == 2 and Y.dtype.kind in "biuf" and np.isin(Y, (-1, 0, 1)).all():
        for marks in (Y == 1, Y.T == 1):
            if len(marks) in shape and marks.sum(axis=1).max() == 1:
                return np.where(marks.any(axis=1), marks.argmax(axis=1) + 1, np.nan)
    raise UserError(
        f'{path.name}: "{name}" {Y.shape} does not give each sample one class; save the labels as '
        "a vector, or as a matrix with a single 1 for each sample"
    )


def _variables(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    try:
        for _, shape, _ in whosmat(path):
            tables.check_size(path.name, shape[0], math.prod(shape[1:]))
        found = {name: v for name, v in loadmat(path).items() if not name.startswith("__")}
        return {name: v.toarray() if hasattr(v, "toarray") else v for name, v in found.items()}
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"{path.name} cannot be read ({error}); in MATLAB, save it with save(..., '-v7')"
        ) from None

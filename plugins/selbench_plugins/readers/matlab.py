"""MATLAB files as feature selection repositories have them: a matrix X and a vector Y."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from selbench import Cells, ReadOptions, UserError, listing, tables

_LABELS = ("y", "gnd", "label", "labels", "class", "target")


@dataclass(frozen=True)
class Matlab:
    """MATLAB files up to version 7: one matrix, and labels called Y, gnd or label."""

    suffixes = (".mat",)

    def read(self, path: Path, options: ReadOptions) -> Cells:
        variables = _variables(path)
        vectors = {name: v.ravel() for name, v in variables.items() if v.size == max(v.shape) > 1}
        matrices = {name: v for name, v in variables.items() if v.ndim == 2 and min(v.shape) > 1}
        matrices = {name: v for name, v in matrices.items() if name.lower() == "x"} or matrices
        if len(matrices) != 1:
            found = listing(f"{name} {value.shape}" for name, value in variables.items())
            raise UserError(f"{path.name} must hold one matrix, or one called X; it has: {found}")
        (X,) = matrices.values()
        labels = next((name for name in vectors if name.lower() in _LABELS), None)
        if labels is not None and len(X) != len(vectors[labels]) == X.shape[1]:
            X = X.T
        columns = [(f"x{j + 1}", column) for j, column in enumerate(X.T)]
        if labels is None:
            return tables.cells_from_columns(path.name, columns)
        y = vectors[labels]
        if y.dtype == object:
            y = np.array(["".join(map(str, np.ravel(cell))) for cell in y])
        return tables.cells_from_columns(path.name, [*columns, (labels, y)], target=len(columns))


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

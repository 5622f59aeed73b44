"""OpenML, through scikit-learn's loader and its cache."""

import socket
import warnings
from dataclasses import dataclass, replace
from http.client import HTTPException

import numpy as np

from selbench import REQUIRED, Cells, Dataset, TableOptions, Unavailable, UserError, option, tables

_SECONDS_TO_ANSWER = 20


@dataclass(frozen=True)
class OpenMl(TableOptions):
    """A data set from openml.org, downloaded once into ~/scikit_learn_data."""

    id: int = option(REQUIRED, "its number on OpenML", at_least=1)

    def load(self) -> Dataset:
        cells = openml_cells(self.id)
        found = tables.dataset_from(cells.origin, cells, self)
        return replace(found, credit=f"OpenML data set {self.id}.")


def openml_cells(number: int) -> Cells:
    from sklearn.datasets import fetch_openml

    # The loader sets no time-out, and a firewall that drops packets would make it hang.
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(_SECONDS_TO_ANSWER)
    try:
        with warnings.catch_warnings(action="ignore"):
            found = fetch_openml(data_id=number, as_frame=False, parser="liac-arff", n_retries=1)
    except (OSError, HTTPException) as error:
        raise Unavailable(
            f"OpenML data set {number} could not be fetched ({error}); check the connection, or "
            "download it and use dataset=file"
        ) from None
    except ValueError as error:
        raise UserError(f"OpenML data set {number} cannot be used: {error}") from None
    finally:
        socket.setdefaulttimeout(before)
    origin = f"{found.details['name']} (OpenML {number})"
    tables.check_size(origin, *found.data.shape)
    X = found.data.toarray() if hasattr(found.data, "toarray") else found.data
    columns, nominal = list(zip(found.feature_names, X.T, strict=True)), []
    for j, (name, codes) in enumerate(columns):
        if name in (found.categories or {}):
            levels = np.array([*found.categories[name], ""], dtype=object)
            columns[j] = (name, levels[np.nan_to_num(codes, nan=-1).astype(int)])
            nominal.append(j)
    target = len(columns) if len(found.target_names) == 1 else None
    if found.target_names:
        columns += zip(found.target_names, found.target.reshape(len(X), -1).T, strict=True)
    return tables.cells_from_columns(origin, columns, target=target, nominal=frozenset(nominal))

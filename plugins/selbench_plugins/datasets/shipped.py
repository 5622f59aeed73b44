"""The data sets that come with selbench."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, ClassVar

import numpy as np
import yaml

from selbench import Dataset, UserError, option


@cache
def facts() -> dict[str, dict[str, Any]]:
    """Return each built-in data set's description, credit, positive class and fingerprint."""
    text = files("selbench_data").joinpath("datasets.yaml").read_bytes()
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def verified(dataset: Dataset, origin: str) -> Dataset:
    """Return the data set if it is the known one: copies of these differ, and figures with them."""
    known = facts()[dataset.name]
    if dataset.fingerprint == known["fingerprint"]:
        return dataset
    shape = [dataset.n_rows, dataset.n_features]
    reason = "its values, classes or row order differ"
    if shape != known["shape"]:
        reason = "it has {} rows and {} features, not {} and {}".format(*shape, *known["shape"])
    raise UserError(
        f"{origin} is not the standard {dataset.name} data: {reason}; to use it as it is, give "
        "dataset=file dataset.path=..."
    )


@dataclass(frozen=True)
class Shipped:
    positive: str | None = option(None, "the positive class, if not the usual one")

    key: ClassVar[str]

    def load(self) -> Dataset:
        source, known = files("selbench_data").joinpath(f"tables/{self.key}.csv"), facts()[self.key]
        header, *rows = csv.reader(source.read_text(encoding="utf-8").splitlines())
        X = np.array([[float(cell or "nan") for cell in row[:-1]] for row in rows])
        labels, positive = [row[-1] for row in rows], self.positive or known.get("positive")
        dataset = Dataset.from_labels(
            self.key, X, labels, header[:-1], positive, credit=known["credit"]
        )
        return verified(dataset, str(source))


@cache
def shipped() -> dict[str, type]:
    """Return a source for each data set that has a file."""
    return {
        key: type(key, (Shipped,), {"key": key, "__doc__": known["about"]})
        for key, known in facts().items()
        if known.get("shipped", True)
    }

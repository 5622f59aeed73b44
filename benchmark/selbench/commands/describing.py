"""`describe`."""

from collections.abc import Mapping
from typing import Any

from selbench.commands.keywords import nested, with_data
from selbench.config.schema import experiment_part
from selbench.experiments.experiment import experiment_from
from selbench.experiments.loading import load_dataset
from selbench.reports.description import Description


def describe(X: Any = None, y: Any = None, /, **settings: Any) -> Description:
    """Read a data set as `run` would. The answer's `dataset` is the data itself."""
    return description_of(nested(with_data(X, y, settings)))


def description_of(values: Mapping[str, Any]) -> Description:
    return Description(load_dataset(experiment_from(experiment_part(values)).choices["dataset"]))

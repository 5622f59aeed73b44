"""Python keyword arguments as the plain settings that a config gives."""

from collections.abc import Mapping
from typing import Any

from selbench.config.schema import part
from selbench.contracts.dataset import Dataset
from selbench.errors import UserError
from selbench.running.execution import Execution, execution_from
from selbench.tables.frames import dataset_of


def nested(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Fold `selector__population` and `"selector.population"` into the group's own mapping."""
    values: dict[str, Any] = {}
    dotted = {k if "." in k else k.replace("__", ".", 1): v for k, v in keywords.items()}
    for key, value in sorted(dotted.items(), key=lambda item: item[0].count(".")):
        *path, last = key.split(".")
        place = values
        for step in path:
            held = place.get(step)
            named = {} if held is None else {"name": held}
            place[step] = dict(held) if isinstance(held, Mapping) else named
            place = place[step]
        place[last] = value
    return values


def with_data(X: Any, y: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keywords with `X` and `y`, if given, as the data set."""
    if X is None:
        return dict(keywords)
    if "dataset" in keywords:
        raise UserError("give either X or dataset=, not both")
    own = {
        key: value for key, value in keywords.items() if key.startswith(("dataset.", "dataset__"))
    }
    dataset = X if isinstance(X, Dataset) else dataset_of(X, y, **nested(own).get("dataset", {}))
    return {key: value for key, value in keywords.items() if key not in own} | {"dataset": dataset}


def execution_of(values: Mapping[str, Any]) -> Execution:
    """From Python nothing is stored unless `store` is given."""
    return execution_from({"store": None} | part(values, Execution))

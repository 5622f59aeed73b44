"""Python keyword arguments as the plain settings that a config gives."""

from collections.abc import Mapping
from typing import Any

from selbench.config.schema import part
from selbench.running.execution import Execution, execution_from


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


def execution_of(values: Mapping[str, Any]) -> Execution:
    """From Python nothing is stored unless `store` is given."""
    return execution_from({"store": None} | part(values, Execution))

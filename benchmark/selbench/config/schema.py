"""Every key that a config may hold, and Hydra's groups made from the declared options."""

from collections.abc import Mapping, Sequence
from typing import Any

from selbench.contracts.options import Option, options_of
from selbench.errors import UserError, suggest
from selbench.experiments.settings import GROUPS, Settings
from selbench.registry.catalogue import catalogue
from selbench.reports.view import View
from selbench.reports.writing import Output
from selbench.running.execution import ENGINES, Execution

# One value of each holds for a whole sweep.
RUN_WIDE = (Execution, Output, View)


def choices_of(group: str) -> Mapping[str, type]:
    if group == "engine":
        return ENGINES
    return catalogue().of_kind(GROUPS[group]) if group in GROUPS else {}


def declared(key: str, extra: Sequence[type] = ()) -> list[Option]:
    """Return each declaration of a dotted key: several choices of a group may have it."""
    group, _, name = key.partition(".")
    classes = choices_of(group).values() if name else (Settings, *RUN_WIDE, *extra)
    return [found for cls in classes if (found := options_of(cls).get(name or group))]


def is_run_wide(word: str) -> bool:
    """Say whether an override, or its key, is one that holds for a whole sweep."""
    key = word.lstrip("+~").partition("=")[0].partition(".")[0]
    return any(key in options_of(cls) for cls in RUN_WIDE)


def part(values: Mapping[str, Any], cls: type) -> dict[str, Any]:
    """Return the values that `cls` declares."""
    return {key: value for key, value in values.items() if key in options_of(cls)}


def experiment_part(values: Mapping[str, Any], extra: Sequence[type] = ()) -> dict[str, Any]:
    """Return the values that describe an experiment, having checked that every key is known."""
    check_keys(values, [*GROUPS], (Settings, *RUN_WIDE, *extra))
    return {k: v for k, v in values.items() if k in GROUPS or k in options_of(Settings)}


def check_keys(values: Mapping[str, Any], names: Sequence[str], classes: Sequence[type]) -> None:
    known = [*names, *(name for cls in classes for name in options_of(cls))]
    for key in values:
        if key not in known:
            owner = next((group for group in GROUPS if declared(f"{group}.{key}")), None)
            hint = f'did you mean "{owner}.{key}"?' if owner in names else suggest(key, known)
            raise UserError(f'there is no option "{key}"; {hint}')

"""Every key that a config may hold, and Hydra's groups made from the declared options."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from selbench.api.errors import UserError, suggest
from selbench.api.options import Option, options_of
from selbench.display.view import View
from selbench.display.writing import Output
from selbench.execution.engines import ENGINES, Execution
from selbench.extend.catalogue import catalogue
from selbench.plan.experiment import NAMING
from selbench.plan.settings import GROUPS, Settings

# One value of each holds for a whole sweep.
RUN_WIDE = (Execution, Output, View)


@dataclass(frozen=True)
class Folders:
    """Where the user's own configs are, and the name of the primary one."""

    config_dir: str | None = None
    config_path: str | None = None
    config_name: str = "config"


def choices_of(group: str) -> Mapping[str, type]:
    if group == "engine":
        return ENGINES
    return catalogue().of_kind(GROUPS[group]) if group in GROUPS else {}


def declared(
    key: str, extra: Sequence[type] = (), chosen: Mapping[str, Collection[str]] | None = None
) -> list[Option]:
    """Return each declaration of a dotted key, at any depth: several choices may have it.

    `chosen` gives the names that are known to be chosen for a key. Other choices then do not count.
    """
    owner, _, name = key.rpartition(".")
    if not owner:
        classes: Iterable[type] = (Settings, *RUN_WIDE, *extra)
    else:
        kinds = [spec.kind for spec in declared(owner, extra, chosen) if spec.kind]
        pools = [choices_of(owner), *map(catalogue().of_kind, kinds)]
        choices = [item for pool in pools for item in pool.items()]
        wanted = (chosen or {}).get(owner, ())
        classes = [cls for own, cls in choices if own in wanted] or [cls for _, cls in choices]
    return [options_of(cls)[name] for cls in classes if name in options_of(cls)]


def is_component(key: str) -> bool:
    """Say whether a dotted key is an option that names a component, as selector.ranker does."""
    return any(spec.kind for spec in declared(key))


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
            owner = next(
                (group for group in (*NAMING, *GROUPS) if declared(f"{group}.{key}")), None
            )
            hint = f'did you mean "{owner}.{key}"?' if owner in names else suggest(key, known)
            raise UserError(f'there is no option "{key}"; {hint}')

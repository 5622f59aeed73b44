"""An experiment, built from plain settings, whichever way the user wrote them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from selbench.contracts.components import trait
from selbench.contracts.dataset import Dataset
from selbench.contracts.options import (
    REQUIRED,
    MissingOption,
    alternatives,
    configure,
    defaults_of,
    options_of,
    plain,
    value_text,
    values_of,
)
from selbench.errors import UserError
from selbench.experiments.settings import GROUPS, Settings, default_choices
from selbench.registry.catalogue import KINDS, catalogue


@dataclass(frozen=True)
class Choice:
    """A component, and the name that it goes by."""

    name: str
    component: Any


class InMemory:
    """The source of a data set that the caller already holds."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    def load(self) -> Dataset:
        return self._dataset

    def __repr__(self) -> str:
        return f"InMemory({id(self._dataset)})"


@dataclass(frozen=True, eq=False)
class Experiment:
    """One data set, selector, classifier and protocol. The labels replace their names in tables."""

    choices: Mapping[str, Choice]
    settings: Settings
    # Its place among the jobs that it was built from.
    index: int = 0
    dataset_label: str | None = None
    method_label: str | None = None

    def component(self, group: str) -> Any:
        return self.choices[group].component

    def options(self, *, changed: bool = False) -> dict[str, Any]:
        """Return the options under their command-line keys: all, or those off their default."""
        found: dict[str, Any] = {}
        for group, choice in self.choices.items():
            named = group in ("inner", "search_classifier")
            if named and not (changed and choice.name == default_choices()[group]):
                found[group] = choice.name
            found |= _options(choice.component, f"{group}.", changed)
        return found | _options(self.settings, "", changed)

    def __str__(self) -> str:
        if self.dataset_label and self.method_label:
            return f"{self.method_label} on {self.dataset_label}"
        names = {group: choice.name for group, choice in self.choices.items() if group != "inner"}
        return as_overrides(names | self.options(changed=True))


@dataclass(frozen=True)
class Skipped:
    experiment: str
    reason: str


def as_overrides(options: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={value_text(value)}" for key, value in options.items())


def anchored(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Return plain settings with each relative path taken from `folder`."""
    found = _anchored(Settings, values, folder)
    for group, wish in _wishes(values).items():
        if wish.instance is None:
            found[group] = {"name": wish.name} | _anchored(wish.cls, wish.values, folder)
    return found


def _anchored(cls: type, values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    paths = {name for name, spec in options_of(cls).items() if Path in alternatives(spec.type)}
    return {
        name: folder / Path(value).expanduser()
        if name in paths and isinstance(value, str) and value != REQUIRED
        else value
        for name, value in values.items()
    }


def input_files(experiments: Sequence[Experiment]) -> Iterator[Path]:
    for experiment in experiments:
        for holder in (experiment.settings, *(c.component for c in experiment.choices.values())):
            yield from (value for value in values_of(holder).values() if isinstance(value, Path))


def reseeded(experiment: Experiment, count: int) -> list[Experiment]:
    """Return single runs of an experiment: itself, and the same with each of the next seeds."""
    settings = experiment.settings
    seeds = range(settings.seed, settings.seed + count)
    return [replace(experiment, settings=replace(settings, seed=seed)) for seed in seeds]


def check_options(values: Mapping[str, Any]) -> None:
    """Raise for a wrong option or value, but not for one that is still missing."""
    experiments_from([values], globbed=GROUPS)


def experiment_from(values: Mapping[str, Any]) -> Experiment:
    """Build one experiment. A group's value is a name, `{name, options...}` or a component."""
    return experiments_from([values])[0][0]


def experiments_from(
    jobs: Iterable[Mapping[str, Any]], globbed: Collection[str] = (), distinct: bool = True
) -> tuple[list[Experiment], list[Skipped]]:
    """Build the experiments of a sweep, by default each distinct one once.

    An option applies to the choices that have it, and is an error only if none has. A choice
    in a `globbed` group is skipped if it needs an option that was not given.
    """
    jobs = list(jobs)
    parsed = [(_wishes(job), {k: v for k, v in job.items() if k not in GROUPS}) for job in jobs]
    for group in GROUPS.keys() - {group for wishes, _ in parsed for group in wishes}:
        for name in (name for job in jobs for name in job.get(group) or () if name != "name"):
            raise UserError(f"{group}.{name} needs a choice: add {group}=NAME")
    applicable = {
        (group, name)
        for wishes, _ in parsed
        for group, wish in wishes.items()
        for name in options_of(wish.cls)
    }
    experiments: dict[str, Experiment] = {}
    skipped: dict[str, Skipped] = {}
    for index, (wishes, rest) in enumerate(parsed):
        settings = _settings(rest)
        choices = {}
        try:
            for group, wish in wishes.items():
                choices[group] = wish.build(group, applicable)
        except MissingOption as error:
            if group not in globbed:
                raise
            skipped[str(error)] = Skipped(f"{group}={wish.name}", str(error))
            continue
        if trait(
            choices.get("search_classifier", choices["classifier"]).component, "needs_all_rows"
        ):
            choices["inner"] = Choice(
                "resubstitution", catalogue().build("inner", "resubstitution")
            )
        # Objects that the caller made are distinct even if they print alike.
        identity = [(c.name, c.component) for c in choices.values()]
        identity += [(w.name, id(w.instance)) for w in wishes.values() if w.instance is not None]
        experiments.setdefault(
            repr((identity, settings) if distinct else index), Experiment(choices, settings, index)
        )
    return list(experiments.values()), list(skipped.values())


@dataclass(frozen=True)
class _Wish:
    """What the user asked of one group."""

    name: str
    cls: type
    values: Mapping[str, Any]
    instance: Any = None

    def build(self, group: str, applicable: Collection[tuple[str, str]]) -> Choice:
        own = options_of(self.cls)
        values = {k: v for k, v in self.values.items() if k in own or (group, k) not in applicable}
        if self.instance is None or own or values:
            return Choice(self.name, catalogue().configured(self.cls, values, group, self.name))
        return Choice(self.name, self.instance)


def _wishes(job: Mapping[str, Any]) -> dict[str, _Wish]:
    wishes = {}
    for group, kind in GROUPS.items():
        given = job.get(group)
        values = dict(given) if isinstance(given, Mapping) else {"name": given}
        chosen = values.pop("name", None)
        chosen = default_choices()[group] if chosen is None else chosen
        if chosen is not None:
            wishes[group] = _wish(kind, chosen, values)
    return wishes


def _wish(kind: str, chosen: Any, values: Mapping[str, Any]) -> _Wish:
    plugins = catalogue()
    if isinstance(chosen, str):
        return _Wish(chosen, plugins.find(kind, chosen), values)
    if isinstance(chosen, Dataset):
        return _Wish(chosen.name, InMemory, values, InMemory(chosen))
    if any(hasattr(chosen, method) for method in KINDS[kind]):
        cls = chosen if isinstance(chosen, type) else type(chosen)
        name = plugins.name_of(kind, cls)
        if chosen is cls:
            return _Wish(name, cls, values)
        return _Wish(name, cls, values_of(chosen) | dict(values), chosen)
    if hasattr(chosen, "fit") and kind in ("classifier", "selector"):
        cls = plugins.find(kind, "sklearn")
        return _Wish(type(chosen).__name__, cls, {"estimator": chosen, **values}, chosen)
    raise UserError(f"{kind} must be a name, or an object with {KINDS[kind][0]}(), got {chosen!r}")


def _settings(values: Mapping[str, Any]) -> Settings:
    settings = configure(Settings, values)
    if settings.metric != "auto":
        catalogue().find("metric", settings.metric)
    if settings.max_features is not None and settings.max_features < settings.min_features:
        raise UserError(
            f"max_features must be at least min_features ({settings.min_features}), "
            f"got {settings.max_features}"
        )
    return settings


def _options(component: object, prefix: str, changed: bool) -> dict[str, Any]:
    cls: type = type(component)
    defaults, found = defaults_of(cls), {}
    for name, value in values_of(component).items():
        kind = options_of(cls)[name].kind
        shown = catalogue().name_of(kind, type(value)) if kind else plain(value)
        if not changed or shown != defaults[name]:
            found[prefix + name] = shown
    return found

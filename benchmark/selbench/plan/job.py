"""An experiment with its data, its checked method, and a key for each piece of its work."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version

import numpy as np

from selbench.api.components import trait
from selbench.api.dataset import Dataset
from selbench.api.errors import Unfit
from selbench.api.train_test import Split
from selbench.pipeline.method import Method
from selbench.pipeline.seeds import rows_digest
from selbench.plan.experiment import Experiment
from selbench.plan.manifest import DataSummary, Manifest
from selbench.plan.sources import load_dataset
from selbench.plan.versions import Versions, digest, library_versions
from selbench.plan.wiring import method_for, splits_of

# What runs in every fold, or may on a component's behalf.
_FRAMEWORK = ("selbench.pipeline.fold", "selbench.toolkit")


@dataclass(frozen=True, eq=False)
class Unit:
    """One search, and its test unless `fold_key` is None."""

    split: Split
    run: int
    selection_key: str
    fold_key: str | None


class Planner:
    """Makes the jobs of one run. Data sets and source files are read once for all of them."""

    def __init__(self) -> None:
        self._datasets: dict[str, Dataset | Unfit] = {}
        self._versions = Versions()
        self._selbench = version("selbench")

    def job(self, experiment: Experiment) -> "Job":
        """Raise `UserError` here, before any work starts, if the experiment cannot run."""
        self._versions.code = {}
        dataset = self._dataset(experiment)
        return Job(experiment, dataset, self._versions, self._selbench)

    def _dataset(self, experiment: Experiment) -> Dataset:
        choice = experiment.choices["dataset"]
        key = repr(choice)
        if key not in self._datasets:
            try:
                self._datasets[key] = load_dataset(choice)
            except Unfit as error:
                self._datasets[key] = error
        found = self._datasets[key]
        if isinstance(found, Unfit):
            raise found
        return found


class Job:
    def __init__(
        self, experiment: Experiment, dataset: Dataset, versions: Versions, selbench: str
    ) -> None:
        self.experiment, self.dataset = experiment, dataset
        self.method = method_for(experiment, dataset)
        self._search_key, self._fit_key = _method_keys(self.method, dataset, versions)
        self.code = versions.code
        self.manifest = self._describe({"selbench": selbench} | library_versions(self.code))

    def units(self) -> Iterator[Unit]:
        """Yield the work. Splits are made again each time: all at once they may not fit."""
        for run in range(self.experiment.settings.runs):
            for split in splits_of(self.experiment, self.dataset):
                rows = [rows_digest(split.train), rows_digest(split.test)]
                selection = self._selection_key(split, run)
                yield Unit(split, run, selection, digest([selection, self._fit_key, rows]))
        any_rows = all(trait(stage.selector, "any_rows") for stage in self.method.stages)
        if self.experiment.settings.final_subset and any_rows:
            final = self._own_split or Split(np.arange(self.dataset.n_rows), np.arange(0))
            yield Unit(final, 0, self._selection_key(final, 0), None)

    @cached_property
    def _own_split(self) -> Split | None:
        """The split that tests the user's own test set, which must have no say in any choice."""
        wanted = np.flatnonzero(self.dataset.is_test)
        splits = splits_of(self.experiment, self.dataset) if len(wanted) else ()
        return next((split for split in splits if np.array_equal(split.test, wanted)), None)

    def _selection_key(self, split: Split, run: int) -> str:
        used = [split.selection_rows]
        if split.score_on_test:
            used += [split.train, split.test]
        return digest([self._search_key, run, *map(rows_digest, used)])

    def _describe(self, libraries: dict[str, str]) -> Manifest:
        keys, repeats, rows, optimistic, final = [], [], [], False, None
        for unit in self.units():
            if unit.fold_key is None:
                final = unit.selection_key
                continue
            keys.append(unit.fold_key)
            if unit.run == 0:
                repeats.append(int(unit.split.repeat))
                rows.append(rows_digest(unit.split.train) + rows_digest(unit.split.test))
                optimistic = optimistic or unit.split.optimistic
        choices, data = self.experiment.choices, self.dataset
        if not keys:
            raise Unfit(f"protocol={choices['protocol'].name} gave no splits")
        return Manifest(
            dataset=data.name,
            source=choices["dataset"].name,
            selector=choices["selector"].name,
            classifier=choices["classifier"].name,
            protocol=choices["protocol"].name,
            options=self.experiment.options(),
            changed=list(self.experiment.options(changed=True)),
            metric=self.method.goal.metric,
            optimistic=optimistic,
            balanced=self.method.learner.balance and not self.method.tune_threshold,
            objectives=list(self.method.goal.objectives),
            data=summarise(data),
            folds=keys,
            repeats=repeats,
            splits=digest([data.fingerprint, rows]),
            final=final,
            version=digest([self._search_key, self._fit_key])[:8],
            libraries=libraries,
            own_test_rows=len(self._own_split.test) if self._own_split else 0,
        )


def summarise(dataset: Dataset) -> DataSummary:
    return DataSummary(
        dataset.fingerprint,
        list(dataset.features),
        dict(zip(dataset.classes, dataset.class_counts.tolist(), strict=True)),
        dataset.classes[dataset.positive],
        list(dataset.relevant),
        list(dataset.notes),
        dataset.credit,
    )


def _method_keys(method: Method, dataset: Dataset, versions: Versions) -> tuple[str, str]:
    """Hash what decides a selection, and what else decides its test."""
    groups = None if dataset.groups is None else rows_digest(dataset.groups)
    times = None if dataset.times is None else hashlib.sha256(dataset.times.tobytes()).hexdigest()
    # Names count because selectors see them, and options may refer to them.
    names = [dataset.features, dataset.classes, list(dataset.categories.values())]
    framework = [versions.of_module(name, "selbench") for name in _FRAMEWORK]
    common = [dataset.fingerprint, names, dataset.positive, groups, times, framework]
    if method.searches:
        selecting = [method.stages, method.searcher, method.inner]
    else:
        stages = [(stage.selector, stage.goal.limits, stage.goal.costs) for stage in method.stages]
        selecting = [stages, method.inner.seed]
    tuning = None
    if method.grid or method.tune_threshold:
        tuning = [method.grid, method.tune_threshold, method.inner, method.goal.metric]
    return (
        digest([common, versions.describe(selecting)]),
        digest(versions.describe([method.learner, tuning, method.metrics])),
    )

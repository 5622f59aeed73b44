"""An experiment with its data, its checked method, and a key for each piece of its work."""

import hashlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from selbench.api.components import trait
from selbench.api.dataset import Dataset
from selbench.api.errors import Unfit
from selbench.api.train_test import Split
from selbench.pipeline.seeds import rows_digest
from selbench.plan.experiment import Choice, Experiment, likeness
from selbench.plan.keys.code import Keys
from selbench.plan.keys.watching import watching
from selbench.plan.manifest import DataSummary, Manifest
from selbench.plan.slips import data_source, slipped_data
from selbench.plan.sources import load_dataset
from selbench.plan.versions import digest, library_versions
from selbench.plan.wiring import method_for, splits_of, weighs_itself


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
        self._datasets: dict[Hashable, Dataset | Unfit] = {}
        # A likeness holds ids, which are good only while their objects live.
        self._sources: list[Choice] = []
        self._keys = Keys()
        self._selbench = _own_version()

    def job(self, experiment: Experiment) -> "Job":
        """Raise `UserError` here, before any work starts, if the experiment cannot run."""
        job = self.outline(experiment)
        _ = job.manifest
        return job

    def outline(self, experiment: Experiment) -> "Job":
        """As `job`, without making and checking the splits, which may be many."""
        dataset = slipped_data(experiment, self._dataset(data_source(experiment)))
        return Job(experiment, dataset, self._keys, self._selbench)

    def _dataset(self, choice: Choice) -> Dataset:
        key = likeness(choice)
        if key not in self._datasets:
            self._sources.append(choice)
            try:
                self._datasets[key] = load_dataset(choice)
            except Unfit as error:
                self._datasets[key] = error
        found = self._datasets[key]
        if isinstance(found, Unfit):
            raise found
        return found


class Job:
    def __init__(self, experiment: Experiment, dataset: Dataset, keys: Keys, selbench: str) -> None:
        self.experiment, self.dataset = experiment, dataset
        # A component may keep what it reads while it is checked.
        with watching():
            self.method = method_for(experiment, dataset)
        search_key, self._fit_key, self.code = keys.of(self.method)
        self._search_key = digest([_data_key(dataset), search_key])
        self._libraries = {"selbench": selbench} | library_versions(self.code.versions)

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
        if not len(wanted):
            return None
        splits = splits_of(self.experiment, self.dataset)
        return next((split for split in splits if np.array_equal(split.test, wanted)), None)

    def _selection_key(self, split: Split, run: int) -> str:
        used = [split.selection_rows]
        if split.score_on_test:
            used += [split.train, split.test]
        return digest([self._search_key, run, *map(rows_digest, used)])

    @cached_property
    def manifest(self) -> Manifest:
        keys, repeats, rows, final = [], [], [], None
        optimistic = parts_groups = False
        for unit in self.units():
            if unit.fold_key is None:
                final = unit.selection_key
                continue
            keys.append(unit.fold_key)
            if unit.run == 0:
                repeats.append(int(unit.split.repeat))
                rows.append(rows_digest(unit.split.train) + rows_digest(unit.split.test))
                optimistic = optimistic or unit.split.optimistic
                parts_groups = parts_groups or _parts_a_group(self.dataset, unit.split)
        choices, data = self.experiment.choices, self.dataset
        if not keys:
            raise Unfit(f"protocol={choices['protocol'].name} gave no splits")
        if parts_groups and not optimistic:
            note = (
                f"Warning: protocol={choices['protocol'].name} tests on rows whose group is among "
                "the training rows. A protocol must keep rows with the same rows.groups together."
            )
            data = replace(data, notes=(*data.notes, note))
        return Manifest(
            dataset=data.name,
            source=choices["dataset"].name,
            selector=choices["selector"].name,
            classifier=choices["classifier"].name,
            protocol=choices["protocol"].name,
            options=self.experiment.options(),
            changed=list(self.experiment.options(changed=True)),
            metric=self.method.goal.metric,
            optimistic=optimistic or parts_groups or bool(self.experiment.settings.slips),
            balanced=self.method.learner.balance and not self.method.tune_threshold,
            objectives=list(self.method.goal.objectives),
            data=summarise(data),
            folds=keys,
            repeats=repeats,
            splits=digest([data.fingerprint, rows]),
            final=final,
            version=digest([self._search_key, self._fit_key])[:8],
            libraries=self._libraries,
            own_test_rows=len(self._own_split.test) if self._own_split else 0,
            states=self.experiment.states(),
            weighted=weighs_itself(self.method.learner.classifier),
        )


def _parts_a_group(dataset: Dataset, split: Split) -> bool:
    """The user's own split has its warning instead: two files may number their patients alike."""
    groups, given = dataset.groups, dataset.given_folds
    if groups is None:
        return False
    if given is not None and np.array_equal(
        split.test, np.flatnonzero(given == given[split.test[0]])
    ):
        return False
    seen = np.concatenate([split.train, split.selection_rows])
    return bool(np.isin(groups[split.test], groups[seen]).any())


@cache
def _own_version() -> str:
    return version("selbench")


def summarise(dataset: Dataset) -> DataSummary:
    return DataSummary(
        dataset.fingerprint,
        list(dataset.features),
        dict(zip(dataset.classes, dataset.class_counts.tolist(), strict=True)),
        dataset.classes[dataset.positive],
        list(dataset.relevant),
        list(dataset.notes),
        dataset.credit,
        _structure(dataset),
    )


def _data_key(dataset: Dataset) -> list[Any]:
    # Names count because selectors see them, and options may refer to them.
    names = [dataset.features, dataset.classes, list(dataset.categories.values()), dataset.relevant]
    origin = None if dataset.origin is None else rows_digest(dataset.origin)
    return [dataset.fingerprint, names, dataset.positive, _structure(dataset), origin]


def _structure(dataset: Dataset) -> str:
    """Hash what the data says of its rows, beyond their values and classes."""
    columns = (dataset.groups, dataset.times, dataset.given_folds)
    if all(column is None for column in columns):
        return ""
    return digest([c if c is None else hashlib.sha256(c.tobytes()).hexdigest() for c in columns])

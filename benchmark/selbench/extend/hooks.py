"""The pluggy hooks. A hook that adds components returns their classes by name."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import pluggy

# A plugin that sets SELBENCH_API to more than this is not loaded.
API_VERSION = 1

hookimpl = pluggy.HookimplMarker("selbench")
hookspec = pluggy.HookspecMarker("selbench")

Components: TypeAlias = Mapping[str, type]


class Hooks(Protocol):
    @hookspec
    def selbench_datasets(self) -> Components:
        """Classes with `load()`."""

    @hookspec
    def selbench_readers(self) -> Components:
        """Classes with `suffixes` and `read(path, options)`, for `dataset=file`."""

    @hookspec
    def selbench_classifiers(self) -> Components:
        """Classes with `build(seed)` or `batch(split)`."""

    @hookspec
    def selbench_selectors(self) -> Components:
        """Classes with `select(rows, scorer, rng)`."""

    @hookspec
    def selbench_rankers(self) -> Components:
        """Classes with `rank(rows, rng)`."""

    @hookspec
    def selbench_resamplers(self) -> Components:
        """Classes with `resample(split, rng)`."""

    @hookspec
    def selbench_protocols(self) -> Components:
        """Classes with `splits(rows, rng)`."""

    @hookspec
    def selbench_inners(self) -> Components:
        """Classes with `splits(rows, rng)`, to score subsets within the training rows."""

    @hookspec
    def selbench_metrics(self) -> Components:
        """Classes with `score(predictions)`."""

    @hookspec
    def selbench_formats(self) -> Components:
        """Classes with `suffix` and `render(report, terminal)`."""

    @hookspec
    def selbench_literature(self) -> Iterable[Path]:
        """YAML or CSV files of published figures."""

    @hookspec
    def selbench_papers(self) -> Iterable[Path]:
        """YAML files for `selbench reproduce`."""

    @hookspec
    def selbench_fold_finished(self, experiment: Any, fold: Any) -> None:
        """A `Fold` was computed and stored. `experiment` is its `Manifest`."""

    @hookspec
    def selbench_sweep_finished(self, outcome: Any) -> None:
        """A run, sweep or study ended with this `Outcome`."""

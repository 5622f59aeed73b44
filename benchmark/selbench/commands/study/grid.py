"""A study file: named methods x data sets, each given as overrides."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from selbench.api.errors import UserError
from selbench.api.options import REQUIRED, alternatives, option
from selbench.config.composer import Composer
from selbench.config.confined import check_words
from selbench.config.schema import declared, experiment_part, is_run_wide
from selbench.config.words import split_word
from selbench.plan.experiment import Experiment, anchored, check_options, experiments_from
from selbench.plan.plain_yaml import located, read_yaml, record
from selbench.tables.files import known_suffixes, plain_stem, plain_suffix


@dataclass(frozen=True)
class _File:
    datasets: str | dict[str, Any] = option(REQUIRED, "overrides by label, or a folder of files")
    methods: dict[str, Any] = option(REQUIRED, "overrides by label")
    common: Any = option((), "overrides for every cell")
    baseline: str | None = option(None, "the label of the method to test the others against")
    title: str = option("", "the report's title")
    literature: tuple[str, ...] = option((), "files of published figures")


@dataclass(frozen=True)
class StudyPlan:
    """`run_wide` holds what the file says of the store, the workers, the output and the view."""

    title: str
    experiments: list[Experiment]
    run_wide: dict[str, Any]


def load_study(path: Path, composer: Composer, overrides: Sequence[str] = ()) -> StudyPlan:
    """Read and check a study. `overrides` apply to every cell, and win over the file."""
    folder = path.resolve().parent
    with located(path):
        content = record(_File, read_yaml(path))
        if not content.datasets or not content.methods:
            raise UserError("a study needs at least one data set and one method")
        with located("common"):
            common = _checked(composer, content.common)
        cells = _Cells(composer, folder, common, composer.single(overrides))
        datasets = dict(_datasets(content.datasets, cells))
        methods = {label: cells.own(label, given) for label, given in content.methods.items()}
        labels = [(dataset, method) for dataset in datasets for method in methods]
        values = []
        for dataset, method in labels:
            with located(f"{method} on {dataset}"):
                values.append(cells.values(*datasets[dataset], methods[method]))
        built = experiments_from(values, distinct=False)[0]
        view = {"baseline": content.baseline, "literature": content.literature}
        run_wide = cells.run_wide() | {key: value for key, value in view.items() if value}
    experiments = [
        replace(experiment, dataset_label=dataset, method_label=method)
        for experiment, (dataset, method) in zip(built, labels, strict=True)
    ]
    return StudyPlan(content.title or path.stem, experiments, _from_folder(run_wide, folder))


class _Cells:
    def __init__(
        self, composer: Composer, folder: Path, common: list[str], last: list[str]
    ) -> None:
        self._composer, self.folder, self._common, self._last = composer, folder, common, last

    def own(self, label: str, given: Any) -> list[str]:
        with located(label):
            words = _checked(self._composer, given)
            for key in map(_key, words):
                if is_run_wide(key):
                    raise UserError(f"{key} holds for the whole study; put it under common")
        return words

    def values(self, dataset: list[str], file: Path | None, method: list[str]) -> dict[str, Any]:
        """Return a cell's settings. An option of its own must fit; a common one need not."""
        own = [*dataset, *method]
        choices = [word for word in self._common if "." not in _key(word)]
        inner = [word for word in self._common if _key(word).endswith(".name")]
        optional = {_key(word).removesuffix(".name") for word in inner if word not in own}
        check_options(self.compose([*choices, *inner, *own], file), optional)
        return self.compose([*self._common, *own, *self._last], file)

    def compose(self, words: list[str], file: Path | None = None) -> dict[str, Any]:
        values = self._composer.compose(list({_key(word): word for word in words}.values()))
        found = anchored(experiment_part(values), self.folder)
        if file is not None:
            found["dataset"]["path"] = file
        return found

    def data_folder(self, words: list[str]) -> Path | None:
        path = self.compose([*self._common, *words])["dataset"].get("path")
        return path if isinstance(path, Path) and path.is_dir() else None

    def run_wide(self) -> dict[str, Any]:
        given = {_key(word).partition(".")[0] for word in self._common}
        values = self._composer.compose(self._common)
        return {key: values[key] for key in given if is_run_wide(key)}


def _datasets(
    given: str | Mapping[str, Any], cells: _Cells
) -> Iterator[tuple[str, tuple[list[str], Path | None]]]:
    """Yield each label with its overrides, and its file if it comes from a folder."""
    if isinstance(given, str):
        if not (cells.folder / Path(given).expanduser()).is_dir():
            raise UserError(f'datasets must be labels with overrides, or a folder, got "{given}"')
        given = {given: ["dataset=file", f"dataset.path={given}"]}
    seen = set()
    for label, entry in given.items():
        words = cells.own(label, entry)
        with located(label):
            folder = cells.data_folder(words)
            files: list[Any] = [None]
            if folder is not None:
                found = (path for path in sorted(folder.glob("[!.~]*")) if path.is_file())
                files = [path for path in found if plain_suffix(path) in known_suffixes()]
            if not files:
                raise UserError(f"{folder} holds no data file")
            for file in files:
                name = label if file is None else plain_stem(file)
                if name in seen:
                    raise UserError(f'two data sets would be labelled "{name}"; rename one')
                seen.add(name)
                yield name, (words, file)


def _checked(composer: Composer, given: Any) -> list[str]:
    words = shlex.split(given) if isinstance(given, str) and "'" not in given else given or []
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise UserError('expected a list of overrides, as in [selector=ga, "keep_features=[a,b]"]')
    found = composer.single(words)
    check_words(found)
    return found


def _key(word: str) -> str:
    return split_word(word)[1]


def _from_folder(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    found = dict(values)
    for key, value in values.items():
        if key == "literature":
            found[key] = [folder / name for name in ([value] if isinstance(value, str) else value)]
        elif isinstance(value, str) and any(Path in alternatives(o.type) for o in declared(key)):
            found[key] = folder / Path(value).expanduser()
    return found

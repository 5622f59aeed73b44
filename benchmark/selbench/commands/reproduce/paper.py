"""A paper to reproduce, read from its YAML file. docs/papers.md gives the format."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from selbench.api.components import trait
from selbench.api.errors import UserError, suggest
from selbench.api.options import REQUIRED, Column, option, options_of, with_parts
from selbench.extend.catalogue import catalogue
from selbench.plan.experiment import Experiment, anchored, experiment_from
from selbench.plan.plain_yaml import located, read_yaml, record


@dataclass(frozen=True)
class Row:
    row: str = option(REQUIRED, "the row's name")
    about: str = option("", "a few more words")
    printed: str | float | tuple[Column, ...] | None = option(None, "the paper's figure")
    measure: tuple[str, ...] = option((), "what to set beside it")
    experiment: str | None = option(None, "what to run; without one, the figure is quoted")
    features: tuple[Column, ...] = option((), "run the experiment on these features")
    step: str | None = option(None, "EXPERIMENT:N, whose Nth subset should be these features")


@dataclass(frozen=True)
class PaperTable:
    name: str = option(REQUIRED, "such as Table 2")
    title: str = option("", "what it shows")
    rows: tuple[Any, ...] = option((), "its rows")
    measure: tuple[str, ...] = option(("accuracy",), "for rows that give none")
    experiment: str | None = option(None, "for rows that give none")
    quotes: Literal["all"] | tuple[str, ...] = option((), "keys of literature that it quotes")
    centres: str | None = option(None, "show this experiment's final cluster centres")
    chart: str | None = option(None, "also draw its scores as a bar chart with this file name")


@dataclass(frozen=True)
class Trial:
    """An experiment, and how often to run it."""

    settings: dict[str, Any] = option(REQUIRED, "as in the config")
    seeds: int = option(30, "how many single runs, with seeds from 0", at_least=1, at_most=10_000)
    take: Literal["mean", "best"] = option("mean", "report the mean, or the best seed")


@dataclass(frozen=True)
class Paper:
    key: str = option(REQUIRED, "its BibTeX key")
    citation: str = option(REQUIRED, "the full reference")
    dataset: Any = option(REQUIRED, "as in the config")
    experiments: dict[str, Any] = option(REQUIRED, "what to run, by name")
    tables: tuple[Any, ...] = option(REQUIRED, "its tables")
    notes: tuple[str, ...] = option((), "lines to print, with {EXPERIMENT.MEASURE} filled in")

    def experiment(self, name: str, features: tuple[Column, ...] = ()) -> Experiment:
        if name not in self.experiments:
            raise UserError(f'there is no experiment "{name}"; {suggest(name, self.experiments)}')
        fixed = {"selector": {"name": "fixed", "features": features}} if features else {}
        with located(f"experiment {name}"):
            experiment = experiment_from(self.experiments[name].settings | fixed)
            for group, choice in experiment.choices.items():
                if any(trait(part, "runs_code") for part in with_parts(choice.component)):
                    raise UserError(f"{group}={choice.name} runs code, which a paper file may not")
        return experiment


def known_papers() -> dict[str, Path]:
    return {path.stem: path for path in catalogue().files["papers"]}


def paper_path(name: str | Path) -> Path:
    """Return the file of a known paper, or `name` itself if it is a path."""
    known, path = known_papers(), Path(name).expanduser()
    if str(name) in known:
        return known[str(name)]
    if path.suffix or path.exists():
        return path
    raise UserError(f'there is no paper "{name}"; {suggest(str(name), known)}')


def load_paper(path: Path, data_options: Mapping[str, Any]) -> Paper:
    """Read a paper. Those of `data_options` that its data set has are applied, such as a path."""
    with located(path):
        paper = record(Paper, read_yaml(path))
        trials, tables = {}, []
        for name, entry in paper.experiments.items():
            with located(f"experiment {name}"):
                trial = record(Trial, entry)
                settings = {"dataset": paper.dataset, "final_subset": False} | trial.settings
                settings = anchored(settings, path.parent)
                own = options_of(catalogue().find("dataset", settings["dataset"]["name"]))
                settings["dataset"] |= {k: v for k, v in data_options.items() if k in own}
                trials[name] = replace(trial, settings=settings)
        for number, entry in enumerate(paper.tables, 1):
            with located(f"table {number}"):
                tables.append(_table(entry))
        return replace(paper, experiments=trials, tables=tuple(tables))


def _table(entry: Any) -> PaperTable:
    table, rows = record(PaperTable, entry), []
    for number, given in enumerate(table.rows, 1):
        with located(f"row {number}"):
            row = record(Row, given)
        experiment = row.experiment if "experiment" in given else table.experiment
        rows.append(replace(row, measure=row.measure or table.measure, experiment=experiment))
    return replace(table, rows=tuple(rows))

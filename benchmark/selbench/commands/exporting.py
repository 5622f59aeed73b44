"""`splits`: the folds, for programs in other languages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from selbench.commands.keywords import nested, with_data
from selbench.config.schema import experiment_part
from selbench.contracts.dataset import Dataset
from selbench.contracts.report import Block, Cell, Report, Table
from selbench.contracts.splits import Split
from selbench.evaluation.prepare import split_id, training_rows
from selbench.experiments.experiment import experiment_from
from selbench.experiments.job import Planner
from selbench.experiments.method import splits_of
from selbench.registry.catalogue import catalogue
from selbench.reports.cells import number_cell


@dataclass(frozen=True)
class Splits:
    """A protocol's splits, by the id that `selector=imported` looks for."""

    dataset: Dataset
    splits: list[tuple[str, Split]]

    def records(self) -> list[dict[str, Any]]:
        """Return one flat row for each row of each split. Rows and splits count from 1."""
        return [
            {"split": number, "split_id": name, "row": row + 1, "role": role}
            for number, (name, split) in enumerate(self.splits, 1)
            for role, rows in (("train", split.train), ("test", split.test))
            for row in rows.tolist()
        ]

    def report(self) -> Report:
        return Report(
            f"Splits of {self.dataset.name}",
            self._blocks,
            lambda: {"splits": self.records()},
            self.records,
            files=self._files,
        )

    def _blocks(self) -> Iterator[Block]:
        rows = [
            [
                number_cell(i),
                Cell(name),
                number_cell(len(split.train)),
                number_cell(len(split.test)),
            ]
            for i, (name, split) in enumerate(self.splits, 1)
        ]
        yield Table(f"Splits of {self.dataset.name}", ["split", "split_id", "train", "test"], rows)

    def _files(self) -> dict[str, str]:
        """The data as it was read, so that row and feature numbers mean the same on both sides."""
        data, rows = self.dataset, []
        for values, code in zip(self.dataset.X.tolist(), self.dataset.y.tolist(), strict=True):
            cells: list[Any] = [None if value != value else value for value in values]
            for j, names in data.categories.items():
                cells[j] = None if cells[j] is None else names[int(cells[j])]
            rows.append(
                dict(zip(data.features, cells, strict=True)) | {data.target: data.classes[code]}
            )
        table = Report(data.name, list, dict, lambda: rows)
        csv = catalogue().build("format", "csv")
        return {
            "splits.csv": csv.render(self.report(), False),
            "data.csv": csv.render(table, False),
        }


def splits(X: Any = None, y: Any = None, /, **settings: Any) -> Splits:
    """Return the splits that `run` would use with the same data, protocol and seed."""
    return splits_for(nested(with_data(X, y, settings)))


def splits_for(values: Mapping[str, Any]) -> Splits:
    experiment = experiment_from(
        experiment_part(values) | {"selector": "none", "max_features": None}
    )
    data = Planner().job(experiment).dataset
    made = splits_of(experiment, data)
    return Splits(data, [(split_id(training_rows(data, s.selection_rows)), s) for s in made])

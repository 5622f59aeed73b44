"""splits dataset=NAME [protocol=...] [seed=N] out=FILE.csv or out=DIR

Export the splits. A folder gets splits.csv, and data.csv with the table as it was read.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from selbench.api.blocks import Block, Cell, Report, Shown, Table
from selbench.api.dataset import Dataset
from selbench.api.train_test import Split
from selbench.commands.by_column import ByColumn
from selbench.commands.request import Request, output_of, with_data
from selbench.config.schema import experiment_part
from selbench.display.formatting import number_cell
from selbench.display.writing import write_files
from selbench.extend.catalogue import catalogue
from selbench.pipeline.prepare import split_id, training_rows
from selbench.plan.experiment import experiment_from, input_files
from selbench.plan.job import Planner
from selbench.plan.wiring import splits_of


@dataclass(frozen=True)
class Splits(Shown):
    """A protocol's splits, by the id that `selector=imported` looks for."""

    dataset: Dataset
    splits: list[tuple[str, Split]]

    def records(self) -> list[dict[str, Any]]:
        """Return one flat row for each row of each split. Rows and splits count from 1."""
        return list(self._columns())

    def _columns(self) -> ByColumn:
        numbers, ids, rows, roles = [], [], [], []
        for number, (name, split) in enumerate(self.splits, 1):
            own = np.concatenate([split.train, split.test])
            numbers.append(np.full(len(own), number))
            ids += [name] * len(own)
            rows.append(own + 1)
            roles += ["train"] * len(split.train) + ["test"] * len(split.test)
        columns = {
            "split": np.concatenate(numbers),
            "split_id": ids,
            "row": np.concatenate(rows),
            "role": roles,
        }
        return ByColumn(columns, len(ids))

    def report(self) -> Report:
        return Report(
            f"Splits of {self.dataset.name}",
            self._blocks,
            lambda: {"splits": self.records()},
            self._columns,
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


def perform(request: Request) -> Splits:
    values = request.composed()
    no_method = {"selector": "none", "prefilter": None, "max_features": None}
    experiment = experiment_from(experiment_part(values) | no_method)
    output = output_of(values, input_files([experiment]))
    data = Planner().job(experiment).dataset
    made = splits_of(experiment, data)
    found = Splits(data, [(split_id(training_rows(data, s.selection_rows)), s) for s in made])
    if output.out and output.is_folder(by_default=True):
        write_files(output.out, found.report().files(), output)
        request.say(f"Wrote {output.out}")
        output = replace(output, out=None)
    request.answer(found.report(), output)
    return found


def splits(X: Any = None, y: Any = None, /, **settings: Any) -> Splits:
    """Return the splits that `run` would use with the same data, protocol and seed."""
    return perform(Request(keywords=with_data(X, y, settings)))

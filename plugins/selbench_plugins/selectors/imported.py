"""Subsets that a program in another language chose."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from selbench import (
    REQUIRED,
    Context,
    Dataset,
    Mask,
    ReadOptions,
    Rng,
    Scorer,
    UserError,
    option,
    split_id,
    tables,
    training_rows,
)


@dataclass(frozen=True)
class Imported:
    """Use the subsets that another program chose for the splits of `selbench splits`."""

    path: Path = option(REQUIRED, "a table with the columns split_id and feature")

    searches = any_rows = False
    quick = True

    def check(self, context: Context) -> None:
        data = context.dataset
        for number, split in enumerate(context.splits(), 1):
            wanted = split_id(training_rows(data, split.selection_rows))
            if wanted not in self._subsets:
                raise UserError(
                    f"{self.path.name} has no subset for split {number} of {data.name} ({wanted}), "
                    "so it was made for other splits; export them again with the same data, "
                    "protocol and seed"
                )
            try:
                allowed = context.limits.allow(data.mask_of(self._subsets[wanted]))
            except UserError as error:
                raise UserError(f"{self.path.name}, split {number}: {error}") from None
            if not allowed:
                raise UserError(f"{self.path.name}, split {number}: the subset breaks the limits")

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        return rows.mask_of(self._subsets[split_id(rows)])

    @cached_property
    def _subsets(self) -> dict[str, list[str]]:
        cells = tables.read_cells(self.path, ReadOptions(header=True))
        columns = (
            tables.find_column(n, cells.titles, cells.origin) for n in ("split_id", "feature")
        )
        subsets: dict[str, list[str]] = {}
        for split, feature in zip(*map(cells.texts, columns), strict=True):
            subsets.setdefault(split, []).append(feature)
        return subsets

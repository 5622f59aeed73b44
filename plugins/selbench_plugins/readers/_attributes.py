"""Rows of text whose columns are declared beforehand, as in ARFF and in Orange's files."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from selbench import Floats, RawTable, UserError, tables

_CELLS_AT_ONCE, _FEWEST_ROWS_AT_ONCE = 400_000, 300
# Below this many cells, importing pyarrow takes longer than it saves.
_WORTH_ARROW = 60_000


@dataclass(frozen=True)
class Attribute:
    """A column. `values` are the categories, where the file lists them."""

    name: str
    kind: Literal["number", "nominal", "text", "date", "undeclared"]
    values: list[str] | None = None
    # Rewrites a cell, as a date is rewritten in ISO's order.
    rewrite: Callable[[str], str] | None = None


class DeclaredTable:
    """Collects rows. `decode` gives a cell's value, or None if it is missing."""

    def __init__(
        self,
        origin: str,
        attributes: list[Attribute],
        most_rows: int,
        decode: Callable[[str, Attribute], str | None],
    ) -> None:
        self._origin, self._attributes, self._decode = origin, attributes, decode
        width = len(attributes)
        self._builder = tables.CellsBuilder(origin, most_rows, width, False, False)
        self.rows_at_once = max(_FEWEST_ROWS_AT_ONCE, _CELLS_AT_ONCE // width)
        self._worth_arrow = most_rows * width > _WORTH_ARROW
        self._levels = {
            j: {value: code for code, value in enumerate(dict.fromkeys(attribute.values or ()))}
            for j, attribute in enumerate(attributes)
            if attribute.kind in ("nominal", "text", "date")
        }
        self._is_coded = np.array([j in self._levels for j in range(width)])

    def add(self, lines: Sequence[int], rows: Sequence[Sequence[str]]) -> None:
        block = np.array(rows, dtype=object)
        coded = np.empty((len(lines), len(self._levels)))
        for at, j in enumerate(self._levels):
            coded[:, at] = self._codes(j, lines, *tables.distinct_of(block[:, j].tolist()))
        place = self._builder.add_numbers(lines, self._is_coded, coded)
        if len(others := np.flatnonzero(~self._is_coded)):
            distinct, index = tables.distinct_of(block[:, others].ravel().tolist())
            texts = [self._decode(text, self._attributes[others[0]]) or "" for text in distinct]
            self._builder.put(place, others, texts, index.reshape(len(lines), -1))

    def add_quickly(
        self, lines: Sequence[int], rows: Iterable[str], separator: str, whole: re.Pattern[str]
    ) -> bool:
        """Add lines through pyarrow, if all numbers are bare and each other cell is `whole`."""
        if not self._worth_arrow:
            return False
        from selbench_plugins.readers._arrow_blocks import typed_columns

        text, marks = "\n".join(rows), ["", "?", " ?"]
        parsed = typed_columns(text, ~self._is_coded, separator, marks, quoted=False)
        if parsed is None:
            return False
        numbers, texts = parsed
        cells = (cell for distinct, _ in texts.values() for cell in distinct)
        if len(numbers) != len(lines) or not all(map(whole.fullmatch, cells)):
            return False
        block = np.empty((len(lines), len(self._attributes)))
        block[:, ~self._is_coded] = numbers
        for j, (distinct, index) in texts.items():
            block[:, j] = self._codes(j, lines, distinct, index)
        self._builder.add_numbers(lines, np.ones(block.shape[1], dtype=bool), block)
        return True

    def cells(self, roles: dict[int, str], weighted: bool) -> RawTable:
        def of_kind(kind: str) -> frozenset[int]:
            return frozenset(j for j, found in enumerate(self._attributes) if found.kind == kind)

        notes = ["The file's row weights are not used."] if weighted else []
        names = [a.name.strip() or f"column {j + 1}" for j, a in enumerate(self._attributes)]
        roles = roles | dict.fromkeys(of_kind("date"), tables.DATES)
        cells = self._builder.cells(names, numeric=of_kind("number"), roles=roles, notes=notes)
        levels = {j: list(found) for j, found in self._levels.items()}
        return tables.with_levels(cells, levels, of_kind("nominal"))

    def _codes(self, column: int, lines: Sequence[int], distinct: list[str], index: Any) -> Floats:
        attribute, levels = self._attributes[column], self._levels[column]
        codes = np.full(len(distinct), np.nan)
        for at, text in enumerate(distinct):
            if (value := self._decode(text, attribute)) is None:
                continue
            if attribute.values and value not in levels:
                raise UserError(
                    f"{self._origin}, line {lines[int((index == at).argmax())]}, column "
                    f'"{attribute.name}": "{value[:40]}" is not among its declared values; '
                    "correct it, or add it to the declaration"
                )
            value = attribute.rewrite(value) if attribute.rewrite else value
            codes[at] = levels.setdefault(value, len(levels))
        return np.asarray(codes[index])

"""Sorting columns into numbers, categories, and those that are no features."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from selbench.api.arrays import Floats
from selbench.api.dataset import MOST_CELLS
from selbench.api.errors import UserError, listing
from selbench.tables import screening, strays
from selbench.tables.cells import ERROR_VALUE, RawTable, as_slice
from selbench.tables.columns import Labels, is_dates, labels_of, numeric_marks, words_of
from selbench.tables.declared import AN_ID, DATES
from selbench.tables.numbers import is_number_like
from selbench.tables.table_options import TableOptions

# A classifier gets a column for each category. That may always come to the first figure in
# cells, and beyond it to the second times the table's own cells.
_ALWAYS_ENCODED, _MOST_GROWTH = 25_000_000, 10
# Eight bytes a cell, in each of about six splits that are held at once.
_BYTES_A_CELL = 48


class Features:
    """Sorts the candidate columns into numbers, categories and those that are left out."""

    def __init__(
        self,
        cells: RawTable,
        options: TableOptions,
        candidates: list[int],
        nominal: set[int],
        keep: set[int],
        zeros_missing: list[int],
    ) -> None:
        self._cells, self._options, self._zeros_missing = cells, options, zeros_missing
        self._titles = cells.titles
        self.left_out: dict[str, list[int]] = defaultdict(list)
        self._labels: dict[int, Labels] = {}
        # In columns of numbers: the words that stand for one, and those that are mistakes.
        self._limits: dict[int, dict[str, float]] = {}
        self._strays: dict[int, dict[str, int]] = {}
        self._with_digits: list[int] = []
        first = candidates[0] if candidates else None
        faults = screening.numeric_ids(cells.numbers, cells.names, first)
        for j in candidates:
            fault = self._type(j, j in nominal or j in cells.nominal, j in keep) or faults.get(j)
            if j in cells.roles:
                fault = _reason(cells.roles[j], fault)
            if fault:
                faults[j] = fault
        for j in np.flatnonzero(np.isnan(cells.numbers[0])).tolist():
            if j not in self._labels and j not in faults and np.isnan(cells.numbers[:, j]).all():
                faults[j] = "empty"
        self.columns = [j for j in candidates if j in keep or j not in faults]
        for j in sorted(faults.keys() & set(candidates) - keep):
            self.left_out[faults[j]].append(j)
        if wrong := {j: w for j, w in self._strays.items() if j in keep or j not in cells.roles}:
            raise strays.stray_words_error(cells, wrong)

    def values(self) -> tuple[Floats, dict[int, tuple[str, ...]]]:
        self._check_encoded_size()
        X = self._cells.numbers[:, as_slice(self.columns)]
        changed = (self._labels.keys() | self._limits.keys()) & set(self.columns)
        if changed or self._zeros_missing or self._options.missing:
            X = X.copy()
        if marks := numeric_marks(self._options):
            X[np.isin(X, marks)] = np.nan
        categories = {}
        for at, j in enumerate(self.columns):
            if j in self._labels:
                X[:, at], categories[at] = self._labels[j].values, tuple(self._labels[j].names)
            if j in self._limits:
                index, texts = self._cells.factorised(j)
                read = np.array([self._limits[j].get(text, np.nan) for text in texts])[index]
                X[:, at] = np.where(np.isnan(read), X[:, at], read)
            if j in self._zeros_missing:
                X[self._cells.numbers[:, j] == 0, at] = np.nan
        return X, categories

    def notes(self) -> list[str]:
        found = [
            f"Left out of the features ({reason}): {listing(self._titles[j] for j in columns)}."
            for reason, columns in self.left_out.items()
            if columns
        ]
        if names := self._in_use(self._with_digits):
            found.append(f"Read as categories, although they hold numbers too: {names}.")
        declared = self._labels.keys() & self._cells.nominal
        if names := self._in_use(j for j in declared if self._labels[j].look_alike):
            found.append(f"Declared categories stay apart, although some look alike, in: {names}.")
        if names := self._in_use(self._limits):
            found.append(
                "A result below a limit (<2) is read as half the limit, and one above a limit "
                f"(>90) as the limit, in: {names}."
            )
        if names := self._in_use(self._with_error_values()):
            found.append(f"A spreadsheet's error values, such as #DIV/0!, are missing in: {names}.")
        return found

    def _in_use(self, columns: Iterable[int]) -> str:
        return listing(self._titles[j] for j in sorted(set(columns) & set(self.columns)))

    def _with_error_values(self) -> list[int]:
        cells = self._cells
        errors = [code for code, word in enumerate(cells.words) if ERROR_VALUE.fullmatch(word)]
        guessed = cells.codes.keys() - cells.verbatim if errors else ()
        return [j for j in guessed if np.isin(cells.codes[j], errors).any()]

    def _type(self, j: int, nominal: bool, keep: bool) -> str | None:
        """Note how the column is read. Return why it is no feature, if it is not."""
        cells = self._cells
        words = words_of(cells, j, self._options) if j in cells.codes else {}
        dated = not keep and is_dates(cells, j, words)
        if dated and not nominal:
            return DATES
        declared = nominal or j in cells.verbatim
        if not words and not declared:
            return None
        limits = {} if declared else strays.limits_in(cells, j, words)
        if limits and len(limits) == len(words):
            self._limits[j] = limits
            return None
        labels = self._labels[j] = labels_of(cells, j, self._options)
        fault = screening.text_fault(cells.names[j], labels) if labels.names else "empty"
        named_id = fault and not keep and screening.looks_like_id(cells.names[j])
        long_ids = fault and all(word.isdigit() for word in words)
        if nominal or named_id or long_ids:
            return DATES if dated and fault else fault
        if not (declared or strays.are_codes(cells, j, words)) and strays.is_of_numbers(
            cells, j, words
        ):
            self._strays[j] = {word: n for word, n in words.items() if word not in limits}
        elif any(map(is_number_like, labels.names[:100])):
            self._with_digits.append(j)
        return fault

    def _check_encoded_size(self) -> None:
        rows, width = len(self._cells.lines), len(self.columns)
        levels = {j: len(self._labels[j].names) for j in self.columns if j in self._labels}
        encoded = rows * (width - len(levels) + sum(levels.values()))
        limit = min(MOST_CELLS, max(_ALWAYS_ENCODED, _MOST_GROWTH * rows * width))
        if encoded <= limit:
            return
        largest = sorted(levels, key=lambda j: -levels[j])
        named = [j for j in largest if levels[j] > _MOST_GROWTH] or largest
        raise UserError(
            f"{self._cells.origin} has too many categories: with a column for each it has "
            f"{encoded:,} cells and takes about {encoded * _BYTES_A_CELL / 1e9:.1f} GB, and the "
            f"limit for a table of its size is {limit:,} cells. Merge rare categories, or use "
            f"dataset.drop on: {listing((f'{self._titles[j]} ({levels[j]:,})' for j in named), 40)}"
        )


def _reason(role: str, guessed: str | None) -> str:
    """An ID or a date that the file sets aside still says which rows belong together."""
    return guessed if guessed in (AN_ID, DATES) and role not in (AN_ID, DATES) else role

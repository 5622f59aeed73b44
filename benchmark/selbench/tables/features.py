"""Sorting columns into numbers, categories, and those that are no features."""

from collections import defaultdict

import numpy as np

from selbench.contracts.arrays import Floats
from selbench.errors import listing
from selbench.tables import screening
from selbench.tables.cells import Cells, as_slice
from selbench.tables.columns import (
    Labels,
    is_dates,
    labels_of,
    numeric_marks,
    refuse_stray_words,
    words_of,
)
from selbench.tables.numbers import is_number_like
from selbench.tables.options import TableOptions


class Features:
    """Sorts the candidate columns into numbers, categories and those that are left out."""

    def __init__(
        self,
        cells: Cells,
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
        self._with_digits: list[int] = []
        first = candidates[0] if candidates else None
        faults = screening.numeric_ids(cells.numbers, cells.names, first)
        for j in candidates:
            if j in cells.codes or j in nominal or j in cells.nominal:
                fault = self._type(j, j in nominal or j in cells.nominal, j in keep)
                faults |= {j: fault} if fault else {}
        for j in np.flatnonzero(np.isnan(cells.numbers[0])).tolist():
            if j not in self._labels and j not in faults and np.isnan(cells.numbers[:, j]).all():
                faults[j] = "empty"
        self.columns = [j for j in candidates if j in keep or j not in faults]
        for j in sorted(faults.keys() & set(candidates) - keep):
            self.left_out[faults[j]].append(j)

    def values(self) -> tuple[Floats, dict[int, tuple[str, ...]]]:
        X = self._cells.numbers[:, as_slice(self.columns)]
        if self._labels.keys() & set(self.columns) or self._zeros_missing or self._options.missing:
            X = X.copy()
        if marks := numeric_marks(self._options):
            X[np.isin(X, marks)] = np.nan
        categories = {}
        for at, j in enumerate(self.columns):
            if j in self._labels:
                X[:, at], categories[at] = self._labels[j].values, tuple(self._labels[j].names)
            if j in self._zeros_missing:
                X[self._cells.numbers[:, j] == 0, at] = np.nan
        return X, categories

    def notes(self) -> list[str]:
        found = [
            f"Left out of the features ({reason}): {listing(self._titles[j] for j in columns)}."
            for reason, columns in self.left_out.items()
            if columns
        ]
        if doubtful := [self._titles[j] for j in self._with_digits if j in self.columns]:
            found.append(
                f"Read as categories, although they hold numbers too: {listing(doubtful)}."
            )
        return found

    def _type(self, j: int, nominal: bool, keep: bool) -> str | None:
        """Note the column's categories, if any. Return why it is no feature, if it is not."""
        cells = self._cells
        words = words_of(cells, j, self._options)
        if not words and not nominal:
            return None
        if not keep and is_dates(words, int(np.isfinite(cells.numbers[:, j]).sum())):
            return "dates"
        labels = labels_of(cells, j, self._options)
        fault = screening.text_fault(cells.names[j], labels) if labels.names else "empty"
        named_id = fault and not keep and screening.looks_like_id(cells.names[j])
        long_ids = fault and all(word.isdigit() for word in words)
        if not (nominal or named_id or long_ids):
            refuse_stray_words(cells, j, words)
            self._with_digits += [j] * any(map(is_number_like, labels.names[:100]))
        self._labels[j] = labels
        return fault

"""Finding the column of classes, and reading it."""

import numpy as np

from selbench.contracts.dataset import code_by_appearance, find_class, find_column
from selbench.errors import UserError, listing
from selbench.tables.cells import Cells
from selbench.tables.columns import Labels, labels_of
from selbench.tables.numbers import is_any_number
from selbench.tables.options import TableOptions

TARGET_NAMES = frozenset({"class", "classes", "target", "label", "labels", "outcome"})
_MOST_NUMBERED_CLASSES, _FEW_CLASSES, _MOST_CLASSES = 30, 12, 1000
_MOST_CANDIDATES_EXAMINED = 200


def find_target(cells: Cells, options: TableOptions, taken: set[int]) -> int:
    """Return the column that the user or the format names, or the one plainly named so."""
    titles = cells.titles
    if options.target is not None:
        return find_column(options.target, titles, cells.origin)
    if cells.target is not None:
        return cells.target
    free = [j for j in range(len(titles)) if j not in taken]
    named = [j for j in free if cells.names[j].casefold() in TARGET_NAMES]
    if len(named) == 1:
        return named[0]
    half = _MOST_CANDIDATES_EXAMINED // 2
    counts = {
        j: len(labels_of(cells, j, options).names) for j in named or free[:half] + free[-half:]
    }
    likely = named or sorted(
        (j for j in counts if 2 <= counts[j] <= _MOST_NUMBERED_CLASSES), key=counts.__getitem__
    )
    shown = (f"{titles[j]} ({counts[j]} values)" for j in likely or counts)
    raise UserError(
        f"say which column of {cells.origin} holds the classes, with dataset.target=NAME or a "
        f"position. Candidates: {listing(shown, 12)}"
    )


def read_classes(
    cells: Cells, column: int, options: TableOptions, declared: bool
) -> tuple[Labels, list[str]]:
    """Return each row's class, merged as asked, and notes. A continuous column is refused."""
    labels, title = labels_of(cells, column, options), cells.titles[column]
    notes = [
        f'Labels in "{title}" that differ only in case or a full stop are one class.'
    ] * labels.respelt
    names = list(labels.names)
    for new, olds in options.merge.items():
        for old in olds:
            names[find_class(old, labels.names)] = new
    known = labels.codes >= 0
    if not known.any():
        raise UserError(f'"{title}" in {cells.origin} is empty, so it cannot be the target')
    merged, distinct = code_by_appearance(np.array(names, dtype=object))
    codes = np.where(known, merged[labels.codes], -1)
    counts, names = np.bincount(codes[known]), distinct.tolist()
    if len(names) > _MOST_CLASSES or (
        not declared and _is_continuous(names, counts.min(), known.sum())
    ):
        raise UserError(
            f'"{title}" in {cells.origin} has {len(names):,} different values, so it looks '
            "continuous, and selbench needs classes; give another dataset.target, bin it, or list "
            f"it in dataset.nominal if these are classes (at most {_MOST_CLASSES:,})"
        )
    if tiny := [name for name, count in zip(names, counts, strict=True) if count < 3]:
        notes.append(f"Classes with under three rows, perhaps mistyped: {listing(tiny, 8)}.")
    if unlabelled := int((~known).sum()):
        notes.append(f"Left out {unlabelled:,} row{'s' * (unlabelled > 1)} without a label.")
    return Labels(codes, names), notes


def _is_continuous(names: list[str], smallest: int, rows: int) -> bool:
    count = len(names)
    if count > 5 and 2 * count > rows:
        return True
    if count <= _FEW_CLASSES or not all(map(is_any_number, names)):
        return False
    return count > _MOST_NUMBERED_CLASSES or smallest == 1 or any("." in name for name in names)

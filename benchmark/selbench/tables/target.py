"""Finding the column of classes, and reading it."""

import numpy as np

from selbench.api.dataset import code_by_appearance, find_class, find_column
from selbench.api.errors import Unfit, UserError, listing
from selbench.tables.cells import RawTable
from selbench.tables.columns import Labels, labels_of
from selbench.tables.numbers import is_any_number
from selbench.tables.table_options import TableOptions

TARGET_NAMES = frozenset({"class", "classes", "target", "label", "labels", "outcome"})
_MOST_NUMBERED_CLASSES, _FEW_CLASSES, _MOST_CLASSES = 30, 12, 1000
_MOST_CANDIDATES_EXAMINED = 200


def find_target(cells: RawTable, options: TableOptions, taken: set[int]) -> int:
    """Return the column that the user or the format names, or the one plainly named so."""
    titles = cells.titles
    if options.target is not None:
        try:
            return find_column(options.target, titles, cells.origin)
        except Unfit as error:
            raise Unfit(f"{error}{_transposed_hint(cells, options)}") from None
    if cells.target is not None:
        return cells.target
    free = [j for j in range(len(titles)) if j not in taken]
    named = [j for j in cells.candidates if j not in taken]
    named = named or [j for j in free if cells.names[j].casefold() in TARGET_NAMES]
    if len(named) == 1:
        return named[0]
    counts = _value_counts(cells, named or free, options)
    few = [j for j, count in counts.items() if _is_few(count, len(cells.lines))]
    likely = named or sorted(few, key=counts.__getitem__)
    shown = (f"{titles[j]} ({counts[j]} values)" for j in likely or counts)
    raise UserError(
        f"say which column of {cells.origin} holds the classes, with dataset.target=NAME or a "
        f"position. Candidates: {listing(shown, 12)}{_transposed_hint(cells, options)}"
    )


def _value_counts(cells: RawTable, columns: list[int], options: TableOptions) -> dict[int, int]:
    half = _MOST_CANDIDATES_EXAMINED // 2
    return {j: len(labels_of(cells, j, options).names) for j in columns[:half] + columns[-half:]}


def _is_few(count: int, rows: int) -> bool:
    return 2 <= count <= min(_MOST_NUMBERED_CLASSES, rows / 2)


def _transposed_hint(cells: RawTable, options: TableOptions) -> str:
    """Return a line of advice if the first column names the rows, and no other holds classes."""
    rows, width = cells.numbers.shape
    if getattr(options, "transpose", False) or width < 4 or cells.nominal:
        return ""
    names = {text.casefold() for text in cells.texts(0)}
    if len(names) < 0.8 * rows or not cells.has_word(0).any():
        return ""
    has_label_row = bool(names & {*TARGET_NAMES, str(options.target).casefold()} - {"none"})
    counts = _value_counts(cells, list(range(1, width)), options).values()
    few = sum(_is_few(count, rows) for count in counts)
    # Where every column has few values, as with genotypes, none of them stands out.
    if not has_label_row and 0 < few < 0.9 * len(counts):
        return ""
    return (
        "\nIf its rows are features and its columns samples, give dataset.transpose=true, and "
        "dataset.labels=FILE if the labels are elsewhere"
    )


def read_classes(
    cells: RawTable, column: int, options: TableOptions, declared: bool
) -> tuple[Labels, list[str]]:
    """Return each row's class, merged as asked, and notes. A continuous column is refused."""
    labels, title = labels_of(cells, column, options), cells.titles[column]
    notes = []
    if labels.respelt:
        notes.append(f'Labels in "{title}" that differ only in case or a full stop are one class.')
    if labels.look_alike and column in cells.nominal:
        notes.append(f'The declared classes of "{title}" stay apart, although some look alike.')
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
            f"{_transposed_hint(cells, options)}"
        )
    if tiny := [name for name, count in zip(names, counts, strict=True) if count < 3]:
        notes.append(f"Classes with under three rows, perhaps mistyped: {listing(tiny, 8)}.")
    if unlabelled := int((~known).sum()):
        rows = "rows" if unlabelled > 1 else "row"
        notes.append(f"Left out {unlabelled:,} {rows} without a label.")
    return Labels(codes, names), notes


def _is_continuous(names: list[str], smallest: int, rows: int) -> bool:
    count = len(names)
    if count > 5 and 2 * count > rows:
        return True
    if count <= _FEW_CLASSES or not all(map(is_any_number, names)):
        return False
    return count > _MOST_NUMBERED_CLASSES or smallest == 1 or any("." in name for name in names)

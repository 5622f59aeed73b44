"""From cells to a data set."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from selbench.contracts.arrays import Floats, Ints
from selbench.contracts.dataset import (
    Dataset,
    code_by_appearance,
    find_class,
    find_column,
    usual_positive,
)
from selbench.contracts.options import Column
from selbench.errors import UserError, listing
from selbench.tables import screening
from selbench.tables.cells import Cells
from selbench.tables.columns import (
    labels_of,
)
from selbench.tables.features import Features
from selbench.tables.options import TableOptions
from selbench.tables.target import find_target, read_classes

_TRAIN_TEST = {"train": -1, "training": -1, "test": 0, "testing": 0}


def dataset_from(name: str, cells: Cells, options: TableOptions, n_test: int = 0) -> Dataset:
    """Choose the target, type and screen the rest. The last `n_test` rows are a test set."""
    titles = cells.titles

    def find(given: Sequence[Column | None]) -> list[int]:
        return [find_column(column, titles, cells.origin) for column in given if column is not None]

    dropped, groups, folds = find(options.drop), find([options.groups]), find([options.folds])
    nominal, keep = set(find(options.nominal)), set(find(options.keep))
    target = find_target(cells, options, {*dropped, *groups, *folds})
    if target in (*dropped, *groups, *folds):
        raise UserError(f'"{titles[target]}" is the target, so it cannot be dropped or split by')
    classes, notes = read_classes(cells, target, options, target in nominal | cells.nominal)
    labelled = classes.codes >= 0
    is_test = (np.arange(len(labelled)) >= len(labelled) - n_test)[labelled]
    cells, y = cells if labelled.all() else cells.take(labelled), classes.codes[labelled]
    if len(classes.names) < 2:
        raise UserError(f'"{titles[target]}" has only the class "{classes.names[0]}"; it takes two')
    others = sorted(set(range(len(titles))) - {target, *dropped, *groups, *folds})
    features = Features(
        cells, options, others, nominal, keep | nominal, find(options.zeros_missing)
    )
    for j in dropped:
        features.left_out["dataset.drop"].append(j)
    if not features.columns:
        raise UserError(
            f"{cells.origin} has no feature left; name some in dataset.keep. "
            f"{' '.join(features.notes())}"
        )
    X, categories = features.values()
    row_groups, said = _groups(cells, options, groups, features.left_out["an ID"], X, y)
    names, labels = tuple(titles[j] for j in features.columns), tuple(classes.names)
    given = np.where(is_test, 0, -1) if n_test else None
    given = _given_folds(cells, folds[0], options) if folds and not n_test else given
    said += [*_giveaway_notes(X, y, names, categories), *_overlap_notes(row_groups, given)]
    wanted = options.positive
    positive = usual_positive(labels, y) if wanted is None else find_class(wanted, labels)
    all_notes = (*cells.notes, *notes, *features.notes(), *said)
    details: dict[str, Any] = {
        "groups": row_groups,
        "given_folds": given,
        "target": titles[target],
        "notes": all_notes,
    }
    return Dataset(name, X, y, names, labels, positive, categories, **details)


def _giveaway_notes(
    X: Floats, y: Ints, names: Sequence[str], categories: dict[int, tuple[str, ...]]
) -> Iterator[str]:
    levels = np.zeros(len(names), dtype=np.int64)
    levels[list(categories)] = list(map(len, categories.values()))
    if telling := [names[j] for j in np.flatnonzero(screening.giveaways(X, y, levels)).tolist()]:
        yield (
            f"Warning: {listing(telling, 8)} alone gives away the target. If it is not known "
            "before the outcome, leave it out with dataset.drop."
        )


def _overlap_notes(groups: Ints | None, given: Ints | None) -> Iterator[str]:
    if groups is None or given is None:
        return
    pairs = np.unique(np.column_stack([groups, given]), axis=0)
    if parted := np.count_nonzero(np.bincount(pairs[:, 0]) > 1):
        yield (
            f"Warning: your own split parts {parted:,} of those groups, so protocol=given tests on "
            "rows that have a copy or a group-mate among the training rows."
        )


def _groups(
    cells: Cells, options: TableOptions, given: list[int], ids: list[int], X: Floats, y: Ints
) -> tuple[Ints | None, list[str]]:
    groups, notes, pattern = None, [], options.group_regex()
    for j in given:
        labels = labels_of(cells, j, options)
        if (labels.codes < 0).any():
            raise UserError(
                f"{cells.place(int(labels.codes.argmin()), j)} is empty; every row needs a group"
            )
        keys = [_group_key(name, pattern) for name in labels.names]
        groups = code_by_appearance(np.array(keys)[labels.codes])[0]
        if groups.max() < 2:
            raise UserError(f'"{cells.titles[j]}" gives under three groups, too few to split by')
        notes.append(
            f'Rows with the same "{cells.titles[j]}" stay in one fold: {groups.max() + 1:,} groups.'
        )
    if not options.grouping:
        return groups, notes
    for j in [] if given else ids:
        if groups is None and (shared := screening.shared_ids(labels_of(cells, j, options), y)):
            groups = shared[0]
            notes.append(
                f'Rows that share a {shared[1]} of "{cells.titles[j]}" stay in one fold: '
                f"{groups.max() + 1:,} groups."
            )
    if (copies := screening.copied_rows(X, y)) is not None:
        groups = screening.joined(groups, copies)
        notes.append(
            f"Only {copies.max() + 1:,} of the {len(y):,} rows are distinct, far fewer than chance "
            "explains, so duplicates stay in one fold."
        )
    return groups, notes


def _group_key(name: str, pattern: re.Pattern[str] | None) -> str:
    if pattern is None:
        return name
    if (found := pattern.search(name)) is None:
        raise UserError(f'dataset.group_pattern does not match "{name}"')
    return found[found.lastindex or 0]


def _given_folds(cells: Cells, column: int, options: TableOptions) -> Ints:
    labels = labels_of(cells, column, options)
    if (labels.codes < 0).any():
        place = cells.place(int(labels.codes.argmin()), column)
        raise UserError(f"{place} is empty; every row needs a fold")
    if len(labels.names) < 2:
        raise UserError(f'"{cells.titles[column]}" holds one fold, and it takes at least two')
    names = [name.casefold() for name in labels.names]
    if set(names) & _TRAIN_TEST.keys():
        # Any third part, such as a validation set, is there to choose with: it trains.
        folds = [
            _TRAIN_TEST.get(name, -1 if {"test", "testing"} & set(names) else 0) for name in names
        ]
    else:
        order = sorted(names, key=lambda name: (len(name), name))
        folds = [-1 if name == "-1" else order.index(name) for name in names]
    return np.asarray(np.array(folds)[labels.codes])

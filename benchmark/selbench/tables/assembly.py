"""From cells to a data set."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.api.dataset import Dataset, code_by_appearance, find_class, find_column
from selbench.api.errors import UserError, listing
from selbench.api.options import Column
from selbench.api.positive import usual_positive
from selbench.tables.cells import RawTable
from selbench.tables.date_columns import dates_among, found_times, named_times
from selbench.tables.declared import AN_ID, DATES
from selbench.tables.differences import TEST_FILE, differences, summarise
from selbench.tables.features import Features
from selbench.tables.given import given_folds, given_groups
from selbench.tables.remainder import Remainder
from selbench.tables.screening.groups import parted
from selbench.tables.screening.ids import looks_like_id
from selbench.tables.screening.screen import Screen
from selbench.tables.screening.table import TypedTable
from selbench.tables.screening.units import Candidate, Look
from selbench.tables.table_options import TableOptions
from selbench.tables.target import find_target, read_classes

_NOT_SCREENED = (
    "dataset.grouping=false: rows that belong together, such as a patient's or copies, were not "
    "looked for. If there are any, the score flatters."
)


@dataclass(frozen=True)
class _Roles:
    """The columns that the options name, by their places."""

    drop: list[int]
    groups: list[int]
    folds: list[int]
    time: list[int]
    nominal: list[int]
    keep: list[int]
    zeros_missing: list[int]


def screened_dataset(name: str, cells: RawTable, options: TableOptions, n_test: int = 0) -> Dataset:
    """Choose the target, type and screen the rest. The last `n_test` rows are a test set."""
    return assemble(name, cells, options, n_test)[0]


def assemble(
    name: str, cells: RawTable, options: TableOptions, n_test: int = 0, index: Collection[int] = ()
) -> tuple[Dataset, list[int]]:
    """Return the data set, and the column behind each feature. `index` columns are no features."""
    titles, roles = cells.titles, _roles(cells, options)
    taken = {*roles.drop, *roles.groups, *roles.folds, *roles.time}
    target = find_target(cells, options, {*taken, *index})
    if target in taken:
        raise UserError(f'"{titles[target]}" is the target, so it cannot be dropped or split by')
    declared = target in roles.nominal or target in cells.nominal
    classes, class_notes = read_classes(cells, target, options, declared)
    labelled = classes.codes >= 0
    n_train = int(labelled[: len(labelled) - n_test].sum())
    cells, y = cells if labelled.all() else cells.take(labelled), classes.codes[labelled]
    if not y[:n_train].any():
        raise UserError(f'"{titles[target]}" has only the class "{classes.names[0]}"; it takes two')

    others = sorted(set(range(len(titles))) - {target, *taken, *index})
    rows = np.r_[np.arange(len(labelled) - n_test), np.arange(n_test)][labelled]
    table, features = _typed(cells, options, roles, others, y, n_train, rows)
    left_out = {reason: list(columns) for reason, columns in features.left_out.items()}
    features.left_out["dataset.drop"] += roles.drop
    screen = Screen(table, {*roles.keep, *roles.nominal}, notes=features.notes())
    _require_features(screen)
    aside = [j for j in dict.fromkeys([*roles.drop, *index]) if j not in (target, *roles.groups)]
    times = _screen(screen, roles, left_out, aside)

    table, notes = screen.table, [*cells.notes, *class_notes, *screen.notes]
    folds = given_folds(table.cells, roles.folds[0], options) if roles.folds else None
    if n_test:
        folds = np.where(np.arange(len(table.y)) < table.n_train, -1, 0)
        notes += _test_file_notes(table)
    notes += _overlap_notes(screen.groups, folds)
    # Leaving rows out may have changed which class comes first.
    y, order = (y, np.arange(len(classes.names))) if table.y is y else code_by_appearance(table.y)
    labels = tuple(classes.names[code] for code in order)
    if options.positive is None:
        positive = usual_positive(labels[: y[: table.n_train].max() + 1], y[: table.n_train])
    else:
        positive = find_class(options.positive, labels)
    screened_out = sorted(set(features.columns) - set(table.columns))
    ids = [*index, *left_out.get(AN_ID, ()), *left_out.get("row numbers", ()), *screened_out]
    ids += [j for j in (*roles.groups, *roles.drop) if looks_like_id(cells.names[j])]
    dataset = Dataset(
        name,
        table.X,
        y,
        table.names,
        labels,
        positive,
        table.categories,
        groups=screen.groups,
        given_folds=folds,
        target=titles[target],
        notes=tuple(notes),
        times=times,
        source=Remainder.of(screen, target, ids),
    )
    return dataset, table.columns


def bears_on_the_score(note: str) -> bool:
    """Say whether a note must go wherever the score goes. Such a note quotes no cell."""
    quotes_cells = note.startswith(f"Warning: {TEST_FILE}")
    return note == _NOT_SCREENED or (note.startswith("Warning: ") and not quotes_cells)


def _roles(cells: RawTable, options: TableOptions) -> _Roles:
    titles = cells.titles

    def find(given: Sequence[Column | None]) -> list[int]:
        return [find_column(column, titles, cells.origin) for column in given if column is not None]

    options.group_regex()
    return _Roles(
        drop=find(options.drop),
        groups=find([options.groups]),
        folds=find([options.folds]),
        time=find([options.time]),
        nominal=find(options.nominal),
        keep=find(options.keep),
        zeros_missing=find(options.zeros_missing),
    )


def _typed(
    cells: RawTable,
    options: TableOptions,
    roles: _Roles,
    columns: list[int],
    y: Ints,
    n_train: int,
    rows: Ints,
) -> tuple[TypedTable, Features]:
    """Sort the columns by the training rows, and read a test file's rows in the same way."""
    training = cells if n_train == len(y) else cells.take(np.arange(len(y)) < n_train)
    nominal, zeros = set(roles.nominal), roles.zeros_missing
    features = Features(training, options, columns, nominal, {*roles.keep, *nominal}, zeros)
    kept = features.columns
    X, categories = features.values() if kept else (np.empty((len(y), 0)), {})
    if kept and training is not cells:
        nominal = {kept[at] for at in categories}
        X, categories = Features(cells, options, kept, nominal, set(kept), zeros).values()
        if wordy := [cells.titles[kept[at]] for at in categories if kept[at] not in nominal]:
            raise UserError(
                f"the test file has words where the training file has numbers: {listing(wordy)}; "
                "write both the same way, or leave the column out with dataset.drop"
            )
    return TypedTable(cells, options, kept, X, categories, y, n_train, rows), features


def _screen(
    screen: Screen, roles: _Roles, left_out: dict[str, list[int]], aside: list[int]
) -> Floats | None:
    """Take every step, and return the rows' times. `aside` are dropped columns and an index."""
    options, titles = screen.table.options, screen.table.titles
    if options.grouping:
        screen.leave_out_interpolated_rows()
    else:
        screen.notes.append(_NOT_SCREENED)
    given = None
    if roles.groups:
        title = titles[roles.groups[0]]
        screen.groups = given_groups(screen.table.cells, roles.groups[0], options)
        given = Candidate(title, screen.groups.astype(float), Look.ID, ordered=False)
        screen.notes.append(
            f'Rows with the same "{title}" stay in one fold: {screen.groups.max() + 1:,} groups.'
        )
    dates = [*left_out.get(DATES, ()), *dates_among(screen.table, aside)]
    unused = [j for why, found in left_out.items() if why not in (AN_ID, "empty") for j in found]
    others = [j for j in (*aside, *unused) if j not in (*dates, *roles.time)]
    screen.find_units(left_out.get(AN_ID, []), others, given)
    _require_features(screen)
    named = {j: [named_times(screen.table, j)] for j in roles.time}
    dated = named or found_times(screen, dates)
    if options.grouping:
        screen.keep_copies_together()
        stretched = any(screen.keep_stretches_together(titles[j], dated[j]) for j in dated)
        if not stretched:
            screen.warn_of_clumps()
    screen.warn_of_giveaways()
    orders = [times for readings in dated.values() for times in readings]
    return orders[0] if len(orders) == 1 and (named or len(dates) == 1) else None


def _require_features(screen: Screen) -> None:
    if not screen.table.columns:
        raise UserError(
            f"{screen.table.cells.origin} has no feature left; name some in dataset.keep. "
            f"{' '.join(screen.notes)}"
        )


def _test_file_notes(table: TypedTable) -> list[str]:
    if table.n_train == len(table.y):
        raise UserError("dataset.test has no real row with a label, so there is nothing to test")
    training = summarise(table.training[0], table.names, table.categories)
    return differences(training, table.X[table.n_train :], table.categories)


def _overlap_notes(groups: Ints | None, folds: Ints | None) -> list[str]:
    if groups is None or folds is None or not (count := parted(groups, folds)):
        return []
    return [
        f"Warning: your own split parts {count:,} of those groups, so protocol=given tests on "
        "rows that have a copy or a group-mate among the training rows."
    ]

"""The columns that may name a unit: features, columns that were left out, and parts of IDs."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from selbench.tables.columns import Labels, labels_of, numeric_marks, words_of
from selbench.tables.declared import AN_ID
from selbench.tables.screening.ids import is_named_id, numeric_ids, stems, text_fault
from selbench.tables.screening.table import TypedTable
from selbench.tables.screening.units import (
    Candidate,
    Look,
    look_of_numbers,
    look_of_text,
    shortlist,
)

_MOST_SET_ASIDE = 40


def candidates_of(table: TypedTable, ids: Collection[int], aside: list[int]) -> list[Candidate]:
    """`ids` were left out as IDs, and `aside` are the other columns that are no features."""
    found = [_feature(table, at) for at in shortlist(table.X, table.profile)]
    for j in [*ids, *aside[:_MOST_SET_ASIDE]]:
        found += _no_feature(table, j, j in ids)
    return found


def _feature(table: TypedTable, at: int) -> Candidate:
    values, names = table.X[:, at], table.categories.get(at)
    if is_named_id(table.names[at]):
        look = Look.CODE
    elif names is None:
        look = look_of_numbers(values[table.profile.rows])
    else:
        look = look_of_text(names[: int(np.nanmax(values[: table.n_train], initial=-1)) + 1])
    return Candidate(table.names[at], values, look, ordered=names is None, feature=at)


def _no_feature(table: TypedTable, j: int, is_id: bool) -> Iterator[Candidate]:
    cells, options, title = table.cells, table.options, table.titles[j]
    if j not in cells.codes or not words_of(cells, j, options):
        values = cells.numbers[:, j]
        values = np.where(np.isin(values, numeric_marks(options)), np.nan, values)
        is_id = is_id or bool(numeric_ids(values[: table.n_train, None], [cells.names[j]], None))
        look = Look.ID if is_id else look_of_numbers(values[table.profile.rows])
        yield Candidate(title, values, look, ordered=True)
        return
    labels = labels_of(cells, j, options)
    codes = labels.codes[: table.n_train]
    seen = Labels(codes, labels.names[: codes.max() + 1])
    if not seen.names:
        return
    is_id = is_id or text_fault(cells.names[j], seen) == AN_ID
    whole = Candidate(title, labels.values, Look.ID if is_id else look_of_text(seen.names), False)
    yield whole
    if is_id:
        for stem in stems(labels.names, len(seen.names)):
            values = np.where(labels.codes < 0, np.nan, stem[labels.codes])
            yield replace(whole, values=values, look=Look.PLAIN, part="stem")

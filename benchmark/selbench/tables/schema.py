"""How a training table was read, in plain data: enough to read new rows in the same way."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from selbench.api.dataset import Dataset, find_column
from selbench.tables.differences import ColumnSummary, summarise
from selbench.tables.remainder import Remainder
from selbench.tables.table_options import ReadOptions


@dataclass(frozen=True)
class Feature:
    """One column that a model needs. `position` counts from 1 in the training table.

    A nominal one has `categories`, which are matched `exact`ly or whatever their letter case. The
    last three fields are as in `ColumnSummary`.
    """

    name: str
    position: int
    categories: tuple[str, ...] | None = None
    exact: bool = False
    # Whether the file declared its cells as text, so that 1.1 and 1.10 differ.
    declared: bool = False
    zero_is_missing: bool = False
    missing: float = 0.0
    quantiles: tuple[float, ...] = ()
    codes: tuple[float, ...] = ()

    @property
    def summary(self) -> ColumnSummary:
        return ColumnSummary(self.name, self.missing, self.categories, self.quantiles, self.codes)


@dataclass(frozen=True)
class Form:
    """The training table as a whole. Positions count from 1, among its `width` columns."""

    width: int
    target: str
    target_position: int
    has_header: bool = True
    id: str | None = None
    id_position: int | None = None
    # The reading options that the user gave.
    format: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | int | None = None
    transpose: bool = False
    decimal_comma: bool = False
    # Whether the other mark, as in 74,135, was known to part thousands.
    thousands: bool = False
    missing: tuple[str, ...] = ()
    # Where the format omits zeros: its own index of the first column.
    sparse_from: int | None = None
    merge: dict[str, tuple[str, ...]] = field(default_factory=dict)
    exact_labels: bool = False
    # The columns that name groups of rows, by their whole value or by its stem.
    groups: dict[str, Literal["value", "stem"]] = field(default_factory=dict)
    group_pattern: str | None = None


@dataclass(frozen=True)
class Schema:
    form: Form
    features: tuple[Feature, ...]

    @classmethod
    def of(cls, whole: Dataset, rows: Dataset, categories: Mapping[int, Sequence[str]]) -> Self:
        """`rows` are the training rows with the chosen features, and `categories` those in use."""
        source = whole.source if isinstance(whole.source, Remainder) else None
        titles = source.titles if source else [*whole.features, whole.target]
        places = {title: j for j, title in enumerate(titles)}
        exact: frozenset[int] = source.head.nominal if source else frozenset()
        declared = source.head.verbatim if source else frozenset()
        match_case = source is not None and source.options.match_case
        zeros = source.options.zeros_missing if source else ()
        zero_is_missing = {find_column(column, titles, whole.name) for column in zeros}
        features = []
        for at, summary in enumerate(summarise(rows.X, rows.features, rows.categories)):
            j = places[summary.name]
            features.append(
                Feature(
                    summary.name,
                    j + 1,
                    tuple(categories[at]) if at in categories else None,
                    exact=match_case or j in exact,
                    declared=j in declared,
                    zero_is_missing=j in zero_is_missing,
                    missing=summary.missing,
                    quantiles=_blurred(summary.quantiles),
                    codes=summary.codes,
                )
            )
        plain = Form(len(titles), whole.target, len(titles))
        return cls(_form_of(source, whole.target) if source else plain, tuple(features))


def _form_of(source: Remainder, target: str) -> Form:
    head, options, titles = source.head, source.options, source.titles
    read = options if isinstance(options, ReadOptions) else ReadOptions()
    place = titles.index(target)
    # Groups or folds that came as arrays follow the labels, and are no columns of a new array.
    is_array = all(re.fullmatch(r"x\d+", title) for title in titles[:place])
    added = is_array and set(titles[place + 1 :]) <= {"groups", "folds"}
    groups: dict[str, Literal["value", "stem"]] = {
        title: "stem" if part == "stem" else "value" for title, part in source.units.items()
    }
    if options.groups is not None:
        groups = {titles[find_column(options.groups, titles, head.origin)]: "value"}
    return Form(
        width=place + 1 if added else len(titles),
        target=target,
        target_position=place + 1,
        has_header=any(head.names),
        id=source.id_column,
        id_position=None if source.id_column is None else titles.index(source.id_column) + 1,
        format=read.format,
        sheet=read.sheet,
        encoding=read.encoding,
        separator=read.separator,
        header=read.header,
        transpose=read.transpose,
        decimal_comma=head.comma,
        thousands=bool(read.decimal) or head.thousands,
        missing=options.missing or (),
        sparse_from=head.sparse_from,
        merge=dict(options.merge),
        exact_labels=options.match_case or place in head.nominal,
        groups=groups,
        group_pattern=options.group_pattern,
    )


def _blurred(quantiles: tuple[float, ...]) -> tuple[float, ...]:
    """Each is some row's own value, so round them to about a tenth of their spread."""
    if not quantiles:
        return ()
    least, _, lower, _, upper, _, greatest = quantiles
    spread = (upper - lower) or (greatest - least)
    if not 1e-300 < spread < 1e300:
        return quantiles
    decimals = 1 - math.floor(math.log10(spread))
    rounded, step = [round(value, decimals) for value in quantiles], 10.0**-decimals
    # The ends go outwards, so that no training value lies beyond them.
    rounded[0] = round(rounded[0] - step, decimals) if rounded[0] > least else rounded[0]
    rounded[-1] = round(rounded[-1] + step, decimals) if rounded[-1] < greatest else rounded[-1]
    return tuple(np.nan_to_num(rounded).tolist())

"""SPSS and Stata, through pyreadstat."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path
from typing import Any

import numpy as np

from selbench import RawTable, ReadOptions, UserError, listing, tables

_MOST_UNLABELLED_CODES = 20


@dataclass(frozen=True)
class Spss:
    """SPSS files, with their value labels and missing values. Needs the readstat extra."""

    suffixes = (".sav", ".zsav")
    signature = rb"\$FL[23]"

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        return _cells(path, *_parsed(path, options, "an SPSS file", "read_sav"))


@dataclass(frozen=True)
class Stata:
    """Stata files, with their value labels and missing values. Needs the readstat extra."""

    suffixes = (".dta",)
    signature = rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\0"

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        return _cells(path, *_parsed(path, options, "a Stata file", "read_dta"))


def _parsed(path: Path, options: ReadOptions, form: str, function: str) -> tuple[Any, Any]:
    """Return the columns, in which declared missing values are None, and what is declared."""
    try:
        import pyreadstat
    except ImportError:
        raise UserError(
            f"{path.name} is {form}; to read it, install the readstat extra "
            '(pip install ".[readstat]")'
        ) from None
    read = getattr(pyreadstat, function)
    given = {"output_format": "dict", "encoding": options.encoding}
    try:
        about = read(str(path), metadataonly=True, **given)[1]
        tables.check_size(path.name, about.number_rows or 0, about.number_columns)
        columns, about = read(str(path), **given)
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"{path.name} is not {form} that can be read ({error}); save it again, or give its "
            "dataset.encoding"
        ) from None
    return columns, about


def _cells(path: Path, columns: dict[str, Any], about: Any) -> RawTable:
    arrays, levels, nominal, roles, doubtful = [], {}, set(), {}, []
    for j, (name, values) in enumerate(columns.items()):
        labels = about.variable_value_labels.get(name, {})
        is_nominal = about.variable_measure.get(name) == "nominal"
        first = next((value for value in values if value is not None), None)
        is_text = isinstance(first, str | date | time)
        if isinstance(first, date | time):
            roles[j] = tables.DATES
        if not (is_text or labels or is_nominal):
            arrays.append(np.array(values, dtype=float))
            continue
        distinct, index = tables.distinct_of([v if v == v else None for v in values])
        known = [value for value in distinct if value not in (None, "")]
        labelled = sum(value in labels for value in known)
        # A scale may have labels at its ends, and many programs leave every column nominal.
        coded = 2 * labelled > len(known) or (is_nominal and len(known) <= _MOST_UNLABELLED_CODES)
        if coded:
            nominal.add(j)
        if coded or is_text:
            arrays.append(index)
            levels[j] = _level_names(distinct, labels)
        else:
            arrays.append(np.array(values, dtype=float))
            if labelled or is_nominal:
                doubtful.append(name)
    note = f"Read as numbers, as most of their values have no label: {listing(doubtful)}."
    cells = tables.cells_from_columns(
        path.name,
        zip(columns, arrays, strict=True),
        numeric=frozenset(range(len(arrays))) - levels.keys(),
        roles=roles,
        notes=[note] if doubtful else [],
    )
    return tables.with_levels(cells, levels, nominal)


def _level_names(values: list[Any], labels: dict[Any, str]) -> list[str]:
    """Name each value by its label. Values that share one stay apart."""
    written = ["" if value is None else str(value).removesuffix(".0") for value in values]
    names = [
        labels.get(value, "").strip() or text for value, text in zip(values, written, strict=True)
    ]
    counts = Counter(names)
    return [
        f"{name} ({text})" if name and counts[name] > 1 else name
        for name, text in zip(names, written, strict=True)
    ]

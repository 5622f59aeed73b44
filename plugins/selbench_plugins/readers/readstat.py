"""SPSS and Stata, through pyreadstat."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path
from typing import Any

import numpy as np

from selbench import Cells, ReadOptions, UserError, listing, tables


@dataclass(frozen=True)
class Spss:
    """SPSS files, with their value labels and missing values. Needs the readstat extra."""

    suffixes = (".sav", ".zsav")
    signature = rb"\$FL[23]"

    def read(self, path: Path, options: ReadOptions) -> Cells:
        return _cells(path, *_parsed(path, options, "an SPSS file", "read_sav"))


@dataclass(frozen=True)
class Stata:
    """Stata files, with their value labels and missing values. Needs the readstat extra."""

    suffixes = (".dta",)
    signature = rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\0"

    def read(self, path: Path, options: ReadOptions) -> Cells:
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


def _cells(path: Path, columns: dict[str, Any], about: Any) -> Cells:
    arrays, levels, nominal, roles, partly = [], {}, set(), {}, []
    for j, (name, values) in enumerate(columns.items()):
        labels = about.variable_value_labels.get(name, {})
        is_nominal = about.variable_measure.get(name) == "nominal"
        first = next((value for value in values if value is not None), None)
        if isinstance(first, date | time):
            roles[j] = tables.DATES
        elif not isinstance(first, str):
            values = np.array(values, dtype=float)
            if not labels and not is_nominal:
                arrays.append(values)
                continue
            values = [value if value == value else None for value in values.tolist()]
        distinct, index = tables.distinct_of(values)
        known = [value for value in distinct if value not in (None, "")]
        labelled = [value for value in known if value in labels]
        is_text = not isinstance(first, int | float)
        if is_text or is_nominal or len(labelled) == len(known):
            arrays.append(index)
            levels[j] = _level_names(distinct, labels)
            if labelled or not is_text:
                nominal.add(j)
        else:
            # Labels on some values only, such as the ends of a scale, leave it a scale.
            arrays.append(np.array(values, dtype=float))
            partly += [name] if labelled else []
    notes = [f"Read as numbers, as only some values have labels: {listing(partly)}."]
    cells = tables.cells_from_columns(
        path.name,
        zip(columns, arrays, strict=True),
        numeric=frozenset(range(len(arrays))) - levels.keys(),
        roles=roles,
        notes=notes if partly else [],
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

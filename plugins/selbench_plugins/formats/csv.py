"""Tidy rows for a spreadsheet or a data frame."""

import csv
import io
import re
from dataclasses import dataclass
from typing import Any

from selbench import Report, printable

# A spreadsheet would run a line that starts like this. A signed number, such as -1, is no formula.
_FORMULA = re.compile(r"\n(?=[^\S\n]*[-=+@])(?![-+]\d+(?:\.\d+)?\n)")


@dataclass(frozen=True)
class Csv:
    """One tidy table, with scores as fractions."""

    suffix = ".csv"

    def render(self, report: Report, terminal: bool) -> str:
        records = report.records()
        if hasattr(records, "columns"):
            from selbench_plugins.formats._long_csv import csv_of_columns

            return csv_of_columns(records.columns)
        names = list(dict.fromkeys(name for record in records for name in record))
        page = io.StringIO()
        writer = csv.writer(page, lineterminator="\n")
        writer.writerow(map(_field, names))
        writer.writerows([_field(record.get(name)) for name in names] for record in records)
        return page.getvalue()


def _field(value: Any) -> Any:
    if value is None or isinstance(value, int | float):
        return value
    text = printable("; ".join(map(str, value)) if isinstance(value, list) else str(value))
    return without_formulas(f"\n{text}\n")[1:-1]


def without_formulas(lines: str) -> str:
    """Mark as text each line that a spreadsheet would run. Each lies between two line feeds."""
    return _FORMULA.sub("\n'", lines) if any(sign in lines for sign in "-=+@") else lines

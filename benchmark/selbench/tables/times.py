"""Reading a column of dates as numbers in order."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np

from selbench.api.arrays import Floats
from selbench.tables.cells import RawTable
from selbench.tables.columns import labels_of, numeric_marks
from selbench.tables.table_options import TableOptions

# Days are counted as spreadsheets count them, so that a column may mix dates and serial numbers.
_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_CLOCK = re.compile(r"[T ]?(?<![\d:+-])(\d{1,2}:\d\d.*)$")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2\d{2,4}\b")
_YEAR = re.compile(r"\d{4}|\d\D+\d+\D+\d|\d\W*[a-zA-Z]{3,}\W*\d")


class Readings(NamedTuple):
    """Each order of time that a column allows, with NaN where a row has no date that can be read.

    `fault` says why the column is not plain, if it is not.
    """

    times: list[Floats]
    fault: str | None = None


def read_times(cells: RawTable, column: int, options: TableOptions) -> Readings:
    numbers = cells.numbers[:, column]
    numbers = np.where(np.isin(numbers, numeric_marks(options)), np.nan, numbers)
    if column not in cells.codes:
        return Readings([numbers])
    labels, title = labels_of(cells, column, options), cells.titles[column]
    written = np.isnan(numbers) & (labels.codes >= 0)
    used = np.flatnonzero(np.bincount(labels.codes[written])).tolist()
    texts = [labels.names[code] for code in used]
    conventions, fault = _conventions(texts, title)
    readings = []
    for day_first in conventions:
        read, days = _reader(day_first), np.full(len(labels.names) + 1, np.nan)
        for code, text in zip(used, texts, strict=True):
            with suppress(ValueError, OverflowError):
                days[code] = read(text)
        readings.append(np.where(written, days[labels.codes], numbers))
    if not fault and (unread := written & np.isnan(readings[0])).any():
        row = int(unread.argmax())
        fault = f'{cells.place(row, column)}: "{labels.names[labels.codes[row]][:40]}" is no date'
    if len(readings) > 1 and np.array_equal(*np.argsort(readings, axis=1, kind="stable")):
        readings.pop()
    if not fault and len(readings) > 1:
        fault = f'"{title}" does not show whether the day or the month comes first in "{texts[0]}"'
    return Readings(readings, fault and f"{fault}; write the dates as 2024-12-31")


def _conventions(texts: list[str], title: str) -> tuple[list[bool], str | None]:
    """Return whether the day comes first: both answers, where the dates allow or mix both."""
    found = [match for text in texts if (match := _DAY_AND_MONTH.match(text))]
    day_first = next((m[0] for m in found if int(m[1]) > 12), None)
    month_first = next((m[0] for m in found if int(m[3]) > 12), None)
    if day_first and month_first:
        return [True, False], f'"{title}" has both "{day_first}" and "{month_first}"'
    if month_first or not found:
        return [False], None
    return [True] if day_first or all(m[2] == "." for m in found) else [True, False], None


def _reader(day_first: bool) -> Callable[[str], float]:
    """Return a function from text to days. Dates and clock times recur, so each is parsed once."""

    @cache
    def parsed(text: str) -> float:
        from dateutil.parser import parse  # type: ignore[import-untyped]

        first = day_first and _DAY_AND_MONTH.match(text) is not None
        with warnings.catch_warnings(action="ignore"):
            return _days(parse(text, default=datetime(1900, 1, 1), dayfirst=first))

    def read(text: str) -> float:
        try:
            return _days(datetime.fromisoformat(text))
        except ValueError:
            date, *clock = _CLOCK.split(text)
        if not _YEAR.search(date):
            raise ValueError(text)
        return parsed(date) + (parsed(clock[0]) - parsed("0:00") if clock else 0)

    return read


def _days(moment: datetime) -> float:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(days=1)

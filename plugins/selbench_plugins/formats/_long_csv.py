"""CSV for records that are held by column, as a million predictions are."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from selbench import printable
from selbench_plugins.formats.csv import without_formulas

_LINE_FEED = ord("\n")
# So many rows stay in the processor's cache from their texts to their lines.
_ROWS_AT_ONCE = 8192


def csv_of_columns(columns: Mapping[str, Any]) -> str:
    """Each column is an array of numbers, a list of texts, or None if it is empty."""
    count = max(len(column) for column in columns.values() if column is not None)
    lots = [_lines([[name] for name in columns], 1)]
    for first in range(0, count, _ROWS_AT_ONCE):
        end = min(first + _ROWS_AT_ONCE, count)
        some = [None if column is None else column[first:end] for column in columns.values()]
        lots.append(_lines(some, end - first))
    return "".join(lots)


def _lines(columns: list[Any], count: int) -> str:
    # pa.array would import pandas, which takes longer than all the rest.
    arrays, needs_quotes = [], False
    for column in columns:
        if column is None:
            arrays.append(pa.nulls(count))
        elif isinstance(column, list):
            text = _harmless(column)
            needs_quotes = needs_quotes or "," in text or '"' in text
            arrays.append(_strings(text, count))
        else:
            buffers = [None, pa.py_buffer(np.ascontiguousarray(column))]
            arrays.append(pa.Array.from_buffers(pa.from_numpy_dtype(column.dtype), count, buffers))
    options = csv.WriteOptions(
        include_header=False, batch_size=count, quoting_style="needed" if needs_quotes else "none"
    )
    page = pa.BufferOutputStream()
    csv.write_csv(pa.RecordBatch.from_arrays(arrays, [""] * len(arrays)), page, options)
    return str(page.getvalue(), "utf-8")


def _harmless(texts: list[str]) -> str:
    """Return the texts with a line feed before and after each, and none that could be run."""
    if not "".join(texts).isprintable():
        texts = list(map(printable, texts))
    return without_formulas("\n" + "\n".join(texts) + "\n")


def _strings(lines: str, count: int) -> Any:
    data = np.frombuffer(lines.encode(), np.uint8)
    is_break = data == _LINE_FEED
    starts = np.flatnonzero(is_break) - np.arange(count + 1)
    buffers = [None, pa.py_buffer(starts), pa.py_buffer(data[~is_break])]
    return pa.Array.from_buffers(pa.large_string(), count, buffers)

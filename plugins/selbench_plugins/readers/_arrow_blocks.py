"""The quick path for text: lots of lines whose number columns hold bare numbers, through pyarrow.

Anything odd in a lot sends that lot down the careful path, which names the line.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from selbench import Mask, ReadOptions, tables

# Adds a parsed lot to the table, given its first line's number.
Adder = Callable[[int], None]

_THREADS = min(pa.cpu_count(), 4)
_TEXT = pa.dictionary(pa.int32(), pa.string())


def parsed_ahead(
    blocks: Iterable[tuple[int, str]], builder: Any, separator: str, options: ReadOptions
) -> Iterator[tuple[int, str, Adder | None]]:
    """Yield each lot in order, with its adder if it is clean. Threads parse the next few."""
    # Where the user lists the marks for a missing cell, the usual ones must stay words.
    marks = list(tables.MISSING) if getattr(options, "missing", None) is None else [""]
    waiting: deque[tuple[int, str, Future[Adder | None]]] = deque()
    with ThreadPoolExecutor(_THREADS) as threads:
        for number, block in blocks:
            parsing = threads.submit(
                _parsed, block, builder, builder.plain.copy(), separator, marks
            )
            waiting.append((number, block, parsing))
            if len(waiting) > 2 * _THREADS:
                yield _next_of(waiting)
        while waiting:
            yield _next_of(waiting)


def _next_of(
    waiting: deque[tuple[int, str, Future[Adder | None]]],
) -> tuple[int, str, Adder | None]:
    number, block, parsing = waiting.popleft()
    return number, block, parsing.result()


def _parsed(
    block: str, builder: Any, plain: Mask, separator: str, marks: list[str]
) -> Adder | None:
    if not plain.any() or not separator.isascii():
        return None
    if separator == " ":
        block = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]{2,}|\t", " ", block))
    data, names = block.encode(), list(map(str, range(len(plain))))
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types={
                    n: pa.float64() if p else _TEXT for n, p in zip(names, plain, strict=True)
                },
                null_values=marks,
                decimal_point="," if builder.comma else ".",
            ),
        )
        (batch,) = table.combine_chunks().to_batches()
    except (pa.ArrowException, ValueError):
        return None
    numbers = np.asarray(batch.select(np.flatnonzero(plain).tolist()).to_tensor(null_to_nan=True))
    texts = {j: batch.column(j) for j in np.flatnonzero(~plain).tolist()}
    distinct = {j: column.dictionary.to_pylist() for j, column in texts.items()}
    words = "".join(word for found in distinct.values() for word in found)
    largest = np.fmax.reduce(np.abs(numbers), axis=1)
    # A row without a number may be blank or a title, and a quote may have swallowed rows.
    if not (largest < tables.LARGEST_EXACT).all() or '"' in words or "\n" in words:
        return None

    def add(first: int) -> None:
        rows = builder.add_numbers(np.arange(first, first + len(numbers)), plain, numbers)
        for j, column in texts.items():
            builder.put(rows, np.array([j]), distinct[j], np.from_dlpack(column.indices)[:, None])

    return add

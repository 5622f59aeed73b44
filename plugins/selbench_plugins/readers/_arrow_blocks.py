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

from selbench import Floats, Mask, ReadOptions, tables

# Adds a parsed lot to the table, given its first line's number, and returns how many lines it had.
Adder = Callable[[int], int]

_THREADS = min(pa.cpu_count(), 4)
_TEXT = pa.dictionary(pa.int32(), pa.string())


def parsed_ahead(
    blocks: Iterable[str], builder: Any, separator: str, options: ReadOptions
) -> Iterator[tuple[str, Adder | None]]:
    """Yield each lot in order, with its adder if it is clean. Threads parse the next few."""
    # Where the user lists the marks for a missing cell, the usual ones must stay words.
    marks = list(tables.MISSING) if getattr(options, "missing", None) is None else [""]
    waiting: deque[tuple[str, Future[Adder | None]]] = deque()
    with ThreadPoolExecutor(_THREADS) as threads:
        for block in blocks:
            plain = builder.plain.copy()
            waiting.append(
                (block, threads.submit(_parsed, block, builder, plain, separator, marks))
            )
            if len(waiting) > 2 * _THREADS:
                oldest, parsing = waiting.popleft()
                yield oldest, parsing.result()
        yield from ((block, parsing.result()) for block, parsing in waiting)


def typed_columns(
    block: str,
    plain: Mask,
    separator: str,
    marks: list[str],
    *,
    comma: bool = False,
    quoted: bool = True,
) -> tuple[Floats, dict[int, tuple[list[str], Any]]] | None:
    """Parse lines. None unless all are whole, and the `plain` columns hold only finite numbers.

    Return those columns, and each other one as its distinct texts and indices into them.
    """
    data, names = block.encode(), list(map(str, range(len(plain))))
    types = {name: pa.float64() if p else _TEXT for name, p in zip(names, plain, strict=True)}
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=separator, quote_char='"' if quoted else False, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                column_types=types, null_values=marks, decimal_point="," if comma else "."
            ),
        )
        (batch,) = table.combine_chunks().to_batches()
    except (pa.ArrowException, ValueError):
        return None
    numbers = np.empty((len(batch), 0))
    if plain.any():
        chosen = batch.select(np.flatnonzero(plain).tolist())
        numbers = np.asarray(chosen.to_tensor(null_to_nan=True))
        if (
            max(np.fmax.reduce(numbers, None), -np.fmin.reduce(numbers, None))
            >= tables.LARGEST_EXACT
        ):
            return None
    texts = {j: batch.column(j) for j in np.flatnonzero(~plain).tolist()}
    return numbers, {
        j: (column.dictionary.to_pylist(), np.from_dlpack(column.indices))
        for j, column in texts.items()
    }


def _parsed(
    block: str, builder: Any, plain: Mask, separator: str, marks: list[str]
) -> Adder | None:
    if not plain.any() or not separator.isascii():
        return None
    if separator == " ":
        block = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]{2,}|\t", " ", block))
    parsed = typed_columns(block, plain, separator, marks, comma=builder.comma)
    if parsed is None:
        return None
    numbers, texts = parsed
    words = "".join(word for distinct, _ in texts.values() for word in distinct)
    # A row without a number may be blank or a title, and a quote may have swallowed rows.
    doubtful = numbers[np.isnan(numbers[:, 0])]
    if np.isnan(doubtful).all(axis=1).any() or '"' in words or "\n" in words:
        return None

    def add(first: int) -> int:
        rows = builder.add_numbers(np.arange(first, first + len(numbers)), plain, numbers)
        for j, (distinct, index) in texts.items():
            builder.put(rows, np.array([j]), distinct, index[:, None])
        return len(numbers)

    return add

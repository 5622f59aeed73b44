"""Delimited text: CSV, TSV, and columns separated by spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selbench import RawTable, ReadOptions, UserError, tables

_NAMED = {"tab": "\t", "\\t": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_BLOCK, _FIRST_BLOCK, _FEWEST_LINES = 3_000_000, 20_000, 40
# Below this many characters, importing pyarrow takes longer than it saves.
_WORTH_ARROW = 400_000


@dataclass(frozen=True)
class Text:
    """CSV, TSV, and text with columns separated by spaces."""

    suffixes = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        return cells_of_text(path.name, tables.read_text(path, options), options)


def cells_of_text(origin: str, text: str, options: ReadOptions, first_line: int = 1) -> RawTable:
    separator, start = options.separator, 0
    if declared := _SEP_LINE.match(text):
        separator, start = separator or declared[1], declared.end()
    n_lines = text.count("\n") + 1
    tables.check_size(origin, n_lines, 1)
    blocks = _blocks(text, start)
    number, lines = first_line + text.count("\n", 0, start), _lines(next(blocks, ""))
    separator = _NAMED.get(separator, separator) if separator else _likeliest_separator(lines)
    if len(separator) != 1 or separator in '"\n':
        raise UserError(f"dataset.separator must be one character, or one of {', '.join(_NAMED)}")
    rows = _rows(origin, lines, number, separator)
    table = tables.TableInRows(origin, tables.sample_of(rows), n_lines, options, "line")
    table.add(rows)
    if len(text) < _WORTH_ARROW:
        parsed: Any = ((block, None) for block in blocks)
    else:
        from selbench_plugins.readers._arrow_blocks import parsed_ahead

        parsed = parsed_ahead(blocks, table.builder, separator, options)
    number += len(lines)
    for block, add_quickly in parsed:
        if add_quickly and table.settled:
            number += add_quickly(number)
        else:
            table.add(_rows(origin, lines := _lines(block), number, separator))
            number += len(lines)
    return table.cells()


def _blocks(text: str, start: int) -> Iterator[str]:
    """Yield the text as lots of whole lines. No quote is left open."""
    end = start
    for _ in range(_FEWEST_LINES):
        end = text.find("\n", end) + 1 or len(text)
    # A lot costs some time for each column, so it should hold many rows however long they are.
    size, end = max(_BLOCK, 8 * (end - start)), max(end, start + _FIRST_BLOCK)
    while start < len(text):
        end = text.find("\n", end - 1) + 1 or len(text)
        if text.find('"', start, end) >= 0:
            quotes, furthest = text.count('"', start, end), end + _BLOCK
            while quotes % 2 and end < min(len(text), furthest):
                before, end = end, text.find("\n", end) + 1 or len(text)
                quotes += text.count('"', before, end)
        yield text[start:end]
        start, end = end, end + size


def _lines(block: str) -> list[str]:
    return block.removesuffix("\n").split("\n")


def _rows(
    origin: str, lines: list[str], first: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    tidied = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    reader = csv.reader(
        (line + "\n" for line in tidied), delimiter=separator, skipinitialspace=True
    )
    at = 0
    tables.check_size(
        origin,
        1,
        max(line.count(separator) for line in lines or [""]) // (9 if separator == " " else 1),
    )
    try:
        for cells in reader:
            if reader.line_num > at + 1 and any(
                _holds_rows(c, separator, len(cells)) for c in cells
            ):
                raise csv.Error
            yield first + at, cells
            at = reader.line_num
    except csv.Error:
        raise UserError(
            f'{origin}, line {first + at} has a " that is never closed, or a cell of over '
            f"{csv.field_size_limit():,} characters; close the quote or remove it"
        ) from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Say whether a cell of several lines has swallowed whole rows."""
    rows = (line.split(separator) for line in cell.split("\n")[1:])
    return any(
        len(row) >= max(width, 2) and (separator != " " or any(map(tables.is_any_number, row)))
        for row in rows
    )


def _likeliest_separator(lines: list[str]) -> str:
    """Take the one that gives rows of one length, and cells that are numbers."""
    sample = [line for line in lines[:200] if line.strip()]

    def merit(separator: str) -> float:
        try:
            rows = [cells for _, cells in _rows("", sample[:_FEWEST_LINES], 1, separator)]
        except UserError:
            rows = [line.split(separator, 1000) for line in sample]
        lengths = Counter(len(row) for row in rows if len(row) > 1)
        if not lengths:
            return 0.0
        width, count = lengths.most_common(1)[0]
        cells = [cell for row in rows if len(row) == width for cell in row[:40] if cell.strip()]
        numbers = sum(map(tables.is_any_number, cells)) / max(len(cells), 1)
        # Spaces turn up in all text, so they must win clearly.
        return count / len(rows) * (1 + numbers) * (0.75 if separator == " " else 1)

    return max(dict.fromkeys(_NAMED.values()), key=merit)

"""Building a table's cells from what a reader finds: blocks of rows, or whole columns."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask
from selbench.api.errors import UserError
from selbench.tables.cells import (
    MISSING,
    NO_WORD,
    RawTable,
    as_slice,
    check_size,
    distinct_of,
    tidy,
)
from selbench.tables.numbers import (
    LARGEST_EXACT,
    decimal_mark,
    is_grouped,
    number_text,
    read_number,
)

# While a table is built, the codes of words that were not looked up count down from here.
_FIRST_UNLISTED, _MANY_WORDS = -2, 2000
_HOLDS_FLOAT = np.frompyfunc(float.__instancecheck__, 1, 1)


class CellsBuilder:
    """Collects blocks of rows. A column is `plain` while its cells are bare numbers or missing."""

    def __init__(self, origin: str, rows: int, width: int, comma: bool, grouped: bool) -> None:
        check_size(origin, rows, width)
        self.origin, self.comma, self._grouped = origin, comma, grouped
        self.plain = np.ones(width, dtype=bool)
        self._numbers, self._lines = np.empty((rows, width)), np.empty(rows, dtype=np.int64)
        self._codes: dict[int, Any] = {}
        self._words: dict[str, int] = {}
        self._with_thousands: set[int] = set()
        self._count = 0
        self._as_written: frozenset[int] = frozenset()
        self._unlisted: list[str] = []

    def keep_as_written(self, columns: Collection[int]) -> None:
        """Read no cell of these columns as a number. Call it before any row is added."""
        self._as_written = frozenset(columns)
        self.plain[list(columns)] = False

    def add(self, lines: Any, texts: Any, numbers: Floats | None = None) -> None:
        """Add rows of `texts`. With `numbers` for the plain columns, `texts` has the others."""
        given = self.plain & (numbers is not None)
        rows = self.add_numbers(lines, given, numbers)
        block = np.asarray(texts, dtype=object).reshape(len(lines), -1) if len(lines) else None
        if block is None or not block.size:
            return
        columns = np.flatnonzero(~given)
        if self._as_written:
            is_text = np.isin(columns, list(self._as_written))
            for j, cells in zip(columns[is_text].tolist(), block.T[is_text], strict=True):
                distinct, found = distinct_of(cells.tolist())
                self._put_as_written(rows, j, list(map(_as_text, distinct)), found)
            columns, block = columns[~is_text], block[:, ~is_text]
        # Cells that are numbers already, as a workbook's are, need not be read one by one.
        ready = _HOLDS_FLOAT(block).astype(bool)
        values = block[ready].astype(float)
        if np.isinf(values).any():
            ready[:], values = False, values[:0]
        distinct, found = distinct_of(block[~ready].tolist())
        index = np.full(block.shape, len(distinct))
        index[~ready] = found
        self.put(rows, columns, [*distinct, ""], index)
        at, column = np.nonzero(ready)
        self._numbers[rows.start + at, columns[column]] = values

    def add_numbers(self, lines: Any, columns: Mask, numbers: Floats | None) -> slice:
        """Add rows with only some columns filled, and return their place for `put`."""
        rows = slice(self._count, self._count + len(lines))
        self._lines[rows], self._count = lines, rows.stop
        if numbers is not None and columns.any():
            self._numbers[rows, as_slice(np.flatnonzero(columns))] = numbers
        return rows

    def put(self, rows: slice, columns: Ints, distinct: Iterable[Any], index: Ints) -> None:
        """Fill in cells, given as rows x columns of indices into their `distinct` texts."""
        if len(columns) == 1 and int(columns[0]) in self._as_written:
            self._put_as_written(rows, int(columns[0]), list(distinct), index[:, 0])
            return
        values, codes, thousands = self._read_all(list(distinct))
        self._numbers[rows, columns] = values[index]
        wordy = (codes != NO_WORD) & ~np.isin(codes, [self._words.get(m, NO_WORD) for m in MISSING])
        self.plain[columns] &= ~(wordy | thousands)[index].any(axis=0)
        self._with_thousands.update(columns[thousands[index].any(axis=0)].tolist())
        found = codes[index]
        for at in np.flatnonzero((found != NO_WORD).any(axis=0)).tolist():
            self._codes_of(int(columns[at]))[rows] = found[:, at]

    def _put_as_written(self, rows: slice, column: int, distinct: list[str], index: Ints) -> None:
        joined, words = "".join(distinct), self._words
        if " " in joined or not (joined.isascii() and joined.isprintable()):
            distinct = list(map(tidy, distinct))
        if len(distinct) < _MANY_WORDS:
            codes = np.array([words.setdefault(t, len(words)) if t else NO_WORD for t in distinct])
        else:
            # Looking a million IDs up would take as long as reading the file.
            codes = _FIRST_UNLISTED - len(self._unlisted) - np.arange(len(distinct))
            self._unlisted += distinct
            if "" in distinct:
                codes[[not text for text in distinct]] = NO_WORD
        self._numbers[rows, column] = np.nan
        self._codes_of(column)[rows] = codes[index]

    def _codes_of(self, column: int) -> Any:
        if column not in self._codes:
            self._codes[column] = np.full(len(self._lines), NO_WORD, dtype=np.int32)
        return self._codes[column]

    def has_word(self, text: str) -> bool:
        return tidy(text) in self._words

    def cells(self, names: Sequence[str], fixed: int = 0, **declared: Any) -> RawTable:
        """Finish. Columns with neither a name nor a cell are dropped, but for the first `fixed`."""
        n, words = self._count, list(self._words)
        if n == 0:
            raise UserError(f"{self.origin} has no rows of data")
        numbers, codes = self._numbers[:n], {j: found[:n] for j, found in self._codes.items()}
        for j in self._as_written & codes.keys():
            unlisted = len(words) + _FIRST_UNLISTED - codes[j]
            codes[j] = np.where(codes[j] < NO_WORD, unlisted, codes[j])
        words += self._unlisted
        for j in self._with_thousands & codes.keys():
            # The column has shown its thousands marks, so its 1,234 is no longer in doubt.
            for row in np.flatnonzero(codes[j] != NO_WORD).tolist():
                if (value := read_number(words[codes[j][row]], self.comma, True)) is not None:
                    numbers[row, j], codes[j][row] = value, NO_WORD
        names, lines = list(map(tidy, names)), self._lines[:n]
        cells = RawTable(self.origin, names, numbers, codes, words, lines, self.comma, **declared)
        cells = replace(cells, as_written=self._as_written)
        kept = [j for j, name in enumerate(names) if name or j < fixed or cells.filled(j).any()]
        return cells if len(kept) == len(names) else cells.select(kept)

    def _read_all(self, cells: list[Any]) -> tuple[Floats, Ints, Mask]:
        """As `_read` for each cell. Most are bare numbers, which need none of its care."""
        values = np.array([_bare(cell, self.comma) for cell in cells])
        codes, thousands = np.full(len(cells), NO_WORD), np.zeros(len(cells), dtype=bool)
        if rest := np.flatnonzero(~(np.abs(values) < LARGEST_EXACT)).tolist():
            read = (self._read(cells[at]) for at in rest)
            values[rest], codes[rest], thousands[rest] = zip(*read, strict=True)
        return values, codes, thousands

    def _read(self, cell: Any) -> tuple[float, int, bool]:
        """Return a cell's number, its word's code, and whether it has thousands marks."""
        if isinstance(cell, float):
            if abs(cell) != np.inf:
                return cell, NO_WORD, False
            cell = str(cell)
        value = read_number(cell, self.comma, self._grouped)
        if value is not None and (abs(value) < LARGEST_EXACT or not cell.strip().isdigit()):
            return value, NO_WORD, "," in cell and is_grouped(cell.strip(), self.comma)
        word = tidy(cell)
        return np.nan, self._words.setdefault(word, len(self._words)) if word else NO_WORD, False


def _bare(cell: Any, comma: bool) -> float:
    """Return the number in a text that holds nothing else, or else NaN."""
    if not isinstance(cell, str) or "_" in cell or (comma and "." in cell):
        return np.nan
    try:
        return float(cell.replace(",", ".") if comma else cell)
    except ValueError:
        return np.nan


def _as_text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    if np.isnan(cell):
        return ""
    return number_text(cell) if np.isfinite(cell) else str(cell)


def as_cell(value: Any) -> str | float:
    """Return what a workbook or a frame holds as a number or as text."""
    if isinstance(value, str | float):
        return value
    if isinstance(value, int | np.number) and not isinstance(value, bool):
        return float(value) if abs(float(value)) < LARGEST_EXACT else str(value)
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return "" if value is None or text in ("<NA>", "NaT") else text


def cells_from_columns(
    origin: str,
    columns: Iterable[tuple[str, Any]],
    as_written: Collection[int] = (),
    **declared: Any,
) -> RawTable:
    """Build cells from names and arrays. `declared` are fields of `RawTable`, such as `target`."""
    named = [(str(name), np.asarray(values)) for name, values in columns]
    n = len(named[0][1]) if named else 0
    for name, values in named:
        if values.shape != (n,):
            raise UserError(f'{origin}: "{name}" has the shape {values.shape}, not {n} rows')
    check_size(origin, n, len(named))
    wordy = {
        j: [as_cell(v) for v in (values.astype(str) if values.dtype.kind in "mM" else values)]
        for j, (_, values) in enumerate(named)
        if values.dtype.kind not in "iuf" or (abs(values) >= LARGEST_EXACT).any()
    }
    sample = (cell for texts in wordy.values() for cell in texts[:100] if isinstance(cell, str))
    builder = CellsBuilder(origin, n, len(named), decimal_mark(sample) == "comma", False)
    builder.plain[list(wordy)] = False
    builder.keep_as_written([j for j in as_written if j in wordy])
    numeric = [values for j, (_, values) in enumerate(named) if j not in wordy]
    texts = np.array(list(wordy.values()), dtype=object).T
    builder.add(range(1, n + 1), texts, np.array(numeric, dtype=float).reshape(len(numeric), n).T)
    padded = padded_widths((named[j][0], cells[:100]) for j, cells in wordy.items())
    return builder.cells([name for name, _ in named], unit="row", padded=padded, **declared)


def padded_widths(columns: Iterable[tuple[str, Sequence[Any]]]) -> dict[str, int]:
    """Given the first cells of some columns, return what `RawTable.padded` holds."""
    found = {}
    for name, cells in columns:
        texts = [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]
        is_even = len(set(map(len, texts))) == 1 and all(map(str.isdigit, texts))
        if is_even and any(text.startswith("0") for text in texts):
            found[tidy(name)] = len(texts[0])
    return found

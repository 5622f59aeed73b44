"""Finding the table among a sheet's or a file's rows: titles, the header, and what follows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeAlias

from selbench.errors import UserError, listing
from selbench.tables.cells import MISSING, Cells, CellsBuilder, tidy
from selbench.tables.numbers import is_any_number, number_text, read_number, uses_decimal_comma
from selbench.tables.options import ReadOptions
from selbench.tables.target import TARGET_NAMES

# A line number, and the cells there: text, or numbers where the format has them.
Row: TypeAlias = tuple[int, Sequence[Any]]

_SAMPLE_CELLS, _SAMPLE_ROWS = 6_000, (12, 300)
_PROFILED_AT_EACH_END = 60
_CELLS_AT_ONCE = 200_000
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "grand total"}


def cells_from_rows(
    origin: str, rows: Iterable[Row], most_rows: int, options: ReadOptions, unit: str = "line"
) -> Cells:
    """Find the table among at most `most_rows` rows, and return its cells."""
    remaining = iter(rows)
    table = TableInRows(origin, sample_of(remaining), most_rows, options, unit)
    table.add(remaining)
    return table.cells()


def sample_of(rows: Iterator[Row]) -> list[Row]:
    """Take enough of the first rows, blank ones aside, to tell the table's shape."""
    sample: list[Row] = []
    count = 0
    for row in rows:
        if _filled(row[1]):
            sample.append(row)
            count += len(row[1])
        if len(sample) >= _SAMPLE_ROWS[count < _SAMPLE_CELLS]:
            break
    return sample


class TableInRows:
    """Takes rows in order. It keeps those of the table, and refuses any that is cut short."""

    def __init__(
        self, origin: str, sample: list[Row], most_rows: int, options: ReadOptions, unit: str
    ) -> None:
        if not sample:
            raise UserError(f"{origin} is empty")
        self._origin, self._unit = origin, unit
        header, first = _Profile(sample).find_header(options.header, origin)
        body = sample[first:]
        self._header = [] if header is None else list(map(_text, sample[header][1]))
        self._names = _names(self._header, body)
        self._skipped = [line for at, (line, _) in enumerate(sample[:first]) if at != header]
        self._pending: list[Row] = []
        texts = (c for _, cells in body for c in cells[:2000] if isinstance(c, str))
        comma = options.decimal == "comma" if options.decimal else uses_decimal_comma(texts)
        self.builder = CellsBuilder(
            origin, most_rows, len(self._names), comma, bool(options.decimal)
        )
        self.add(body)

    @property
    def settled(self) -> bool:
        """Whether no odd row waits for the next one to explain it."""
        return not self._pending

    def add(self, rows: Iterable[Row]) -> None:
        self._add_data(self._data(rows))

    def _add_data(self, data: Iterator[Row]) -> None:
        while block := list(islice(data, 1 + _CELLS_AT_ONCE // len(self._names))):
            self.builder.add([line for line, _ in block], [cells for _, cells in block])

    def cells(self) -> Cells:
        self._add_data(self._settled_rows())
        skipped = self._skipped
        notes = ["No header row was found, so the columns go by position."] * (not self._header)
        if skipped:
            where = f"{self._unit}{'s' * (len(skipped) > 1)} {listing(map(str, skipped), 8)}"
            notes.append(f"Skipped as titles, repeated headers or footnotes: {where}.")
        return replace(self.builder.cells(self._names), notes=notes, unit=self._unit)

    def _data(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            filled = _filled(row[1])
            if not filled:
                continue
            if self._is_header(row[1]):
                yield from self._settled_rows()
                self._skipped.append(row[0])
            elif self._is_aside(filled):
                # A title before a repeated header, or a footnote. If data follows, it was neither.
                self._pending.append(row)
            else:
                yield from map(self._fitted, chain(self._pending, [row]))
                self._pending.clear()

    def _settled_rows(self) -> Iterator[Row]:
        """Skip the rows that wait, unless they start as others do: "average" may be a class."""
        waiting, self._pending = [(row, _filled(row[1])) for row in self._pending], []
        openers = Counter(filled[0] for _, filled in waiting)
        for row, (opener, *rest) in waiting:
            if rest and (openers[opener] > 1 or self.builder.has_word(opener)):
                yield self._fitted(row)
            else:
                self._skipped.append(row[0])

    def _is_header(self, cells: Sequence[Any]) -> bool:
        header = self._header
        return bool(header) and _text(cells[0]) == header[0] and list(map(_text, cells)) == header

    def _is_aside(self, filled: Sequence[Any]) -> bool:
        if not isinstance(filled[0], str):
            return False
        if len(filled) == 1 and len(self._names) > 2:
            return not is_any_number(filled[0])
        summary = filled[0].strip().rstrip(":").casefold() in _SUMMARIES
        return summary and all(map(is_any_number, map(_text, filled[1:])))

    def _fitted(self, row: Row) -> Row:
        (line, cells), width = row, len(self._names)
        if len(cells) == width:
            return row
        if len(cells) < width or _filled(cells[width:]):
            short = len(cells) < width
            at = (
                f'ends before column "{self._names[len(cells)] or len(cells) + 1}"'
                if short
                else f"goes past column {width}"
            )
            raise UserError(
                f"{self._origin}, {self._unit} {line} has {len(cells)} cells where the table has "
                f"{width}: it {at}; look there for {'a lost' if short else 'an extra'} separator, "
                "and write ? for a missing cell"
            )
        return line, cells[:width]


class _Profile:
    """What the columns usually hold, against which a row looks like data or like names."""

    def __init__(self, sample: list[Row]) -> None:
        self._rows = [list(map(_text, cells)) for _, cells in sample]
        self._lines = [line for line, _ in sample]
        later = self._rows[len(sample) // 4 :]
        self._usual = sorted(sum(map(bool, row)) for row in later)[len(later) // 2]
        width, edge = max(map(len, later)), _PROFILED_AT_EACH_END
        self._numeric: list[int] = []
        self._categories: dict[int, Counter[str]] = {}
        for j in sorted({*range(width)[:edge], *range(width)[-edge:]}):
            known = [row[j] for row in later if j < len(row) and row[j] not in MISSING]
            if 2 * sum(map(is_any_number, known)) > len(known):
                self._numeric.append(j)
            elif known and 2 * len({cell.casefold() for cell in known}) <= len(known) + 1:
                self._categories[j] = Counter(r[j].casefold() for r in self._rows if j < len(r))

    def find_header(self, given: bool | int | None, origin: str) -> tuple[int | None, int]:
        """Return the places in the sample of the header, if any, and of the first row of data."""
        if not isinstance(given, bool) and given:
            if given not in self._lines:
                raise UserError(f"dataset.header is {given}, but {origin} has no early row there")
            return self._lines.index(given), self._lines.index(given) + 1
        full = [i for i, row in enumerate(self._rows) if self._is_full(row)] or [0]
        first = full[0]
        if given is None and not self._is_names(self._rows[first]):
            # A line of metadata may be as wide as a narrow table.
            if len(full) < 2 or not self._is_surely_names(self._rows[full[1]], self._rows[first]):
                return None, self._first_data(first)
            first = full[1]
        if given is not None:
            return (first, first + 1) if given else (None, self._first_data(first))
        end = first + 1
        while end < min(len(self._rows) - 1, first + 4) and self._has_no_data(self._rows[end]):
            end += 1
        # In a stack of headers the names vary most: more than groups above, or units below.
        return max(range(first, end), key=lambda i: len(set(self._rows[i]) - {""})), end

    def _is_full(self, row: list[str]) -> bool:
        return sum(map(bool, row)) >= max(2, 0.6 * self._usual)

    def _first_data(self, first: int) -> int:
        """Go back over rows that are data with many empty cells."""
        while (
            first and sum(map(bool, row := self._rows[first - 1])) > 1 and not self._votes(row)[1]
        ):
            first -= 1
        return first

    def _votes(self, row: list[str]) -> tuple[int, int]:
        """Count the cells that fit their column, and those that do not."""
        present = {
            j for j in (*self._numeric, *self._categories) if j < len(row) and row[j] not in MISSING
        }
        fits = [is_any_number(row[j]) for j in self._numeric if j in present]
        fits += [
            seen[row[j].casefold()] > 1 for j, seen in self._categories.items() if j in present
        ]
        return sum(fits), len(fits) - sum(fits)

    def _has_no_data(self, row: list[str]) -> bool:
        fitting, odd = self._votes(row)
        return bool(self._numeric) and not fitting and odd > 0

    def _is_surely_names(self, row: list[str], before: list[str]) -> bool:
        return self._has_no_data(row) and self._votes(before)[1] > 0 and self._votes(row)[1] > 1

    def _is_names(self, row: list[str]) -> bool:
        fitting, odd = self._votes(row)
        if odd >= fitting:
            return True
        # Names may be numbers: years, wavelengths, or a count from 0 or 1.
        numbers = [value for cell in row if (value := read_number(cell)) is not None]
        counting = len(numbers) > 2 and numbers in (
            [*range(len(numbers))],
            [*range(1, len(numbers) + 1)],
        )
        texts = [seen[row[j].casefold()] for j, seen in self._categories.items() if j < len(row)]
        ordered = len(numbers) > 2 and numbers in (sorted(set(numbers)), sorted(set(numbers))[::-1])
        if any(count > 1 for count in texts):
            return False
        return counting or (odd > 0 and (ordered or any(c.casefold() in TARGET_NAMES for c in row)))


def _names(header: list[str], body: list[Row]) -> list[str]:
    """Return a name, perhaps empty, for each column up to the last one in use."""
    lengths = Counter(len(cells) for _, cells in body)
    usual = lengths.most_common(1)[0][0] if body else len(header)
    ends = [_used(cells) for _, cells in body if len(cells) == usual]
    named, used = _used(header), max(ends, default=0)
    if len(header) == usual - 1 and used == usual:
        if len({cells[0] for _, cells in body}) == len(body):
            # R writes no name for its column of row names.
            return ["", *header]
        return header
    width = max(named, used if len(header) in (0, usual) or usual < len(header) else 0, 1)
    return (header + [""] * width)[:width]


def _used(cells: Sequence[Any]) -> int:
    end = len(cells)
    while end and _is_blank(cells[end - 1]):
        end -= 1
    return end


def _filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if not isinstance(cell, str) or (cell and not cell.isspace())]


def _is_blank(cell: Any) -> bool:
    return not _filled([cell])


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return tidy(cell)
    return number_text(cell) if abs(cell) < float("inf") else str(cell)

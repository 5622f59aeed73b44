"""Spreadsheets, through calamine."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from selbench import RawTable, ReadOptions, UserError, listing, tables
from selbench_plugins.readers._sheet_xml import Range, check_archive, merged_in_ods

# Sheets smaller than this share of the largest are notes, not rival tables.
_RIVAL_SHARE = 0.2


@dataclass(frozen=True)
class Workbook:
    """Excel and OpenDocument workbooks."""

    suffixes = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
    signature = rb"PK\x03\x04|\xd0\xcf\x11\xe0"

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        from python_calamine import CalamineWorkbook

        try:
            check_archive(path)
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
                sheet = _sheet(book, path.name, options)
            origin = (
                f'{path.name}, sheet "{sheet.name}"' if len(book.sheet_names) > 1 else path.name
            )
            rows = _rows(sheet, _merged(path, sheet))
        except (UserError, KeyboardInterrupt, MemoryError):
            raise
        # A panic in calamine arrives as a BaseException.
        except BaseException as error:
            raise UserError(
                f"{path.name} is not a workbook that can be read ({error}); save it again, as "
                "xlsx and without a password"
            ) from None
        cells = tables.cells_from_rows(origin, rows, len(rows), options, "row")
        if origin == path.name:
            return cells
        return replace(cells, notes=[f"Read {origin}.", *cells.notes])


def _sheet(book: Any, origin: str, options: ReadOptions) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if options.sheet is not None:
        index = tables.find_column(options.sheet, book.sheet_names, origin, "sheet")
        return _loaded(book, book.sheet_names[index])
    shown = [
        _loaded(book, about.name)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    largest = max(sheet.height * sheet.width for sheet in shown)
    rivals = [sheet for sheet in shown if sheet.height * sheet.width >= _RIVAL_SHARE * largest]
    if len(rivals) > 1 and largest:
        names = listing(sheet.name for sheet in rivals)
        raise UserError(f"{origin} has several tables; choose with dataset.sheet=NAME from {names}")
    return rivals[0]


def _loaded(book: Any, name: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _rows(sheet: Any, merged: Iterable[Range]) -> list[tuple[int, list[Any]]]:
    grid = [
        row if set(map(type, row)) <= {float, str} else list(map(_cell, row))
        for row in sheet.to_python(preserve_errors=True)
    ]
    top, left = sheet.start or (0, 0)
    # From the top down, so that a range sees what those that start above it have filled.
    for (first_row, first_column), (last_row, last_column) in sorted(merged):
        if first_row >= top and first_column >= left:
            rows = grid[first_row - top : last_row - top + 1]
            _fill(rows, slice(first_column - left, last_column - left + 1))
    return list(enumerate(grid, top + 1))


def _cell(value: Any) -> str | float:
    # calamine's CellError keeps its text, such as #DIV/0!, in `value`.
    return tables.as_cell(getattr(value, "value", value))


def _fill(rows: list[list[Any]], columns: slice) -> None:
    """Give each cell of a merged range its value. A range alone in its row is a title."""
    if not rows or not (merged := rows[0][columns]):
        return
    if len(rows[0]) - rows[0].count("") > len(merged) - merged.count(""):
        for row in rows:
            row[columns] = [merged[0]] * len(merged)


def _merged(path: Path, sheet: Any) -> Iterable[Range]:
    from python_calamine import MergedCellsNotSupported

    try:
        return list(sheet.merged_cell_ranges)
    except MergedCellsNotSupported:
        return merged_in_ods(path, sheet.name)

"""Spreadsheets, through calamine."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from selbench import Cells, ReadOptions, UserError, listing, tables

# Sheets smaller than this share of the largest are notes, not rival tables.
_RIVAL_SHARE = 0.2
_MOST_SHEET_CELLS = 60_000_000


@dataclass(frozen=True)
class Workbook:
    """Excel and OpenDocument workbooks."""

    suffixes = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

    def recognises(self, head: str) -> bool:
        return head.startswith("PK\x03\x04")

    def read(self, path: Path, options: ReadOptions) -> Cells:
        from python_calamine import CalamineWorkbook

        try:
            _check_archive(path)
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
                sheet = _sheet(book, path.name, options)
            origin = (
                f'{path.name}, sheet "{sheet.name}"' if len(book.sheet_names) > 1 else path.name
            )
            rows = list(_rows(sheet))
        except (UserError, KeyboardInterrupt, MemoryError):
            raise
        # A panic in calamine arrives as a BaseException.
        except BaseException as error:
            raise UserError(
                f"{path.name} is not a workbook that can be read ({error}); save it again, or give "
                "dataset.format=text if it is text"
            ) from None
        cells = tables.cells_from_rows(origin, rows, len(rows), options, "row")
        return replace(cells, notes=[f"Read {origin}."] * (origin != path.name) + cells.notes)


def _sheet(book: Any, origin: str, options: ReadOptions) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if options.sheet is not None:
        index = tables.find_column(options.sheet, book.sheet_names, origin, "sheet")
        return book.get_sheet_by_index(index, load_merged_cells=False)
    shown = [
        book.get_sheet_by_name(about.name, load_merged_cells=False)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    largest = max(sheet.height * sheet.width for sheet in shown)
    rivals = [sheet for sheet in shown if sheet.height * sheet.width >= _RIVAL_SHARE * largest]
    if len(rivals) > 1 and largest:
        names = listing(sheet.name for sheet in rivals)
        raise UserError(f"{origin} has several tables; choose with dataset.sheet=NAME from {names}")
    return rivals[0]


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    from python_calamine import CellError

    first = sheet.start[0] + 1 if sheet.start else 1
    for number, row in enumerate(sheet.to_python(preserve_errors=True), first):
        yield number, [tables.as_cell(c.value if isinstance(c, CellError) else c) for c in row]


def _check_archive(path: Path) -> None:
    """Refuse what calamine would blow up: it holds every cell up to the furthest one in use."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > tables.most_unpacked(path):
            raise tables.too_packed(path)
        for name in archive.namelist():
            if name.endswith(".xml") and ("worksheets/" in name or name == "content.xml"):
                rows, columns = (_ods_extent if name == "content.xml" else _xlsx_extent)(
                    archive.read(name)
                )
                if rows * columns > _MOST_SHEET_CELLS:
                    raise UserError(
                        f"{path.name} is too large: a sheet spans {rows:,} rows x {columns:,} "
                        f"columns, and the limit is {_MOST_SHEET_CELLS:,} cells; delete stray "
                        "cells, or save it as CSV"
                    )


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """Measure the cells that hold something: an empty one closes its own tag."""
    rows = re.findall(rb'<row r="(\d+)"[^>/]*>\s*(?:<c[^>]*/>\s*)*<c[^>/]*>', xml)
    letters = set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', xml))
    columns = (sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in letters)
    return max(map(int, rows), default=1), max(columns, default=26)


def _ods_extent(xml: bytes) -> tuple[int, int]:
    """Add up the repeats, without the empty rows and cells that pad a sheet to its end."""
    height = width = 0
    for table in xml.split(b"</table:table>"):
        used = table[: max(table.rfind(b"value-type"), 0)].split(b"<table:table-row")[1:]
        height = max(height, sum(_repeats(row.partition(b">")[0]) for row in used))
        for row in used:
            if b"columns-repeated" in row or row is used[0]:
                cells = row[: max(row.rfind(b"value-type"), 0)].split(b"<table:table-cell")[1:]
                last = row[max(row.rfind(b"value-type"), 0) :].partition(b">")[0]
                width = max(width, sum(map(_repeats, cells)) + _repeats(last) * bool(cells))
    return height, width


def _repeats(tag: bytes) -> int:
    found = re.search(rb'-repeated="(\d+)"', tag)
    return int(found[1]) if found else 1

"""What calamine does not say about a workbook: how far it reaches, and merged cells in ODS."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias
from xml.etree import ElementTree

from selbench import UserError, tables

# The first and the last cell of a merged range, as row and column from 0.
Range: TypeAlias = tuple[tuple[int, int], tuple[int, int]]

_MOST_SHEET_CELLS = 60_000_000
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_archive(path: Path) -> None:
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


def merged_in_ods(path: Path, sheet: str) -> Iterator[Range]:
    with zipfile.ZipFile(path) as archive:
        xml = archive.read("content.xml")
    if not re.search(rb'-spanned="(?!1")', xml):
        return
    sheets = ElementTree.fromstring(xml).iter(f"{_ODS}table")
    top = 0
    for row in next(t for t in sheets if t.get(f"{_ODS}name") == sheet).iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += _count(cell, "columns-repeated")
        top += _count(row, "rows-repeated")


def _count(element: ElementTree.Element, what: str) -> int:
    # pandas writes a span of 0 for one of 1.
    return max(int(element.get(f"{_ODS}number-{what}", 1)), 1)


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
                width = max(width, sum(map(_repeats, cells)) + (_repeats(last) if cells else 0))
    return height, width


def _repeats(tag: bytes) -> int:
    found = re.search(rb'-repeated="(\d+)"', tag)
    return int(found[1]) if found else 1

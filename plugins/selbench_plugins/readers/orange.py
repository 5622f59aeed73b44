"""Orange's tables: a row of names, a row of types and a row of roles, or all three in one."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from selbench import RawTable, ReadOptions, UserError, tables
from selbench_plugins.readers._attributes import Attribute, DeclaredTable

_KINDS: dict[str, Any] = {
    **dict.fromkeys(("c", "continuous", "numeric", "n"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "nominal"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
    "": "undeclared",
}
_ROLE = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=.*")
# The one-row form: mS#name, cD#ripe.
_PREFIXED = re.compile(r"(?=[cmiwCDST]{1,2}#.)([cmiw]?)([CDST]?)#(.+)")
_ANY_CELL = re.compile(".*")
_MISSING = ("", "?", "~", "nan")

_Row: TypeAlias = tuple[int, list[str]]


@dataclass(frozen=True)
class _Header:
    """A cell of each list for each column, and how many rows that are not blank they take."""

    names: list[str]
    kinds: list[str]
    roles: list[str]
    rows: int


@dataclass(frozen=True)
class Orange:
    """Orange's .tab, with the types and roles that it declares."""

    suffixes = (".tab",)

    def recognises(self, head: str) -> bool:
        try:
            return _header(head) is not None
        except csv.Error:
            return False

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        try:
            return _cells(path.name, tables.read_text(path, options))
        except csv.Error as error:
            raise UserError(
                f"{path.name} cannot be read ({error}); look for an open quote"
            ) from None


def _cells(origin: str, text: str) -> RawTable:
    header = _header(text)
    if header is None:
        raise UserError(
            f"{origin} lacks Orange's rows of names, types and roles; if it is plain text, give "
            "dataset.format=text"
        )
    for name, kind, role in zip(header.names, header.kinds, header.roles, strict=True):
        if not (_is_kind(kind) and _is_role(role)):
            raise UserError(
                f'{origin}, column "{name}": Orange has no type "{kind}" with the role "{role}"; '
                "give c, d, s or t, and class, meta, ignore or nothing"
            )
    attributes = list(map(_attribute, header.names, header.kinds))
    table = DeclaredTable(origin, attributes, text.count("\n") + 1, _decoded)
    if not _add_unsplit(table, text, header.rows):
        data = _fitted(origin, islice(_rows(text), header.rows, None), len(attributes))
        while block := list(islice(data, table.rows_at_once)):
            numbers, rows = zip(*block, strict=True)
            if not table.add_quickly(numbers, map("\t".join, rows), "\t", _ANY_CELL):
                table.add(numbers, rows)
    flags = [{flag[0] for flag in _words(role) if "=" not in flag} for role in header.roles]
    roles = {j: tables.IGNORED for j, found in enumerate(flags) if found}
    cells = table.cells(roles, weighted=any("w" in found for found in flags))
    return tables.with_targets(cells, [j for j, found in enumerate(flags) if "c" in found])


def _add_unsplit(table: DeclaredTable, text: str, skipped: int) -> bool:
    """Add all rows at once, if they are clean. That spares splitting each into its cells."""
    separator, lines = _separator(text), text.split("\n")
    filled = [n for n, line in enumerate(lines, 1) if line.replace(separator, "").strip()]
    numbers = filled[skipped:]
    rows = (lines[number - 1] for number in numbers)
    return '"' not in text and table.add_quickly(numbers, rows, separator, _ANY_CELL)


def _separator(text: str) -> str:
    names = text[:65_536].lstrip().partition("\n")[0]
    return "\t" if "\t" in names else max(",;", key=names.count)


def _rows(text: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=_separator(text))
    return ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))


def _header(text: str) -> _Header | None:
    first = list(islice(_rows(text), 3))
    if len(first) < 3:
        return None
    lines = [number for number, _ in first]
    width = max(j for j, name in enumerate(first[0][1], 1) if name.strip())
    blank = [""] * width
    names, second, third = ([cell.strip() for cell in (row + blank)[:width]] for _, row in first)
    prefixed = [_PREFIXED.fullmatch(name) for name in names]
    if any(found and found[1] and found[2] for found in prefixed):
        parts = [f.groups() if f else ("", "", n) for f, n in zip(prefixed, names, strict=True)]
        roles, kinds, names = map(list, zip(*parts, strict=True))
        return _Header(names, [kind.lower() for kind in kinds], roles, 1)
    # The row of types or that of roles may be blank.
    headers = [_Header(names, second, third, 3)]
    if lines[2] > lines[1] + 1 and all(kind in _KINDS for kind in second):
        headers.append(_Header(names, second, blank, 2))
    if lines[1] > lines[0] + 1:
        headers.append(_Header(names, blank, second, 2))
    return next(filter(_is_orange, headers), None)


def _is_orange(header: _Header) -> bool:
    """Rows of single letters, or of names with spaces, may be data. A mistyped cell is allowed."""
    fitting = [_is_kind(k) and _is_role(r) for k, r in zip(header.kinds, header.roles, strict=True)]
    if "class" in header.roles:
        return 3 * sum(fitting) >= 2 * len(fitting) > 2
    typed = any(kind in _KINDS for kind in header.kinds if kind)
    return all(fitting) and typed and any(len(role) != 1 for role in header.roles)


def _is_kind(cell: str) -> bool:
    return cell in _KINDS or " " in cell


def _is_role(cell: str) -> bool:
    return all(map(_ROLE.fullmatch, _words(cell)))


def _words(cell: str) -> list[str]:
    """Split at spaces, but not at those after a backslash."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]


def _attribute(name: str, kind: str) -> Attribute:
    if kind in _KINDS:
        return Attribute(name, _KINDS[kind])
    return Attribute(name, "nominal", _words(kind))


def _decoded(text: str, attribute: Attribute) -> str | None:
    value = text.strip()
    if value in (attribute.values or ()):
        return value
    return None if value in _MISSING else unicodedata.normalize("NFC", value)


def _fitted(origin: str, rows: Iterator[_Row], width: int) -> Iterator[_Row]:
    for number, cells in rows:
        if len(cells) < width or any(map(str.strip, cells[width:])):
            raise UserError(
                f"{origin}, line {number} has {len(cells)} cells where the table has {width}; "
                "look there for a lost or extra separator, and write ? for a missing cell"
            )
        yield number, cells[:width]

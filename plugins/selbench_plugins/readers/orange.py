"""Orange's tables: a row of names, a row of types and a row of roles, or all three in one."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from selbench import Cells, ReadOptions, UserError, tables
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
_MISSING = ("", "?", "~", "nan")
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Orange:
    """Orange's .tab, with the types and roles that it declares."""

    # A file that ends in .tab is as often plain text, so this goes by the content.
    suffixes = (".orange",)

    def recognises(self, head: str) -> bool:
        try:
            return _declarations(list(islice(_rows(head), 3))) is not None
        except csv.Error:
            return False

    def read(self, path: Path, options: ReadOptions) -> Cells:
        text, origin = tables.read_text(path, options), path.name
        try:
            declared = _declarations(list(islice(_rows(text), 3)))
            if declared is None:
                raise UserError(
                    f"{origin} lacks Orange's rows of names, types and roles; if it is plain "
                    "text, give dataset.format=text"
                )
            columns, header_rows = declared
            attributes = [_attribute(name, kind) for name, kind, _ in columns]
            table = DeclaredTable(origin, attributes, text.count("\n") + 1, _decoded)
            data = _data(origin, islice(_rows(text), header_rows, None), len(columns))
            while block := list(islice(data, 1 + _CELLS_AT_ONCE // len(columns))):
                table.add(*zip(*block, strict=True))
        except csv.Error as error:
            raise UserError(f"{origin} cannot be read ({error}); look for an open quote") from None
        flags = [{flag[0] for flag in roles if "=" not in flag} for _, _, roles in columns]
        roles = {j: tables.IGNORED for j, found in enumerate(flags) if found}
        weighted = any("w" in found for found in flags)
        cells = table.cells(roles, ["The file's row weights are not used."] if weighted else [])
        return tables.with_targets(cells, [j for j, found in enumerate(flags) if "c" in found])


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    names = text.lstrip().partition("\n")[0]
    separator = "\t" if "\t" in names else max(",;", key=names.count)
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    started = False
    for cells in reader:
        started = started or any(map(str.strip, cells))
        if started:
            yield reader.line_num, cells


def _declarations(
    first: list[tuple[int, list[str]]],
) -> tuple[list[tuple[str, str, list[str]]], int] | None:
    """Return each column's name, type and roles, and how many rows they take, if they are there."""
    names, kinds, roles = ([cell.strip() for cell in row] for _, row in (first + [(0, [])] * 3)[:3])
    while names and not names[-1]:
        names.pop()
    prefixed = [_PREFIXED.fullmatch(name) for name in names]
    if any(found and found[1] and found[2] for found in prefixed):
        return [
            (found[3], found[2].lower(), found[1].split()) if found else (name, "", [])
            for name, found in zip(names, prefixed, strict=True)
        ], 1
    kinds, roles = ((row + [""] * len(names))[: len(names)] for row in (kinds, roles))
    flags = [_words(cell) for cell in roles]
    typed = all(kind in _KINDS or " " in kind for kind in kinds)
    flagged = all(_ROLE.fullmatch(flag) for found in flags for flag in found)
    # Rows of single letters, or of names with spaces, may be data.
    sure = any(len(cell) != 1 for cell in roles) and (
        any(kind in _KINDS for kind in kinds if kind) or "class" in roles
    )
    if len(names) > 1 and len(first) == 3 and typed and flagged and sure:
        return list(zip(names, kinds, flags, strict=True)), 3
    return None


def _words(cell: str) -> list[str]:
    """Split at spaces, but not at those after a backslash."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]


def _attribute(name: str, kind: str) -> Attribute:
    if kind in _KINDS:
        return Attribute(name, _KINDS[kind])
    return Attribute(name, "nominal", _words(kind))


def _decoded(text: str, attribute: Attribute) -> str | None:
    value = text.strip()
    return None if value in _MISSING and value not in (attribute.values or ()) else value


def _data(
    origin: str, rows: Iterator[tuple[int, list[str]]], width: int
) -> Iterator[tuple[int, list[str]]]:
    for number, cells in rows:
        if not any(map(str.strip, cells)):
            continue
        if len(cells) < width or any(map(str.strip, cells[width:])):
            raise UserError(
                f"{origin}, line {number} has {len(cells)} cells where the table has {width}; "
                "look there for a lost or extra separator, and write ? for a missing cell"
            )
        yield number, cells[:width]

"""WEKA's ARFF, dense and sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from selbench import Cells, ReadOptions, UserError, tables

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*?)\s*(?:,|%.*|$)")
_NUMERIC = ("numeric", "real", "integer")
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class _Attribute:
    name: str
    numeric: bool
    values: list[str] | None


@dataclass(frozen=True)
class Arff:
    """ARFF, sparse too, and KEEL. The target is the declared output, or else the last attribute."""

    suffixes = (".arff",)

    def recognises(self, head: str) -> bool:
        return re.search(r"(?im)^\s*@attribute\s", head) is not None

    def read(self, path: Path, options: ReadOptions) -> Cells:
        text, origin = tables.read_text(path, options), path.name
        most_rows = text.count("\n") + 1
        tables.check_size(origin, most_rows, 1)
        stripped = enumerate((line.strip() for line in text.split("\n")), 1)
        lines = ((number, line) for number, line in stripped if line and line[0] != "%")
        attributes, output = _header(origin, lines)
        builder = tables.CellsBuilder(origin, most_rows, len(attributes), False, False)
        rows = _rows(origin, lines, attributes)
        while block := list(islice(rows, 1 + _CELLS_AT_ONCE // len(attributes))):
            builder.add([number for number, _ in block], [values for _, values in block])
        names = [attribute.name for attribute in attributes]
        nominal = frozenset(j for j, attribute in enumerate(attributes) if attribute.values)
        target = None
        if output is not None:
            target = tables.find_column(output, names, origin)
        elif len(names) - 1 in nominal and not tables.TARGET_NAMES & {n.casefold() for n in names}:
            target = len(names) - 1
        numeric = frozenset(j for j, attribute in enumerate(attributes) if attribute.numeric)
        return builder.cells(names, target=target, nominal=nominal, numeric=numeric)


def _header(origin: str, lines: Iterator[tuple[int, str]]) -> tuple[list[_Attribute], str | None]:
    attributes: list[_Attribute] = []
    output = None
    for number, line in lines:
        keyword = line.split()[0].lower()
        if keyword == "@data" and attributes:
            return attributes, output
        if keyword in ("@output", "@outputs"):
            output = _unquoted(line[len(keyword) :].strip())
        elif match := _ATTRIBUTE.match(line):
            name, kind = _unquoted(match[1]) or "?", match[2]
            listed = (
                list(map(_unquoted, _split(kind[1 : kind.rfind("}")]))) if kind[0] == "{" else None
            )
            if not (listed or kind.lower().startswith((*_NUMERIC, "string", "date"))):
                raise UserError(
                    f'{origin}, line {number}: the type "{kind[:30]}" cannot be a column'
                )
            attributes.append(_Attribute(name, kind.lower().startswith(_NUMERIC), listed))
        elif keyword not in ("@relation", "@input", "@inputs"):
            raise UserError(
                f'{origin}, line {number}: expected @attribute or @data, got "{line[:30]}"'
            )
    raise UserError(f"{origin} has no @data line; if it is plain text, give dataset.format=text")


def _rows(
    origin: str, lines: Iterator[tuple[int, str]], attributes: list[_Attribute]
) -> Iterator[tuple[int, list[str]]]:
    omitted = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    allowed = {j: {*a.values, "?", "<null>"} for j, a in enumerate(attributes) if a.values}
    for number, line in lines:
        where = f"{origin}, line {number}"
        if line[0] == "{":
            values = _expanded(where, line, omitted)
        elif "'" in line or '"' in line or "%" in line:
            values = list(map(_unquoted, _split(line)))
        else:
            values = line.split(",") if "," in line else line.split()
        if len(values) == len(attributes) + 1 and not values[-1].strip():
            values.pop()
        if len(values) != len(attributes):
            raise UserError(
                f"{where} has {len(values)} values for {len(attributes)} attributes; look there "
                "for a lost or extra comma, and write ? for a missing value"
            )
        for j, known in allowed.items():
            if values[j].strip() not in known and values[j] not in known:
                raise UserError(
                    f'{where}, column "{attributes[j].name}": "{values[j].strip()[:40]}" is not '
                    "among its declared values; correct it, or add it to the @attribute line"
                )
        yield number, values


def _expanded(where: str, line: str, omitted: list[str]) -> list[str]:
    values, inside = list(omitted), line[1:].partition("}")
    for pair in filter(None, _split(line[1 : line.rfind("}")] if inside[1] else "cut short")):
        index, _, value = pair.replace("\t", " ").partition(" ")
        if (
            not (index.isdecimal() and int(index) < len(values) and value)
            or inside[2].lstrip(", ")[:1] == "{"
        ):
            raise UserError(
                f"{where}: expected {{INDEX VALUE, ...}}, with indices below {len(values)}"
            )
        values[int(index)] = _unquoted(value.strip())
    return values


def _split(text: str) -> list[str]:
    values = []
    for match in _VALUE.finditer(text):
        values.append(match[1])
        if not match[0].endswith(","):
            break
    return values


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value

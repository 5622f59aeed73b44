"""WEKA's ARFF, dense and sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from selbench import RawTable, ReadOptions, UserError, tables
from selbench_plugins.readers import _arff_syntax as syntax
from selbench_plugins.readers._attributes import Attribute, DeclaredTable

_ATTRIBUTE = re.compile(rf"@attribute\s+({syntax.QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*[-+.\deE]+\s*\}$")


@dataclass
class _Header:
    attributes: list[Attribute] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Arff:
    """ARFF, sparse too, and KEEL. The target is the declared output, or else the last attribute."""

    suffixes = (".arff",)

    def recognises(self, head: str) -> bool:
        return re.search(r"(?im)^[ \t]*@attribute\s", head) is not None

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        text, origin = tables.read_text(path, options), path.name
        if not text.strip():
            raise UserError(f"{origin} is empty")
        tables.check_size(origin, text.count("\n") + 1, 1)
        stripped = enumerate(map(str.strip, text.split("\n")), 1)
        lines = ((number, line) for number, line in stripped if line and line[0] != "%")
        header = _header(origin, lines)
        attributes, weighted = header.attributes, False
        data = list(lines)
        table = DeclaredTable(origin, attributes, len(data), _decoded)
        for start in range(0, len(data), table.rows_at_once):
            numbers, rows = zip(*data[start : start + table.rows_at_once], strict=True)
            if table.add_quickly(numbers, rows, ",", syntax.WHOLE_VALUE):
                continue
            code = list(map(syntax.without_comment, rows))
            bare = [_WEIGHT.sub("", row).rstrip() if row.endswith("}") else row for row in code]
            weighted = weighted or bare != code
            table.add(numbers, list(_rows(origin, zip(numbers, bare, strict=True), attributes)))
        return _with_roles(table.cells({}, weighted), header)


def _header(origin: str, lines: Iterator[tuple[int, str]]) -> _Header:
    header = _Header()
    for number, whole in lines:
        line = syntax.without_comment(whole)
        keyword = line.split()[0].lower()
        if keyword == "@data" and header.attributes:
            return header
        if keyword in ("@input", "@inputs", "@output", "@outputs"):
            names = header.inputs if keyword.startswith("@in") else header.outputs
            listed = map(syntax.unquoted, syntax.split_at_commas(line[len(keyword) :]))
            names.extend(filter(None, listed))
        elif match := _ATTRIBUTE.match(line):
            where = f"{origin}, line {number}"
            header.attributes.append(_attribute(where, syntax.unquoted(match[1]), match[2]))
        elif keyword != "@relation":
            raise UserError(
                f'{origin}, line {number}: expected @attribute or @data, got "{line[:30]}"'
            )
    raise UserError(f"{origin} has no @data line; if it is plain text, give dataset.format=text")


def _attribute(where: str, name: str, kind: str) -> Attribute:
    if kind[0] == "{" and (values := syntax.listed_values(kind[1 : kind.rfind("}")])):
        return Attribute(name, "nominal", values)
    if kind.lower().startswith(("numeric", "real", "integer")):
        return Attribute(name, "number")
    if kind.lower().startswith("string"):
        return Attribute(name, "text")
    if kind.lower().startswith("date"):
        layout = syntax.unquoted(kind[len("date") :])
        return Attribute(name, "date", rewrite=partial(syntax.iso_date, layout) if layout else None)
    raise UserError(f'{where}: the type "{kind[:30]}" cannot be a column')


def _decoded(text: str, attribute: Attribute) -> str | None:
    """A bare ? is missing. In quotes it is a value, where the attribute declares it."""
    value = syntax.unquoted(text)
    if text.strip() in ("", "?"):
        return None
    if value in ("?", "<null>", "''") and value not in (attribute.values or ()):
        return None
    return value


def _rows(
    origin: str, lines: Iterator[tuple[int, str]], attributes: list[Attribute]
) -> Iterator[list[str]]:
    width = len(attributes)
    omitted = [_quoted(a.values[0]) if a.values else "0" for a in attributes]
    for number, line in lines:
        if line.startswith("{"):
            yield _expanded(f"{origin}, line {number}", line.rstrip(", \t"), omitted)
            continue
        values = syntax.split_at_commas(line)
        if len(values) == width + 1 and not values[-1].strip():
            values.pop()
        if len(values) < width and len(spaced := syntax.split_as_weka(line)) == width:
            values = spaced
        if len(values) != width:
            raise UserError(
                f"{origin}, line {number} has {len(values)} values for {width} attributes; look "
                "there for a lost or extra comma, and write ? for a missing value"
            )
        yield values


def _quoted(value: str) -> str:
    return "''" if value == "''" else "'" + re.sub(r"(['\\])", r"\\\1", value) + "'"


def _expanded(where: str, line: str, omitted: list[str]) -> list[str]:
    values = list(omitted)
    pairs = syntax.split_at_commas(line[1:-1]) if line.endswith("}") else ["cut short"]
    for pair in filter(str.strip, pairs):
        index, *value = pair.split(None, 1)
        if not (index.isdecimal() and int(index) < len(values) and value):
            raise UserError(
                f"{where}: expected {{INDEX VALUE, ...}}, with indices below {len(values)}"
            )
        values[int(index)] = value[0]
    return values


def _with_roles(cells: RawTable, header: _Header) -> RawTable:
    """Apply KEEL's inputs and outputs, or else WEKA's custom that the class comes last."""
    place = {name: j for j, name in enumerate(cells.names)}

    def find(names: list[str]) -> list[int]:
        return [
            place[name] if name in place else tables.find_column(name, cells.names, cells.origin)
            for name in names
        ]

    unused = set(range(len(cells.names))) - set(find(header.inputs)) if header.inputs else set()
    cells = replace(cells, roles={**dict.fromkeys(unused, tables.IGNORED), **cells.roles})
    if header.outputs:
        return tables.with_targets(cells, find(header.outputs))
    named = [j for j, name in enumerate(cells.names) if name.casefold() in tables.TARGET_NAMES]
    classes = [j for j in named if cells.names[j].casefold() == "class"]
    last = max(cells.nominal, default=-1)
    if len(classes) == 1:
        return replace(cells, target=classes[0])
    if named and last > max(named):
        return replace(cells, candidates=(*named, last))
    if not named and last == len(cells.names) - 1:
        return replace(cells, target=last)
    return cells

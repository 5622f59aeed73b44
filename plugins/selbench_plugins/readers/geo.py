"""The Gene Expression Omnibus's series matrix: samples' annotations, then a row for each probe."""

import csv
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from selbench import RawTable, ReadOptions, UserError, tables
from selbench_plugins.readers.text import cells_of_text

_BEGIN = re.compile(r'(?m)^[ "]*!series_matrix_table_begin.*\n')
_END = "!series_matrix_table_end"
_ANNOTATION = "an annotation of the samples"
_PLAIN_FIELDS = {"!Sample_title": "title", "!Sample_source_name_ch1": "source"}


@dataclass(frozen=True)
class Geo:
    """A GEO series matrix. Its probes are the features, and a characteristic is the target."""

    suffixes = (".txt",)
    transposes = True

    def recognises(self, head: str) -> bool:
        return re.search(r'(?m)^[ "]*!(?:Series_title|series_matrix_table_begin)', head) is not None

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        text, origin = tables.read_text(path, options), path.name
        begin, end = _BEGIN.search(text), text.rfind(_END)
        if begin is None or end < begin.end():
            raise UserError(
                f"{origin} lacks the table between !series_matrix_table_begin and {_END}; it may "
                "be cut short, so fetch it again"
            )
        table = text[begin.end() : text.rfind("\n", 0, end) + 1]
        heading, _, probes = table.strip().partition("\n")
        if not probes:
            raise UserError(
                f"{origin} holds no measurements, as is usual for sequencing; give the series' "
                "table of counts, with dataset.transpose=true and dataset.labels=FILE"
            )
        separator = max("\t,;", key=heading.count)
        about = text[: begin.end()]
        layout = replace(options, header=True, transpose=True, separator=separator)
        cells = tables.transposed(cells_of_text(origin, table, layout, about.count("\n") + 1))
        found = _annotations(origin, about, separator, len(cells.lines))
        if not found:
            return cells
        columns = [(name, np.array(values, dtype=object)) for name, values in found.items()]
        roles = dict.fromkeys(range(len(columns)), _ANNOTATION)
        annotations = tables.cells_from_columns(origin, columns, roles=roles)
        return tables.beside(cells, annotations, np.arange(len(cells.lines)))


def _annotations(origin: str, about: str, separator: str, samples: int) -> dict[str, list[str]]:
    """Gather "key: value" cells by key, as the keys in one line may differ between samples."""
    found: dict[str, list[str]] = {}
    for number, line in enumerate(about.split("\n"), 1):
        if not line.lstrip(' "').startswith(("!Sample_characteristics", *_PLAIN_FIELDS)):
            continue
        try:
            field, *cells = map(
                str.strip, next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            )
        except csv.Error:
            field, cells = "", []
        if len(cells) < samples or any(cells[samples:]):
            raise UserError(
                f"{origin}, line {number} has {len(cells)} cells for {samples} samples; fetch the "
                "file again"
            )
        for at, cell in enumerate(cells[:samples]):
            key, colon, value = cell.partition(":")
            if field in _PLAIN_FIELDS or not colon:
                key, value = _PLAIN_FIELDS.get(field, f"characteristic in line {number}"), cell
            elif field.endswith("_ch2"):
                key = f"{key} (ch2)"
            if value.strip():
                found.setdefault(key.strip(), [""] * samples)[at] = value.strip()
    return found

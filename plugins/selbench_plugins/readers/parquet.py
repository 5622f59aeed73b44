"""Parquet, through pyarrow."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from selbench import RawTable, ReadOptions, UserError, tables


@dataclass(frozen=True)
class Parquet:
    """Parquet files, with the categories and the index that pandas declares."""

    suffixes = (".parquet", ".pq")
    signature = rb"PAR1\x15"

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

        try:
            with ParquetFile(path) as file:
                tables.check_size(path.name, file.metadata.num_rows, file.metadata.num_columns)
                return _cells(path.name, file.read())
        except UserError:
            raise
        except (pa.ArrowException, ValueError, LookupError) as error:
            raise UserError(
                f"{path.name} is not a Parquet file that can be read: {error}"
            ) from None


def _cells(origin: str, table: Any) -> RawTable:
    import pyarrow as pa

    pandas = table.schema.pandas_metadata or {}
    index = [name for name in pandas.get("index_columns", ()) if isinstance(name, str)]
    # Parquet itself remembers only those categories that are text.
    categorical = {
        c.get("field_name") for c in pandas.get("columns", ()) if c["pandas_type"] == "categorical"
    }
    periods = {
        c.get("field_name") for c in pandas.get("columns", ()) if "period" in str(c["numpy_type"])
    }
    columns, levels, nominal, roles = [], {}, set(), {}
    for j, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        if pa.types.is_dictionary(column.type) or name in categorical:
            nominal.add(j)
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if name in index or name.startswith("__index_level_"):
            roles[j] = tables.AN_ID
        if str(column.type).startswith(("timestamp", "date")) or name in periods:
            roles[j] = tables.DATES
        if pa.types.is_duration(column.type):
            column = pa.array(column.to_numpy() / np.timedelta64(1, "s"))
        if pa.types.is_nested(column.type):
            roles[j], column = "lists or records", pa.nulls(len(column), pa.float64())
        elif j in nominal or "string" in str(column.type) or pa.types.is_boolean(column.type):
            coded = column.combine_chunks().dictionary_encode()
            levels[j] = [_text(value) for value in coded.dictionary.to_pylist()]
            column = coded.indices
        title = "row id" if name.startswith("__index_level_") else name.strip()
        columns.append((title or f"column {j + 1}", column.to_numpy(zero_copy_only=False)))
    cells = tables.cells_from_columns(origin, columns, roles=roles)
    return tables.with_levels(cells, levels, nominal)


def _text(value: Any) -> str:
    return str(tables.as_cell(value)) if value == value else ""

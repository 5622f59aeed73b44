"""Parquet, through pyarrow."""

from dataclasses import dataclass
from pathlib import Path

from selbench import Cells, ReadOptions, UserError, tables


@dataclass(frozen=True)
class Parquet:
    """Parquet files."""

    suffixes = (".parquet", ".pq")

    def read(self, path: Path, options: ReadOptions) -> Cells:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

        try:
            with ParquetFile(path) as file:
                tables.check_size(path.name, file.metadata.num_rows, file.metadata.num_columns)
                table = file.read()
            nominal = [
                j for j, kind in enumerate(table.schema.types) if pa.types.is_dictionary(kind)
            ]
            arrays = [
                (c.cast(c.type.value_type) if j in nominal else c).to_numpy()
                for j, c in enumerate(table.columns)
            ]
            # pandas stores its index under a name like this.
            names = ["row id" if n.startswith("__index_level_") else n for n in table.column_names]
        except (pa.ArrowException, UnicodeError) as error:
            raise UserError(
                f"{path.name} is not a Parquet file that can be read: {error}"
            ) from None
        columns = zip(names, arrays, strict=True)
        return tables.cells_from_columns(path.name, columns, nominal=frozenset(nominal))

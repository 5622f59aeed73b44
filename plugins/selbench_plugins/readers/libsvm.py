"""libsvm's sparse text, through scikit-learn's loader."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

from selbench import RawTable, ReadOptions, UserError, tables

_LINE = re.compile(r"\s*(?:[-+.\deE]+(?:\s+(?:\d+|qid):[-+.\deE]+)*\s*)?(?:#.*)?")


@dataclass(frozen=True)
class Libsvm:
    """libsvm and SVMlight: a label, then index:value pairs."""

    suffixes = (".libsvm", ".svm", ".svmlight")

    def recognises(self, head: str) -> bool:
        lines = [line[:200].rpartition(" ")[0] or line for line in head.split("\n")[:20]]
        return any(line.count(":") for line in lines) and all(
            map(_LINE.fullmatch, lines[:-1] or lines)
        )

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        from sklearn.datasets import load_svmlight_file

        text = tables.read_text(path, options)
        tables.check_size(path.name, text.count("\n"), 1)
        try:
            X, y = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
        except (ValueError, OverflowError) as error:
            odd = (i for i, line in enumerate(text.split("\n"), 1) if not _LINE.fullmatch(line))
            where = f"{path.name}, line {number}" if (number := next(odd, None)) else path.name
            raise UserError(f"{where} is not LABEL INDEX:VALUE ... ({error}); correct it") from None
        tables.check_size(path.name, *X.shape)
        # Indices count from 1, unless the file uses a 0.
        first = 0 if (X.indices == 0).any() else 1
        columns = [(f"x{j + 1}", column) for j, column in enumerate(X.toarray().T[first:])]
        return tables.cells_from_columns(
            path.name, [*columns, ("label", y)], target=len(columns), sparse_from=first
        )

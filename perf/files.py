"""Reading tables."""

import gzip
import tempfile
from pathlib import Path

import numpy as np
from harness import Row, best_of, command, measure

import selbench


def write(path, rows, width):
    """Write a table of numbers with six digits, and a class, in the form that `path` ends in."""
    import pandas as pd
    from scipy.io import savemat
    from sklearn.datasets import dump_svmlight_file

    rng = np.random.default_rng(0)
    X, y = rng.uniform(10, 99, (rows, width)).round(4), rng.integers(2, size=rows)
    frame = pd.DataFrame(X).add_prefix("v")
    frame["class"] = np.array(["no", "yes"])[y]
    if path.endswith(".arff"):
        head = "".join(f"@attribute v{j} numeric\n" for j in range(width))
        body = frame.to_csv(index=False, header=False)
        Path(path).write_text(f"@relation r\n{head}@attribute class {{no,yes}}\n@data\n{body}")
    elif path.endswith(".gz"):
        Path(path).write_bytes(gzip.compress(frame.to_csv(index=False).encode(), 1))
    else:
        {
            ".csv": lambda: frame.to_csv(path, index=False),
            ".txt": lambda: frame.to_csv(path, index=False, sep=";", decimal=","),
            ".xlsx": lambda: frame.to_excel(path, index=False),
            ".parquet": lambda: frame.to_parquet(path),
            ".mat": lambda: savemat(path, {"X": X, "Y": y}),
            ".libsvm": lambda: dump_svmlight_file(X, y, path),
        }[Path(path).suffix]()
    return 0, None


def read(library, path):
    if library == "pandas":
        from pandas import read_csv

        return best_of(lambda: len(read_csv(path)))[0], None
    return best_of(lambda: selbench.describe(dataset="file", dataset__path=path).dataset.n_rows)[
        0
    ], None


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for shape in ((25_000, 50), (250_000, 50), (1_000_000, 50), (200, 50_000)):
            measure(write, path := f"{folder}/table.csv", *shape)
            name = (
                "CSV, {:,} x {:,}".format(*shape) + f" ({Path(path).stat().st_size / 1e6:.0f} MB)"
            )
            yield Row(
                name, measure(read, "selbench", path), "pandas", measure(read, "pandas", path)
            )


def every_reader():
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("csv", "txt", "csv.gz", "xlsx", "arff", "mat", "libsvm", "parquet"):
            for shape in ((300, 20), (20_000, 20), (100, 7000)):
                measure(write, path := f"{folder}/table.{suffix}", *shape)
                whole = command("describe", "dataset=file", f"dataset.path={path}")
                yield Row(
                    "{}, {:,} x {:,}".format(suffix, *shape),
                    measure(read, "selbench", path),
                    "as a command",
                    whole,
                )

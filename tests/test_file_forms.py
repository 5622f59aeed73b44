"""Every form of file gives the same table, or says what is wrong with it."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import selbench
from conftest import read, run
from heart_files import BODY, FORMS, FRAME, GERMAN, HEART
from heart_files import either_path as either_path


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.usefixtures("either_path")
def test_heart_is_heart_in_every_form(name):
    form = FORMS[name]
    found = read(name, form(name) if callable(form) else form)
    assert (found.fingerprint, found.groups) == (HEART.fingerprint, None)


def test_a_file_gives_the_folds_and_scores_of_the_built_in_data():
    settings = {"selector": "sequential", "classifier": "knn", "protocol__folds": 3}
    expected = run(**settings)
    frames = (FRAME, pl.from_pandas(FRAME))
    sources = [
        (read("a.csv", GERMAN),),
        (read("b.csv", BODY, target=14),),
        (HEART.X, HEART.y),
        *((f, "class") for f in frames),
        (FRAME[list(HEART.features)], FRAME["class"]),
    ]
    for source in sources:
        for ours, theirs in zip(run(*source, **settings).folds, expected.folds, strict=True):
            assert ours.test_rows.tolist() == theirs.test_rows.tolist()
            assert (ours.search.selected, ours.metrics["accuracy"]) == (
                theirs.search.selected,
                theirs.metrics["accuracy"],
            )


@pytest.mark.parametrize("seed", range(50))
@pytest.mark.usefixtures("either_path")
def test_random_tables_in_random_dialects_read_back_equal(seed):
    pick, rng = random.Random(seed).choice, np.random.default_rng(seed)
    n, width, decimal = pick([30, 500]), pick([2, 5, 20]), pick(".,")
    X = (rng.standard_normal((n, width)) * 10.0 ** rng.integers(-2, 5, width)).round(4)
    X[:, 1:][rng.random((n, width - 1)) < pick([0, 0.01, 0.1])] = np.nan
    words = rng.choice(["a, b", 'say "x"', "größe", "x;y.z", "two\nlines"], n)
    labels = rng.choice(pick([["None", "Some"], ["yes", "no", "null"], ["0", "1"]]), n)
    mark, header = pick(["?", "NA", ""]), pick([True, False])
    rows = [[f"v {j}" for j in range(width)] + ["kind", "Label"]] * header
    rows += [
        [mark if np.isnan(v) else f"{v:.4f}".replace(".", decimal) for v in values] + [word, label]
        for values, word, label in zip(X, words, labels, strict=True)
    ]
    page = io.StringIO(pick(["", "My table\n\n"]))
    page.seek(0, io.SEEK_END)
    dialect = {"delimiter": pick(",;\t|"), "lineterminator": pick(["\n", "\r\n"])}
    csv.writer(page, quoting=pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), **dialect).writerows(rows)
    encoded = page.getvalue().encode(pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    found = read("t.csv", encoded, target=None if header else width + 2)
    np.testing.assert_array_equal(found.X[:, :-1], X)
    assert [found.categories[width][int(code)] for code in found.X[:, -1]] == [
        w.replace("\n", " ") for w in words
    ]
    assert [found.classes[code] for code in found.y] == labels.tolist()


@pytest.mark.parametrize(
    "name",
    [
        "semicolons.csv",
        "utf16.txt",
        "packed.csv.gz",
        "dense.arff",
        "keel.dat",
        "book.xlsx",
        "book.ods",
        "book.xls",
        "m.mat",
        "svm.txt",
        "t.parquet",
        "sparse.arff.gz",
    ],
)
def test_a_damaged_file_raises_only_the_user_error(name):
    read(name, FORMS[name](name) if callable(FORMS[name]) else FORMS[name])
    whole, rng, refused = Path(name).read_bytes(), random.Random(name), 0
    for turn in range(40):
        at = rng.randrange(len(whole) if turn % 2 else 400)
        damaged = [
            whole[:at],
            whole[:at] + rng.randbytes(6) + whole[at + 6 :],
            whole[:at] + whole[at + 50 :],
        ][turn % 3]
        try:
            read(name, damaged)
        except selbench.UserError:
            refused += 1
    assert refused >= 10

"""Every form of file gives the same table, or says what is wrong with it."""

import bz2
import csv
import gzip
import io
import pickle
import random
import zipfile

import numpy as np
import pytest

import selbench
from conftest import mostly_slow, read, run
from heart_files import BODY, CSV, FORMS, FRAME, GERMAN, HEART, saved
from heart_files import either_path as either_path


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.usefixtures("either_path")
def test_heart_is_heart_in_every_form(name):
    found = read(name, saved(name))
    assert (found.fingerprint, found.groups) == (HEART.fingerprint, None)


@pytest.mark.slow
def test_a_file_gives_the_folds_and_scores_of_the_built_in_data():
    import polars as pl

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


@pytest.mark.parametrize("seed", mostly_slow(range(50), lambda seed: seed < 10))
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
    mostly_slow(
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
            "s.sav",
            "s.dta",
            "orange.tab",
        ],
        lambda name: name in ("semicolons.csv", "dense.arff", "book.xlsx"),
    ),
)
def test_a_damaged_file_raises_only_the_user_error(name):
    whole, rng, refused = saved(name), random.Random(name), 0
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


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("book.xls", "t.csv"),
        ("book.xlsx", "t.txt"),
        ("t.parquet", "t.xlsx"),
        ("s.sav", "t.dat"),
        ("tabs.tsv", "t.xls"),
        ("packed.csv.gz", "t.csv"),
        ("semicolons.csv", "t.csv.gz"),
    ],
)
def test_the_content_counts_before_the_ending(form, name):
    assert read(name, saved(form)).fingerprint == HEART.fingerprint


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("form", ["semicolons.csv", "book.xlsx", "dense.arff", "s.dta"])
def test_a_packed_table(form):
    members = {f"d/{form}": saved(form), f"__MACOSX/d/._{form}": "x", "d/README.txt": "About"}
    found = read("heart.csv.zip", zipped(members))
    assert (found.name, found.fingerprint) == ("heart", HEART.fingerprint)
    assert read(f"{form}.gz", gzip.compress(saved(form))).fingerprint == HEART.fingerprint


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (zipped({"a.csv": CSV, "b.csv": CSV}), "one table, and it has: a.csv, b.csv"),
        (zipped({"word/document.xml": "<w/>"}), "a Word document"),
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (FRAME[:9].to_html(), "a web page"),
        (FRAME[:9].to_json(orient="records"), "JSON"),
        (pickle.dumps(FRAME), "a Python pickle"),
        (bz2.compress(CSV.encode()), "bzip2"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "an R data file"),
        (b"\x89HDF\r\n\x1a\n\0\0", "an HDF5 file"),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("name", ["t.csv", "t.xls"])
def test_a_form_that_is_not_read_is_named(name, content, named):
    with pytest.raises(selbench.UserError, match=named):
        read(name, content)


def test_a_plugin_gets_the_endings_that_it_asks_for(plugin):
    plugin("""
        class Mine:
            suffixes = (".sav", ".npz")

            def read(self, path, options):
                columns = [("a", ["u", "v", "?"] * 4), ("class", [0, 1] * 6)]
                return selbench.tables.cells_from_columns("t", columns, nominal=frozenset([0]))

        @selbench.hookimpl
        def selbench_readers():
            return {"spss": Mine}
    """)
    for name, content in (("t.sav", b"$FL2"), ("t.npz", zipped({"X.npy": "x"}))):
        assert read(name, content).categories == {0: ("u", "v")}


def test_a_given_encoding_wins_and_nothing_is_logged(caplog):
    russian = CSV.replace("age", "Ѓрост").encode("cp1251")
    with pytest.raises(selbench.UserError, match="is not in utf-8"):
        read("t.csv", russian, encoding="utf-8")
    with pytest.raises(selbench.UserError, match=r"dataset\.encoding"):
        read("t.csv")
    assert read("t.csv", encoding="cp1251").features[0] == "Ѓрост"
    assert read("t.csv", CSV.replace("age", "é").encode(), encoding="cp1252").features[0] == "Ã©"
    # The glimpse that chooses the reader ends within a character.
    for padding in ("", " "):
        assert read("t.csv", f"{padding}{'Ё' * 40_000}\n{CSV}").n_rows == 270
    with pytest.raises(selbench.UserError, match="is empty"):
        read("t.csv", "".encode("utf-8-sig"))
    assert not caplog.records

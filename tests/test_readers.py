"""Files as people save them."""

import csv
import gzip
import io
import json
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlwt
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

import selbench
from conftest import data, read, run

HEART = data("heart")
FRAME = pd.DataFrame(HEART.X, columns=HEART.features).assign(
    **{"class": np.array(HEART.classes)[HEART.y]}
)
CSV = FRAME.to_csv(index=False)
HEADER, BODY = CSV.split("\n", 1)
GERMAN = FRAME.to_csv(index=False, sep=";", decimal=",")
ATTRIBUTES = "".join(f"@attribute '{name}' real\n" for name in HEART.features)
ARFF = f"% about\n@RELATION h\n{ATTRIBUTES}@attribute kind {{healthy, ill}}\n@data\n"
SPARSE = "".join(
    "{" + ", ".join(f"{j} {v}" for j, v in enumerate(row) if v not in (0, "healthy")) + "}\n"
    for row in FRAME.to_numpy()
)


@pytest.fixture(params=["careful", "quick"])
def either_path(request, monkeypatch):
    """With tiny limits, these small files take the path of large ones."""
    if request.param == "quick":
        for name in ("_FIRST_BLOCK", "_BLOCK", "_WORTH_ARROW"):
            monkeypatch.setattr(f"selbench_plugins.readers.text.{name}", 300)
        monkeypatch.setattr("selbench.tables.contents._WORTH_MAPPING", 300)


def old_excel(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for i, row in enumerate([FRAME.columns, *FRAME.to_numpy()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(path)


def two_sheets(path, notes=3):
    with pd.ExcelWriter(path) as book:
        FRAME[:notes].to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="2024", index=False, startrow=2, startcol=1)
        book.sheets["2024"]["A1"] = "Heart patients"


FORMS = {
    "semicolons.csv": GERMAN,
    "tabs.tsv": CSV.replace(",", "\t"),
    "pipes.txt": CSV.replace(",", "|"),
    "spaces.dat": CSV.replace(",", "   "),
    "spaces and decimal commas.data": GERMAN.replace(";", " "),
    "quoted decimal commas.csv": FRAME.to_csv(index=False, decimal=","),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.txt": CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "windows.csv": GERMAN.replace("age", "größe").replace("\n", "\r\n").encode("cp1252"),
    "old mac.csv": CSV.replace("\n", "\r"),
    "sep line.csv": "sep=;\n" + GERMAN,
    "titles.csv": "Heart data, Cleveland\nExported,2024-01-01\n\n" + CSV,
    "padded titles.csv": "Heart" + "," * 13 + "\n" + "," * 13 + "\n" + CSV,
    "units.csv": HEADER + "\nyears" + ",mm" * 12 + ",\n" + BODY,
    "footnote.csv": CSV + "\nSource: the clinic\n",
    "total.csv": CSV + "Total" + ",5" * 12 + ",\n",
    "repeated header.csv": CSV.replace("\n57.0,", f"\nSecond part\n{HEADER}\n57.0,", 1),
    "blank rows.csv": CSV.replace("\n", "\n\n,,,\n"),
    "blank columns.csv": "".join(f",{line.replace(',', ',,', 1)},\n" for line in CSV.splitlines()),
    "padded.csv": CSV.replace(",", " , ").replace("\n", " \n"),
    "mixed case.csv": CSV.replace("0,ill", "0,Ill", 30).replace("healthy", "HEALTHY ", 9),
    "full stops.csv": CSV[:5000] + CSV[5000:].replace("ill\n", "ill.\n"),
    "quoted.csv": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "index.csv": FRAME.to_csv(),
    "r.txt": FRAME.to_csv(sep=" ", index_label=False),
    "numbered.csv": ",".join(map(str, range(13))) + ",class\n" + BODY,
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "dense.arff": ARFF + BODY,
    "sparse.arff.gz": gzip.compress((ARFF + SPARSE).encode()),
    "keel.dat": ARFF.replace("real", "real [0.0, 9.0]").replace(
        "@data", f"@inputs {', '.join(HEART.features)}\n@outputs kind\n@data"
    )
    + BODY.replace(",", ", "),
    "book.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "as text.xlsx": lambda path: FRAME.astype(str).to_excel(path, index=False),
    "sheets.xlsx": two_sheets,
    "book.ods": lambda path: FRAME.to_excel(path, index=False),
    "book.xls": old_excel,
    "m.mat": lambda path: savemat(path, {"X": HEART.X, "Y": HEART.y[:, None] + 1}),
    "svm.txt": lambda path: dump_svmlight_file(HEART.X, HEART.y, path, zero_based=False),
    "t.parquet": lambda path: FRAME.astype({"class": "category"}).to_parquet(path),
}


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


def changed(line, column, cell, text=CSV, separator=","):
    rows = [row.split(separator) for row in text.splitlines()]
    rows[line - 1][column : column + 1] = [] if cell is None else [cell]
    return "\n".join(map(separator.join, rows))


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        (changed(171, 3, None), ["t.csv, line 171", "13 cells", "lost separator"]),
        (changed(2, 3, None), ["line 2 ", "13 cells"]),
        (changed(200, 3, "1,2"), ["line 200", "15 cells"]),
        (changed(9, 4, "high"), ['t.csv, line 9, column "cholesterol": "high"', "dataset.missing"]),
        (changed(2, 0, "old"), ['line 2, column "age"']),
        (changed(9, 4, "inf"), ['line 9, column "cholesterol"']),
        (changed(9, 4, "~200"), ['line 9, column "cholesterol"']),
        (changed(9, 9, '"1,234"'), ['line 9, column "oldpeak": "1,234"', "dataset.decimal"]),
        (
            changed(9, 9, "1.234", GERMAN, ";"),
            ['line 9, column "oldpeak": "1.234"', "dataset.decimal"],
        ),
        (changed(9, 4, "12.5", GERMAN, ";"), ["line 9", "another decimal mark"]),
        (changed(30, 13, '"ill'), ["line 30", "never closed"]),
        (CSV.replace(".0,", " kg,"), ['line 2, column "age"']),
        ("x;class\n" + "1,234;a\n2,500;b\n" * 9, ["line 2", "dataset.decimal"]),
        (CSV.replace("class", "result"), ["dataset.target", "result (2 values)"]),
        (CSV.replace("sex", "outcome"), ["outcome (2 values), class (2 values)"]),
        (BODY, ["column 14 (2 values)"]),
        (CSV.replace("class", "c").replace("cholesterol", "target"), ["continuous"]),
        (CSV.replace("healthy", "ill"), ["only the class"]),
        (HEADER, ["no rows"]),
        ("", ["empty"]),
        (ARFF + changed(3, 13, "sick", BODY), ['line 20, column "kind": "sick"']),
    ],
    ids=range(21),
)
@pytest.mark.usefixtures("either_path")
def test_a_doubtful_file_gets_its_place_and_the_remedy(content, parts):
    with pytest.raises(selbench.UserError) as error:
        read("t.csv", content)
    assert all(part in str(error.value) for part in parts), error.value


@pytest.mark.usefixtures("either_path")
def test_every_guess_can_be_overridden():
    doubtful = "x;class\n" + "1,234;a\n2,500;b\n" * 9
    assert [read("t.csv", doubtful, decimal=mark).X[0, 0] for mark in ("point", "comma")] == [
        1234,
        1.234,
    ]
    assert read("t.csv", 'x,class\n"1,234",a\n"2,500.5",b\n' + "7,a\n8,b\n").X[:2, 0].tolist() == [
        1234,
        2500.5,
    ]
    assert np.isnan(read("t.csv", changed(9, 4, "high"), missing="high").X).sum() == 1
    assert np.isnan(read("t.csv", CSV, missing="564").X).sum() == 1
    assert (
        np.isnan(read("t.csv", zeros_missing=["oldpeak", 12]).X).sum()
        == (HEART.X[:, [9, 11]] == 0).sum()
    )
    assert read("t.csv", nominal="thal", drop=["age", 2]).categories == {10: ("3", "7", "6")}
    assert (
        read("t.csv", CSV.replace("age", "рост").encode("cp1251"), encoding="cp1251").features[0]
        == "рост"
    )
    assert (
        read("t.xls", CSV.replace(",", "~"), format="text", separator="~").fingerprint
        == HEART.fingerprint
    )
    assert read("t.csv", BODY, header=True, target=14).n_rows == 269
    assert read("t.csv", "a,b,c,d,e,f,g,h,i,j,k,l,m,n\n" + CSV, header=2).features == HEART.features
    assert read("t.csv", FORMS["index.csv"], keep=1).n_features == 14
    assert read("t.csv", FORMS["mixed case.csv"], match_case=True).n_classes == 4
    merged = read("t.csv", CSV, target="vessels", merge={"some": [1, 2, 3]}, positive="0")
    assert (merged.classes, merged.class_counts.tolist(), merged.positive) == (
        ("some", "0"),
        [110, 160],
        1,
    )
    two_sheets("t.xlsx", notes=200)
    with pytest.raises(selbench.UserError, match="sheet=NAME from Notes, 2024"):
        read("t.xlsx")
    assert [read("t.xlsx", sheet=sheet).n_rows for sheet in (1, "2024")] == [200, 270]


@pytest.mark.parametrize("labels", ["good " * 9 + "average " * 9, "average good " * 9 + "average"])
def test_a_class_called_average_is_no_summary_row(labels):
    rows = (f"{label},{i / 7},{i % 3}\n" for i, label in enumerate(labels.split()))
    assert read("t.csv", "class,a,b\n" + "".join(rows)).n_rows == len(labels.split())


def test_rows_without_a_label_are_left_out_and_counted():
    found = read("t.csv", changed(3, 13, "?", changed(5, 13, "")))
    assert (found.n_rows, found.notes) == (268, ("Left out 2 rows without a label.",))


@pytest.mark.usefixtures("either_path")
def test_what_is_no_feature_is_left_out_with_a_note():
    rng, n = np.random.default_rng(0), np.arange(270)
    extra = {
        "n": n + 1,
        "PatientID": rng.choice(10**6, 270, replace=False),
        "who": [f"P{i}x" for i in n],
        "seen": pd.date_range("2024-01-01", periods=270),
        "born": [f"{1 + i % 28}/{1 + i % 12}/1960" for i in n],
        "remark": [f"came in by bus number {i}" for i in n],
        "later": HEART.y * 5 + rng.random(270),
        "paid": rng.integers(10**5, size=270),
    }
    table = FRAME.assign(**extra)
    table.to_excel("t.xlsx", index=False)
    for found in (
        read("t.csv", table.to_csv(index=False)),
        read("t.xlsx"),
        selbench.dataset_of(table),
    ):
        assert found.features == (*HEART.features, "later", "paid")
        notes = " ".join(found.notes)
        for part in (
            "(row numbers): n.",
            "(an ID): PatientID, who.",
            "(dates): seen, born.",
            "(free text): remark.",
            "later alone gives away",
        ):
            assert part in notes


def test_copied_rows_stay_in_one_fold_and_natural_repeats_do_not():
    copied = read("t.csv", FRAME.sample(1000, replace=True, random_state=0).to_csv(index=False))
    result = run(copied, selector="random", budget=1, min_features=13, classifier__trees=30)
    assert max(result.score.mean, result.search_score) < 0.88
    assert (
        run(read("t.csv", grouping=False), selector="none", classifier__trees=30).score.mean > 0.97
    )
    natural = FRAME[["sex", "fasting_sugar", "exercise_angina", "slope", "class"]]
    assert read("t.csv", natural.to_csv(index=False)).groups is None


def test_groups_and_splits_from_the_users_columns():
    n = np.arange(270)
    table = FRAME.assign(
        visit=[f"p{i // 3}/v{i % 3}" for i in n],
        fold=n % 3 + 1,
        part=np.where(n < 200, "Train", "test"),
    )
    read("t.csv", table.to_csv(index=False))
    assert (
        read("t.csv", groups="visit", group_pattern=r"(p\d+)/").groups.tolist() == (n // 3).tolist()
    )
    assert (
        read("u.csv", FRAME.assign(patient_id=n // 3).to_csv(index=False)).groups.tolist()
        == (n // 3).tolist()
    )
    Path("a.csv").write_text(FRAME[:200].to_csv(index=False))
    Path("b.csv").write_text(FRAME[200:][FRAME.columns[::-1]].to_csv(index=False, sep=";"))
    quick = {"selector": "none", "classifier": "knn", "protocol": "given"}
    by_file = {"name": "file", "path": "a.csv", "test": "b.csv"}
    assert data("file", path="a.csv", test="b.csv").fingerprint == HEART.fingerprint
    for dataset, expected in (
        (by_file, [n[200:]]),
        (read("t.csv", folds="part"), [n[200:]]),
        (read("t.csv", folds="fold"), [n[i::3] for i in range(3)]),
    ):
        assert [f.test_rows.tolist() for f in run(dataset=dataset, **quick).folds] == [
            e.tolist() for e in expected
        ]
    assert (
        "your own split parts 90"
        in read("t.csv", folds="fold", groups="visit", group_pattern="(.*)/").notes[-1]
    )
    with pytest.raises(selbench.UserError, match="add protocol=given"):
        run(dataset=by_file)


@pytest.mark.parametrize(
    "name",
    ["data (1).csv", "größe.csv", "2024.10", "a=b, c.csv", "it's ${x}.csv", "~/x.csv", "[1].csv"],
)
@pytest.mark.parametrize("sweeping", [[], ["-m"]])
def test_paths_and_names_need_only_shell_quoting(cli, monkeypatch, tmp_path, name, sweeping):
    monkeypatch.setenv("HOME", str(tmp_path))
    names = {
        "class": "2024.10",
        "age": "petal length (cm)",
        "sex": "${oc.env:HOME}",
        "thal": "1e3",
        "slope": "null",
    }
    Path(name).expanduser().write_text(FRAME.rename(columns=names).to_csv(index=False))
    words = [
        "dataset.target=2024.10",
        "dataset.drop=null",
        "selector.features=[petal length (cm),${oc.env:HOME},1e3]",
    ]
    ran = cli(
        sweeping,
        "dataset=file",
        f"dataset.path={name}",
        "selector=fixed",
        "classifier=knn",
        "format=json",
        words,
    )
    (result,) = ran.json["results"]
    assert (result["dataset"], result["folds"][0]["selected"]) == (
        Path(name).stem,
        ["petal length (cm)", "${oc.env:HOME}", "1e3"],
    )


def test_describe_and_a_sweep_over_files(cli):
    Path("a (1).csv").write_text(changed(4, 2, "?"))
    Path("b.csv").write_text(FORMS["index.csv"])
    found = cli("describe", "dataset=file", "dataset.path=a (1).csv", "format=json").json
    assert [found[k] for k in ("rows", "target", "classes", "missing_cells")] == [
        270,
        "class",
        {"ill": 120, "healthy": 150},
        1,
    ]
    assert "(row numbers): column 1" in cli("describe", "dataset=file", "dataset.path=b.csv").text
    ran = cli(
        "-m",
        "dataset=file",
        "dataset.path=a (1).csv,b.csv",
        "selector=none",
        "classifier=knn",
        "format=json",
    )
    assert [result["dataset"] for result in ran.json["results"]] == ["a (1)", "b"]


def test_what_is_past_the_limits_is_refused():
    import openpyxl

    Path("bomb.csv.gz").write_bytes(gzip.compress(b"0," * 5_000_000) * 30)
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 260_000_000)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save("far.xlsx")
    FRAME.to_excel("plain.ods", index=False)
    with zipfile.ZipFile("plain.ods") as plain, zipfile.ZipFile("far.ods", "w") as far:
        for entry in plain.namelist():
            far.writestr(
                entry,
                plain.read(entry).replace(
                    b"<table:table-row>", b'<table:table-row table:number-rows-repeated="999999">'
                ),
            )
    Path("far.libsvm").write_text("1 1:1 900000000:1\n0 2:1\n")
    Path("wide.csv").write_text(("1," * 600_000 + "a\n") * 2)
    Path("long.csv").write_text("1,a\n" * 10_000_001)
    for name in (
        "bomb.csv.gz",
        "bomb.xlsx",
        "far.xlsx",
        "far.ods",
        "far.libsvm",
        "wide.csv",
        "long.csv",
    ):
        with pytest.raises(selbench.UserError, match="limit"):
            read(name)


def test_openml_is_fetched_once_from_a_stand_in(monkeypatch, tmp_path):
    import hashlib

    from sklearn.datasets import _openml

    arff = (
        ARFF.replace("'slope' real", "'slope' {1.0,2.0,3.0}") + changed(1, 10, "?", BODY)
    ).encode()
    kinds = {
        name: "nominal" if name in ("slope", "kind") else "numeric"
        for name in (*HEART.features, "kind")
    }
    flags = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    asked = []

    class StandIn(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            about = {
                "id": "7",
                "name": "pulse",
                "version": "1",
                "status": "active",
                "format": "ARFF",
                "description": "",
                "file_id": "7",
            }
            about |= {"url": f"{base}/download/7", "md5_checksum": hashlib.md5(arff).hexdigest()}
            features = [
                {
                    "index": str(j),
                    "name": name,
                    "data_type": kind,
                    "is_target": str(name == "kind").lower(),
                    **flags,
                }
                for j, (name, kind) in enumerate(kinds.items())
            ]
            answer = {
                "data_set_description": about,
                "data_features": {"feature": features},
                "data_qualities": {"quality": []},
            }
            self.send_response(200)
            self.end_headers()
            self.wfile.write(arff if "download" in self.path else json.dumps(answer).encode())

    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in ("_DATA_INFO", "_DATA_FEATURES", "_DATA_QUALITIES"):
            monkeypatch.setattr(_openml, name, f"{base}/{name}/{{}}")
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        first, requests = data("openml", id=7), len(asked)
        assert (data("openml", id=7).fingerprint, len(asked)) == (first.fingerprint, requests)
        server.shutdown()
    assert (first.target, list(first.categories), np.isnan(first.X).sum()) == ("kind", [10], 1)
    np.testing.assert_array_equal(first.X[:, :10], HEART.X[:, :10])

"""Ordinary mess is read rightly, and a doubtful cell gets its place and a remedy."""

import numpy as np
import pytest

import selbench
from conftest import read
from heart_files import ARFF, BODY, CSV, FORMS, GERMAN, HEADER, HEART, changed, two_sheets
from heart_files import either_path as either_path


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

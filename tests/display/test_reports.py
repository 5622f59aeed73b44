"""Every format, with names that would be markup or formulas if they were not kept as text."""

import csv
import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import selbench
from conftest import data, run, sweep
from programs import compiled, need
from selbench.commands.answers import as_report

NAMES = [
    "a_b & 50%",
    "<script>alert(1)</script>",
    "=1+1",
    "[red]x[/red] |*y*| $z$",
    r"\input{x} #~^",
    "größe 身長 µ",
    "\x1b[31mred",
]


@pytest.fixture(scope="module")
def hostile():
    heart = data("heart")
    sets = [
        selbench.Dataset.from_labels(
            name, heart.X[i:, :7], [NAMES[1 + c] for c in heart.y[i:]], NAMES
        )
        for i, name in enumerate(NAMES)
    ]
    return sweep(
        dataset=sets,
        selector=["none", "entropy_forward", "nsga2"],
        classifier="naive_bayes",
        budget=60,
        protocol__folds=3,
    )


@pytest.mark.slow
def test_latex_compiles_alone_and_inside_a_paper(hostile):
    selbench.save(hostile, "all.tex")
    selbench.save(hostile.results[1], "one.tex")
    selbench.save(hostile, "crossed.tex", columns="selector")
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        r"\input{one}\input{crossed}The end.\end{document}"
    )
    for name in ("all.tex", "paper.tex"):
        text = compiled(name)
        assert all(
            part in text for part in ("& 50%", "<script>alert(1)</script>", "=1+1", r"\input{x} #")
        )
    assert "The end." in text


@pytest.mark.slow
def test_the_page_sorts_in_a_browser_and_names_stay_text(hostile, tmp_path):
    first = selbench.Outcome(hostile.results[3:6], [], [], 0, 0)
    page = selbench.render(first, "html")
    assert not re.search(r'(src|href)="(?!data:)', page)
    probe = """<script>
    const heading = [...document.querySelectorAll("th")].find(cell => cell.textContent === "size");
    const sizes = () => {
      heading.click();
      const rows = [...heading.closest("table").tBodies[0].rows];
      return rows.map(row => row.cells[heading.cellIndex].dataset.value);
    };
    onload = () => document.title = [
      sizes(), sizes(), document.scripts.length,
      [...document.images].filter(image => image.naturalWidth).length,
      document.body.innerText.includes("<script>alert(1)"),
    ].join(" ");
    </script>"""
    Path("page.html").write_text(page.replace("</body>", probe + "</body>"))
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    flags += [
        f"--user-data-dir={tmp_path / 'profile'}",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    dom = subprocess.check_output(
        [need("chromium"), *flags, "--dump-dom", (tmp_path / "page.html").as_uri()],
        text=True,
        timeout=90,
    )
    up, down, *rest = re.search("<title>(.*?)</title>", dom)[1].split()
    sizes = sorted(result.n_features for result in first.results)
    assert ([*map(float, up.split(","))], [*map(float, down.split(","))]) == (sizes, sizes[::-1])
    assert rest == ["2", "8", "true"]


def test_a_signed_class_is_written_alike_in_every_csv_file():
    heart = data("heart")
    rows = selbench.Dataset.from_labels("-1", heart.X, np.where(heart.y, "-1", "-x"))
    run(rows, selector="none", classifier="naive_bayes", out="a.csv", predictions="b.csv")
    assert Path("a.csv").read_text().splitlines()[1].startswith("-1,")
    assert {",-1,", ",'-x,"} <= set(re.findall(",'?-[1x],", Path("b.csv").read_text()))


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(hostile):
    rows = list(csv.DictReader(io.StringIO(selbench.render(hostile, "csv"))))
    assert [row["dataset"] for row in rows[:9:3]] == [NAMES[0], NAMES[1], "'=1+1"]
    assert [float(row["accuracy"]) for row in rows] == [
        result.score.mean for result in hostile.results
    ]


def test_markdown_renders_the_names_as_they_are(hostile):
    html = MarkdownIt().enable("table").render(selbench.render(hostile, "markdown"))
    for name in NAMES[:6]:
        assert (
            f"<td>{name.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}</td>"
            in html
        )


@pytest.mark.parametrize("width", [40, 80, 200])
@pytest.mark.parametrize("view", [{}, {"columns": "selector"}], ids=str)
def test_the_terminal_table_fits_and_cuts_no_number(hostile, monkeypatch, width, view):
    monkeypatch.setenv("COLUMNS", str(width))
    text = selbench.render(hostile, **view)
    assert "\x1b" not in text
    assert "[red]x[/red]" in text
    assert max(map(len, text.splitlines())) <= width
    for result in hostile.results:
        score = result.score
        assert f"{100 * score.mean:.1f}" in text
        assert view or f"{100 * score.low:.1f}-{100 * score.high:.1f}" in text


@pytest.mark.slow
def test_every_chart_is_written_in_three_forms(hostile):
    selbench.save(selbench.Outcome(hostile.results[9:12], [], [], 0, 0), "out")
    charts = {path.stem.rpartition("-")[2] for path in Path("out").glob("*.png")}
    usual = {"scores", "size", "roc", "convergence", "fronts", "features"}
    assert charts == usual | {"calibration", "curve"}
    assert {path.read_bytes()[:4] for path in Path("out").glob("*-roc.*")} == {
        b"\x89PNG",
        b"<?xm",
        b"%PDF",
    }


def test_six_data_sets_get_friedman_and_two_methods_wilcoxon(hostile):
    assert "Iman-Davenport" in selbench.render(hostile)
    assert "critical-difference" in [getattr(b, "name", "") for b in as_report(hostile).blocks()]
    two = selbench.Outcome(
        [r for r in hostile.results if r.manifest.selector != "nsga2"], [], [], 0, 0
    )
    assert "Wilcoxon signed ranks" in selbench.render(two)


def test_the_comparison_marks_the_best_and_the_significant():
    outcome = sweep(
        selector=["none", {"name": "fixed", "features": 6}], classifier="knn", classifier__k=[5, 9]
    )
    text = selbench.render(outcome, "markdown", show="p")
    rows = re.findall(r"^\| (none|fixed) \| (\d) \| (.+?) \|", text, re.MULTILINE)
    best = max(result.score.mean for result in outcome.results)
    assert [cell for *_, cell in rows if "**" in cell] == [f"**{100 * best:.1f}**"]
    assert [cell[-1] for name, *_, cell in rows if name == "fixed"] == ["-", "-"]
    assert "Majority class: heart 55.6" in selbench.render(outcome)


def test_a_sweep_shows_how_each_result_does_on_either_class():
    outcome = sweep(selector="none", classifier=["knn", "naive_bayes"])
    (tp, fn), (fp, tn) = outcome.results[0].confusion
    row = f"| knn | {tp / 1.2:.1f} | {tn / 1.5:.1f} | {tp} | {fn} | {fp} | {tn} |"
    assert (tp + fn, row in selbench.render(outcome, "markdown")) == (120, True)


def test_an_optimistic_result_is_never_the_best():
    outcome = sweep(selector="none", classifier=["tree", "knn"], protocol=["cv", "resubstitution"])
    assert re.search(r"\| 100\.0 \\\* \|", selbench.render(outcome, "markdown"))


def test_records_go_straight_into_a_data_frame(hostile):
    folds = pd.DataFrame(hostile.fold_records())
    means = folds.groupby(["dataset", "selector"], sort=False)["accuracy"].mean()
    assert means.tolist() == pytest.approx(pd.DataFrame(hostile.records())["accuracy"].tolist())


def test_report_filters_and_crosses_the_store(cli):
    cli(
        "-m",
        "dataset=heart,wine",
        "selector=none",
        "classifier=knn,naive_bayes",
        "classifier.k=3,5",
    )
    found = cli("report", "dataset=wine,glass", "classifier.k=3", "format=json").json
    assert [(r["classifier"], r["options"].get("classifier.k")) for r in found["results"]] == [
        ("knn", 3),
        ("naive_bayes", None),
    ]
    assert (
        "| dataset | knn k=3 | knn k=5 | naive_bayes |"
        in cli("report", "columns=classifier", "format=markdown").out
    )
    assert "ROC AUC" in cli("report", "show=[roc_auc,time]", "baseline=naive_bayes").out
    ran = cli("report", "dataset=hart")
    assert (ran.status, 'did you mean "heart"' in ran.err) == (2, True)

import csv
import re
import subprocess
from pathlib import Path

import pytest

import selbench
from conftest import ROOT, data, without_times
from programs import compiled

STUDY = """\
datasets:
  Heart: [dataset=heart]
  2024: [dataset=file, dataset.path=clinic (1).csv, dataset.target=result]
methods:
  All features: [selector=none]
  GA & co_1: [selector=ga, selector.population=8]
  Random: selector=random
common: [classifier=naive_bayes, protocol.folds=3, budget=12, runs=2, selector.generations=3]
baseline: Random
"""
RUN = ["study", "paper/study.yaml", "format=json"]


@pytest.fixture(autouse=True)
def _study(_sandbox):
    wine = data("wine")
    Path("paper").mkdir()
    rows = (",".join(map(str, [*row, label])) for row, label in zip(wine.X, wine.y, strict=True))
    Path("paper/clinic (1).csv").write_text(
        "\n".join([",".join([*wine.features, "result"]), *rows])
    )
    edit()


def edit(old="", new=""):
    Path("paper/study.yaml").write_text(STUDY.replace(old, new))


def test_a_study_is_the_sweep_with_labels(cli):
    results = cli(RUN).json["results"]
    assert [(r["dataset"], r["method"]) for r in results] == [
        (d, m) for d in ("Heart", "2024") for m in ("All features", "GA & co_1", "Random")
    ]
    same = cli(
        "selector=random",
        "classifier=naive_bayes",
        "protocol.folds=3",
        "budget=12",
        "runs=2",
        "format=json",
    ).json
    assert (same["folds_computed"], same["results"][0]["folds"]) == (0, results[2]["folds"])
    runs = results[2]["runs"]
    assert (runs["best"], runs["worst"]) == (max(runs["scores"]), min(runs["scores"]))
    assert runs["sd"] > 0
    assert "| best | mean | worst | sd | p |" in cli(RUN[:2], "format=markdown").out
    assert without_times(
        selbench.study("paper/study.yaml", workers=1).outcome.document()
    ) == without_times({"results": results})


@pytest.mark.slow
def test_an_edit_recomputes_one_column_and_a_pilot_changes_nothing(cli):
    table = cli(RUN[:2]).out
    cli("-m", "selector=none,ga", "classifier=naive_bayes", "budget=5", "protocol.folds=3")
    assert cli(RUN[:2]).out == table
    edit("population=8", "population=9")
    assert [cli(RUN).json["folds_computed"] for _ in range(2)] == [2 * 3 * 2, 0]


@pytest.mark.slow
def test_the_folder_has_what_a_paper_needs(cli):
    ran = cli(RUN[:2], "out=out")
    assert len(ran.out.splitlines()) < 25
    assert "Means over 2 data sets" in ran.out
    report = Path("out/report.md").read_text()
    for part in (
        "win/tie/loss",
        "mean rank",
        "published",
        "3-fold cross-valid",
        "most 12 distinct",
    ):
        assert part in report
    parts = ("report", "results", "ranks", "details", "datasets", "settings", "methods")
    expected = {f"{part}.{kind}" for part in parts for kind in ("tex", "md", "html")}
    assert expected | {"references.bib", "report.pdf"} <= {p.name for p in Path("out").iterdir()}
    figures = sorted(path.name for path in Path("out").glob("*.png"))
    assert figures == re.findall(r"\]\((.+\.png)\)", report)
    assert [int(name[:2]) for name in figures] == list(range(1, len(figures) + 1))
    author = re.search(r"not paired with ours\. Heart: (\S+)", report)[1]
    cited = Path("out/references.bib").read_text()
    assert re.search(rf"@\w+{{{author.lower()}\d{{4}},\n  author = {{{author}\b", cited)
    assert "@article{demsar2006," in cited
    assert "GA & co" in compiled("out/report.tex")
    text = subprocess.check_output(["pdftotext", "out/report.pdf", "-"], text=True)
    assert (f"Figure {len(figures)}:" in text, "not in this folder" in text) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("selector=random", "selector=randum", 'Random: there is no selector "randum"'),
        (
            "[selector=none]",
            "[selector=none, selector.population=8]",
            "All features on Heart: selector=none has no option",
        ),
        ("generations=3", "generatons=3", "has no option"),
        ("target=result", "target=reslt", 'did you mean "result"'),
        ("clinic (1)", "clinic", "there is no file"),
        ("baseline: Random", "baseline: Randm", 'did you mean "Random"'),
        ("methods:", "method:", 'did you mean "methods"'),
        ("Random: selector", "All features: selector", "given twice"),
        ("[selector=none]", "[selector=fixed, selector.features=[1,2]]", "in quotes"),
        ("[selector=none]", "[selector=none, workers=3]", "put it under common"),
        ("[selector=none]", "[{selector: none}]", "expected a list of overrides"),
    ],
)
def test_the_whole_file_is_checked_first(cli, old, new, message):
    edit(old, new)
    ran = cli(RUN)
    assert (ran.status, message in ran.err) == (2, True), ran.err
    assert not Path("selbench-results").exists()


def test_a_missing_cell_is_named_and_left_out_of_the_tests(cli):
    edit("[selector=none]", "[selector=fixed, selector.features=age]")
    text = cli(RUN[:2]).text
    assert all(
        part in text
        for part in ("no result", "All features on 2024", "Left out 2024: a method has no result")
    )


def test_a_folder_stands_for_many_data_sets(cli):
    Path("paper/sets").mkdir()
    table = Path("paper/clinic (1).csv").read_text().replace("result", "class")
    for name in ("b.csv", "a.txt", ".hidden.csv", "~$lock.xlsx", "notes.md"):
        Path("paper/sets", name).write_text(table)
    for datasets in ("sets", "{All: [dataset=file, dataset.path=sets]}"):
        Path("paper/study.yaml").write_text(
            f"datasets: {datasets}\nmethods: {{A: [selector=none]}}\ncommon: [classifier=knn, "
            "store=kept]"
        )
        assert [r["dataset"] for r in cli(RUN).json["results"]] == ["a", "b"]
    assert Path("paper/kept/folds").is_dir()


def test_importing_the_gas_own_subsets_gives_the_gas_scores(cli):
    common = ["classifier=random_forest", "classifier.trees=5", "protocol.folds=4", "seed=3"]
    (ga,) = cli(common, "selector=ga", "budget=20", "format=json").json["results"]
    assert cli("splits", common, "out=far").status == 0
    rows = list(csv.DictReader(Path("far/splits.csv").read_text().splitlines()))
    assert data("file", path="far/data.csv").fingerprint == data("heart").fingerprint
    lines = ["split_id,feature"]
    for number, fold in enumerate(ga["folds"], 1):
        own = [row for row in rows if row["split"] == str(number)]
        assert [int(row["row"]) - 1 for row in own if row["role"] == "test"] == fold["test_rows"]
        lines += [f"{own[0]['split_id']},{name}" for name in fold["selected"]]
    Path("subsets.csv").write_text("\n".join(lines))
    words = [*common, "selector=imported", "selector.path=subsets.csv", "format=json"]
    assert cli(words).json["results"][0]["metrics"] == ga["metrics"]
    for other in ("seed=4", "protocol.folds=5", "dataset=wine"):
        ran = cli(words, other)
        assert (ran.status, "made for other splits" in ran.err) == (2, True)


def test_the_example_study_is_valid(cli, monkeypatch):
    if not any(row["name"] == "swarm" for row in selbench.plugins().records()):
        monkeypatch.setenv("SELBENCH_PLUGINS", str(ROOT / "examples/swarm"))
    assert (
        len(
            cli("study", str(ROOT / "examples/study.yaml"), "dry_run=true", "format=json").json[
                "jobs"
            ]
        )
        == 40
    )

import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import selbench
from conftest import ROOT, data, mostly_slow, run
from selbench.commands.plugins.scaffold import kinds_offered

USES = {
    "selector": ["selector=fresh", "selector.steps=2"],
    "classifier": ["classifier=fresh"],
    "ranker": ["selector=top_k", "selector.ranker=fresh"],
    "resampler": ["resample=fresh"],
    "protocol": ["protocol=fresh"],
    "metric": ["metric=fresh"],
    "dataset": ["dataset=fresh"],
    "reader": ["dataset=file", "dataset.path=t.json"],
    "format": ["format=fresh"],
}


@pytest.mark.parametrize("kind", mostly_slow(kinds_offered(), lambda kind: kind == "selector"))
def test_each_new_plugin_passes_its_checks_and_runs(cli, monkeypatch, tmp_path, kind):
    assert cli("plugins", "new", "fresh", f"kind={kind}").status == 0
    assert cli("plugins", "new", "fresh", f"kind={kind}").status == 2
    monkeypatch.setenv("SELBENCH_PLUGINS", str(tmp_path / "fresh"))
    checked = cli("plugins", "check", "fresh", "format=json")
    assert {row["status"] for row in checked.json["checks"]} == {"passed"}
    pd.DataFrame({"x": np.arange(40) / 7, "class": list("ab") * 20}).to_json(
        "t.json", orient="records"
    )
    ran = cli("classifier=naive_bayes", "budget=9", USES[kind])
    assert (ran.status, "accuracy" in ran.out) == (0, True)


MINE = """
@dataclass(frozen=True)
class First:
    "Keep the first few features."

    count: int = selbench.option(2, "how many", at_least=1)

    def select(self, rows, scorer, rng):
        return np.arange(rows.n_features) < self.count

@selbench.hookimpl
def selbench_selectors():
    return {"first": First}
"""
QUICK = ["classifier=naive_bayes", "protocol=split", "format=json"]


def test_a_loose_plugin_is_a_hydra_option_at_once(cli, plugin, monkeypatch):
    path = plugin(MINE)
    results = cli("-m", "selector=first", "selector.count=1,3", QUICK).json["results"]
    assert [result["n_features"] for result in results] == [1, 3]
    assert "must be at least 1" in cli("selector=first", "selector.count=0").err
    assert "first" in cli("--help").out
    (row,) = cli("plugins", "list", "first", "format=json").json["plugins"]
    assert row == {
        "kind": "selector",
        "name": "first",
        "summary": "Keep the first few features.",
        "origin": str(path),
        "options": {"count": 2},
    }
    monkeypatch.setenv("COMP_LINE", "selbench selector=fi")
    assert "selector=first" in cli("-sc", "query=bash").out
    assert cli("plugins", "check", "first").status == 1


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("import not_installed", "not_installed"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("SELBENCH_API = 99", "upgrade selbench"),
        ("@selbench.hookimpl\ndef selbench_selector():\n    return {}", "selbench_selector"),
        ("@selbench.hookimpl\ndef selbench_selectors():\n    return {'x': int}", "select()"),
        (MINE.replace("@dataclass(frozen=True)", ""), "@dataclass"),
        (MINE.replace("@selbench.hookimpl", ""), "hookimpl"),
    ],
)
def test_a_broken_plugin_is_named_and_the_rest_works(cli, plugin, source, error):
    plugin(source, "bad.py")
    plugin(MINE, "good.py")
    ran = cli("selector=first", QUICK)
    assert (ran.status, "bad.py" in ran.err, error in ran.err) == (0, True, True)
    assert error in "".join(cli("plugins", "list", "format=json").json["broken"].values())


def test_two_plugins_with_one_name_are_an_error_only_when_it_is_used(cli, plugin):
    plugin(MINE, "one.py")
    plugin(MINE, "two.py")
    ran = cli("selector=first")
    assert (ran.status, "one.py" in ran.err, "two.py" in ran.err) == (2, True, True)
    assert cli("selector=none", QUICK).status == 0


def test_trackers_hear_of_folds_and_sweeps_and_cannot_break_a_run(cli, plugin, tmp_path):
    plugin("""
    @selbench.hookimpl
    def selbench_fold_finished(experiment, fold):
        print("FOLD", experiment.dataset, len(fold.test_rows))

    @selbench.hookimpl
    def selbench_sweep_finished(outcome):
        print("SWEEP", outcome.folds_computed)
        raise OSError("the tracker is down")
    """)
    ran = cli("selector=entropy_forward", "classifier=naive_bayes", "format=json")
    assert (ran.status, ran.json["folds_computed"], ran.err.count("FOLD heart 27")) == (0, 10, 10)
    assert "SWEEP 10" in ran.err
    assert "the tracker is down" in ran.err


def test_a_plugin_can_bring_literature(cli, plugin, tmp_path):
    (tmp_path / "l.yaml").write_text(
        "figures: [{citation: Lee 2021, dataset: heart, method: magic, value: 91%}]"
    )
    plugin("@selbench.hookimpl\ndef selbench_literature():\n    return ['l.yaml']")
    assert "Lee 2021" in cli("selector=none", "classifier=naive_bayes").out


def test_an_audit_of_a_file_leaves_a_plugins_figures_alone(cli, plugin, tmp_path):
    figure = "figures: [{{citation: {}, dataset: heart, method: naive Bayes, value: 84%}}]"
    (tmp_path / "l.yaml").write_text(figure.format("Lee 2021"))
    (tmp_path / "own.yaml").write_text(figure.format("Kim 2022"))
    plugin("@selbench.hookimpl\ndef selbench_literature():\n    return ['l.yaml']")
    said = cli("audit", "literature=own.yaml", "tries=2").out
    assert ("Kim 2022" in said, "Lee 2021" in said) == (True, False)


@pytest.mark.slow
def test_the_swarm_example_conforms_and_beats_random_search():
    swarm = runpy.run_path(str(ROOT / "examples/swarm/selbench_swarm.py"))["Swarm"]()
    assert selbench.check_plugin(swarm).passed
    ours, random = (
        run(dataset="sonar", selector=s, classifier="knn", protocol="split", budget=900, runs=3)
        for s in (swarm, "random")
    )
    assert ours.search_score > random.search_score


@pytest.mark.slow
def test_python_runs_leave_hydra_alone():
    code = (
        "import sys, selbench; selbench.run(selector='none', classifier='naive_bayes'); "
        "print('hydra' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_selector_is_a_transformer_that_keeps_the_names():
    heart = data("heart")
    frame = pd.DataFrame(heart.X, columns=heart.features)
    step = selbench.FeatureSelector("sequential", "naive_bayes", max_features=4).set_output(
        transform="pandas"
    )
    whole = run(selector="sequential", classifier="naive_bayes", max_features=4, final_subset=True)
    assert list(step.fit_transform(frame, heart.y).columns) == whole.names(whole.final.selected)
    assert cross_val_score(make_pipeline(step, GaussianNB()), frame, heart.y).mean() > 0.72
    mixed = frame.assign(thal=frame["thal"].map({3: "normal", 6: "fixed", 7: "reversible"}))
    assert "thal" in step.fit_transform(mixed, heart.y).columns

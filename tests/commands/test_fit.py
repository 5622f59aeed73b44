"""fit saves the very pipeline that was evaluated, with an honest expected score."""

import json
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, roc_auc_score

import selbench
from conftest import SELBENCH, mostly_slow
from patients import CLASSIFIERS, PANEL, QUICK, assert_as_given, fit, members, patients
from selbench import UserError

FILE = ["dataset=file", "dataset.path=a.csv", "dataset.target=disease", "protocol.folds=2"]
PLAIN = [*FILE, "selector=none", "store=null"]
STEPS = {
    "selection": {"prefilter": {"name": "top_k", "k": 5}, "selector": {"name": "top_k", "k": 3}},
    "front": {"selector": {"name": "nsga2", "population": 8, "generations": 2}},
    "tuning": {"tune": "auto"},
    "resampling": {"resample": "smote"},
    "tuned threshold": {"threshold": "tuned"},
    "wanted sensitivity": {"threshold": {"sensitivity": 0.9}},
    "fixed threshold": {"threshold": 0.3},
}


@pytest.fixture
def table():
    patients().to_csv("a.csv", index=False)


@pytest.mark.parametrize("name", mostly_slow(CLASSIFIERS, {"logistic", "tree"}.__contains__))
def test_each_classifier_predicts_as_in_a_run_with_a_test_set(name):
    assert_as_given(patients(), patients(50, seed=1), classifier=CLASSIFIERS[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("kind", [{"classes": ("well", "ill", "worse")}, {"ill": 0.12}], ids=str)
def test_so_it_does_with_three_classes_or_a_rare_one(name, kind):
    assert_as_given(
        patients(150, **kind), patients(50, seed=1, **kind), classifier=CLASSIFIERS[name]
    )


@pytest.mark.parametrize("step", mostly_slow(STEPS, {"selection", "tuned threshold"}.__contains__))
@pytest.mark.parametrize(
    "name", mostly_slow(["naive_bayes", "knn", "svm_rbf", "tree"], "naive_bayes".__eq__)
)
def test_every_step_of_the_method_is_in_the_model(name, step):
    classifier = {"name": CLASSIFIERS[name]["name"]}
    assert_as_given(patients(), patients(50, seed=1), classifier=classifier, **STEPS[step])


def test_the_fixtures_cover_every_built_in_classifier():
    built_in = {record["name"] for record in selbench.plugins("classifier").records()}
    assert built_in - {"sklearn"} == {options["name"] for options in CLASSIFIERS.values()}


def test_a_test_set_trains_nothing():
    train, test = patients(), patients(50, seed=1).assign(pain="burning")
    with_test = fit(train, test=test, protocol="given", out="m.model")
    assert with_test.card["rows"] == len(train)
    np.testing.assert_array_equal(with_test.predict_proba(train), fit(train).predict_proba(train))
    assert b"burning" not in b"".join(members("m.model").values())


@pytest.mark.slow
def test_a_new_process_with_no_store_predicts_the_same(cli, table):
    found = cli("fit", PLAIN, "classifier=naive_bayes", "out=m.model", "format=json").json
    run = cli(PLAIN, "classifier=naive_bayes", "format=json").json["results"][0]
    assert found["features"] == run["selected_on_all_rows"]
    assert found["expected"] == {key: run["metrics"]["accuracy"][key] for key in found["expected"]}
    assert (found["selector"], found["classifier"], found["threshold"]) == (
        "none",
        "naive_bayes",
        None,
    )
    said = subprocess.check_output([*SELBENCH, "predict", "m.model", "a.csv", "format=json"])
    assert json.loads(said)["rows"] == selbench.predict("m.model", "a.csv").document()["rows"]
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "m.model"]


@pytest.mark.slow
def test_a_launcher_can_do_the_evaluation(cli, table):
    launcher = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=1", "final_subset=false"]
    words = ["selector=none", "classifier=naive_bayes,lda", "out=m.model", "page=m.html"]
    assert cli("fit", "-m", FILE, launcher, words).status == 0
    assert "Card of m.model" in Path("m.html").read_text(encoding="utf-8")


def test_a_sweeps_model_expects_the_corrected_score(cli, table):
    words = [
        "-m",
        PLAIN,
        "classifier=naive_bayes",
        "classifier.smoothing=0,0.3,3,30",
        "format=json",
    ]
    (winner,) = cli(*words).json["winners"]
    found = cli("fit", *words, "out=m.model").json
    assert found["expected"] == {key: winner["corrected"][key] for key in found["expected"]}
    best = max(result["metrics"]["accuracy"]["mean"] for result in found["evaluation"]["results"])
    assert found["expected"]["mean"] < best
    assert "corrected for picking the best of 4" in cli("describe", "m.model").text


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-m", "dataset=wine,sonar", "out=m.model"], "give one data set"),
        (["-m", *FILE, "dataset.drop=age,chol", "out=m.model"], "give one data set"),
        (["-m", "metric=accuracy,f1", "out=m.model"], "give one metric"),
        (["-m", "protocol.folds=2,3", "out=m.model"], "give one protocol"),
        (["protocol=resubstitution", "out=m.model"], "flattering"),
        (["protocol.select_on=all", "out=m.model"], "flattering"),
        (["slips=[selected_on_all]", "out=m.model"], "flattering"),
        ([*FILE, "out=a.csv"], "overwrite an input"),
        (["out=a.csv"], "is a table"),
        (["out=."], "is a folder"),
        (["out=a.csv/m.model"], "cannot be written"),
        ([], "needs out=FILE"),
    ],
    ids=lambda value: " ".join(value)[-40:] if isinstance(value, list) else "",
)
def test_what_cannot_give_an_honest_model_is_refused_before_any_work(cli, table, words, said):
    before = Path("a.csv").read_bytes()
    ran = cli("fit", "selector=top_k", "selector.k=2", "classifier=naive_bayes", words)
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err
    assert [path.name for path in Path().iterdir()] == ["a.csv"]
    assert Path("a.csv").read_bytes() == before


@pytest.mark.slow
def test_a_failed_job_leaves_the_older_model_whole(cli, table, plugin):
    plugin("""
        class Broken:
            def select(self, rows, scorer, rng):
                raise RuntimeError("no luck")
        @selbench.hookimpl
        def selbench_selectors():
            return {"broken": Broken}
    """)
    Path("m.model").write_bytes(b"older")
    ran = cli("fit", "-m", FILE, "selector=none,broken", "classifier=naive_bayes", "out=m.model")
    assert ran.status == 1
    assert "no model was saved" in ran.err
    assert Path("m.model").read_bytes() == b"older"


@pytest.mark.parametrize("name", mostly_slow(CLASSIFIERS, {"knn", "naive_bayes"}.__contains__))
def test_the_file_holds_training_rows_only_where_it_says_so(name, tmp_path):
    frame = patients()
    frame.to_csv("a.csv", index=False)
    unscaled = {} if name.endswith(("forest", "tree", "bayes")) else {"scale": False}
    if name == "svm_poly":
        unscaled["C"] = 1e-12
    model = selbench.fit(
        dataset={"name": "file", "path": tmp_path / "a.csv", "target": "disease"},
        selector=PANEL,
        classifier=CLASSIFIERS[name] | unscaled,
        store=tmp_path / "store",
        out="m.model",
        **QUICK,
    )
    content = b"".join(members("m.model").values())
    values = frame.chol
    held = sum(np.float64(v).tobytes() in content or repr(v).encode() in content for v in values)
    needs_rows = name in ("knn", "svm_rbf", "svm_poly", "svm_sigmoid")
    assert (held > 0) == model.card["holds_training_rows"] == needs_rows
    assert any("holds" in note for note in model.card["notes"]) == needs_rows
    assert len(content) < 12_000 or needs_rows or "forest" in name
    for secret in (*frame.mrn, "secret annex", "noise", str(tmp_path)):
        assert secret.encode() not in content


def test_coefficients_are_in_the_users_units():
    frame = patients().dropna()
    model = fit(
        frame,
        classifier={"name": "logistic", "C": 1e9},
        selector={"name": "fixed", "features": ["age", "chol"]},
    )
    theirs = LogisticRegression(C=1e9, solver="newton-cholesky", tol=1e-10).fit(
        frame[["age", "chol"]], frame.disease == "ill"
    )
    np.testing.assert_allclose(
        list(model.card["coefficients"]["ill"].values()), theirs.coef_[0], rtol=1e-3
    )
    assert model.card["intercepts"]["ill"] == pytest.approx(theirs.intercept_[0], rel=1e-3)


@pytest.mark.parametrize(
    "classifier",
    ["lda", pytest.param(LogisticRegression(solver="newton-cholesky"), marks=pytest.mark.slow)],
    ids=["lda", "outside"],
)
def test_the_cards_coefficients_give_the_probabilities(classifier):
    frame = patients(classes=("well", "ill", "worse"))
    model, rows = fit(frame, classifier=classifier), frame.dropna()
    terms = pd.get_dummies(rows[model.features], prefix_sep=" = ", dtype=float)
    card = model.card
    odds = np.exp(terms @ pd.DataFrame(card["coefficients"]) + pd.Series(card["intercepts"]))
    shares = odds.div(odds.sum(axis=1), axis=0)[model.classes_]
    np.testing.assert_allclose(model.predict_proba(rows), shares, atol=1e-9)


@pytest.mark.parametrize("name", ["tree", "naive_bayes"])
def test_importances_find_the_feature_that_matters(name):
    frame = patients()
    frame["chol"] += 100 * (frame.disease == "ill")
    importances = fit(frame, classifier=name, selector="none").card["importances"]
    assert max(importances, key=importances.get) == "chol"
    assert sum(importances.values()) == pytest.approx(1)


@pytest.mark.slow
def test_a_model_takes_a_polars_frame_as_it_takes_a_pandas_one():
    import polars as pl

    model, test = fit(patients()), patients(40, seed=1)
    shares = model.predict_proba(test)
    np.testing.assert_array_equal(model.predict_proba(pl.from_pandas(test)), shares)


def test_a_loaded_model_is_a_scikit_learn_classifier():
    train, test = patients(classes=(7, 3)), patients(40, seed=1, classes=(7, 3))
    fit(train, threshold=0.2).save("m.model")
    model = pickle.loads(pickle.dumps(selbench.load_model("m.model")))
    assert is_classifier(model)
    assert model.classes_.tolist() == [3, 7]
    shares = model.predict_proba(test)
    np.testing.assert_array_equal(model.predict(test), np.where(shares[:, 0] >= 0.2, 3, 7))
    wanted = roc_auc_score(test.disease == 7, shares[:, 1])
    assert get_scorer("roc_auc")(model, test, test.disease) == wanted > 0.8
    for form in (
        test[model.features].to_numpy(),
        test.astype({"pain": "category"}),
    ):
        np.testing.assert_array_equal(model.predict_proba(form), shares)
    with pytest.warns(selbench.Remark, match="pain"):
        model.predict(test.assign(pain="burning"))
    with pytest.raises(UserError, match="is fitted"):
        model.fit(train, train.disease)


def test_arrays_go_by_position():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 5)), np.arange(60) % 2
    X[:, 3] += 9 * y
    model = fit(X, y, selector={"name": "top_k", "k": 1}, dataset__groups=np.arange(60) // 3)
    assert model.score(X, y) == model.score(X[:, [3]], y) == 1
    with pytest.raises(UserError, match="has 4 columns"):
        model.predict(X[:, 1:])

"""The compiled classifiers against scikit-learn's."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.estimator_checks import parametrize_with_checks

import selbench
import selbench_plugins
from conftest import data, outer_splits, run, sweep
from selbench_plugins.estimators import ForestClassifier, KMeansClassifier


@pytest.mark.parametrize("name", ["heart", "wine", "vehicle", "sonar"])
@pytest.mark.parametrize("seed", range(3))
def test_kmeans_ends_where_scikit_learns_does(name, seed):
    found = data(name)
    rows = np.random.default_rng(seed).choice(found.n_rows, found.n_classes, replace=False)
    X = found.X + np.random.default_rng(0).normal(0, 1e-3, found.X.shape)
    ours = KMeansClassifier(scale=False, init_rows=rows + 1).fit(X, found.y)
    theirs = KMeans(found.n_classes, init=X[rows], n_init=1, tol=0).fit(X)
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-8)
    np.testing.assert_array_equal(ours.predict(X), found.y[rows][theirs.labels_])


def test_kmeans_refills_an_empty_cluster():
    X, y = np.array([[0.0], [0], [0.1], [9], [9.2]]), np.array([0, 1, 0, 1, 1])
    model = KMeansClassifier(scale=False, init_rows=[1, 2], label="majority").fit(X, y)
    np.testing.assert_allclose(model.cluster_centers_.ravel(), [0.1 / 3, 9.1])
    assert KMeansClassifier().fit(np.ones((4, 2)), [0, 1, 1, 1]).predict([[1, 1]]) == [1]


def has_a_tied_split(tree, X, y):
    """Say, by brute force, whether the two best cuts of any inner node are equally good."""
    weights = np.eye(y.max() + 1)[y] * compute_sample_weight(tree.class_weight, y)[:, None]
    reaching, leaf = tree.decision_path(X).toarray().T > 0, tree.min_samples_leaf
    for rows in reaching[tree.tree_.children_left >= 0]:
        left = weights[rows][X[rows].argsort(axis=0)].cumsum(axis=0)
        sides = np.array([left, left[-1] - left])[:, leaf - 1 : rows.sum() - leaf]
        purity = np.sort(((sides**2).sum(axis=3) / sides.sum(axis=3)).sum(axis=0), axis=None)
        if purity[-1] - purity[-2] < 1e-9:
            return True
    return False


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize(
    "options",
    [{"max_depth": 3}, {"min_samples_leaf": 25}, {"max_depth": 4, "class_weight": "balanced"}],
)
def test_one_tree_is_scikit_learns_where_no_split_ties(classes, options):
    compared = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X, probe = rng.standard_normal((2, 5000 if seed == 0 else 600, 4)).astype(np.float32)
        y = np.digitize(X @ [1, -1, 0.5, 0] + rng.normal(0, 2, len(X)), np.arange(classes - 1))
        theirs = DecisionTreeClassifier(random_state=0, **options).fit(X, y)
        if has_a_tied_split(theirs, X, y):
            continue
        ours = ForestClassifier(1, max_features=None, bootstrap=False, **options).fit(X, y)
        np.testing.assert_allclose(ours.predict_proba(probe), theirs.predict_proba(probe))
        np.testing.assert_allclose(
            ours.feature_importances_, theirs.feature_importances_, atol=1e-9
        )
        compared += 1
    assert compared >= 3


@pytest.mark.parametrize("values", [6, 10_000])
@pytest.mark.parametrize("classes", [9, 150])
def test_the_first_cut_among_many_classes_is_scikit_learns(classes, values):
    rng = np.random.default_rng(classes)
    y = np.arange(900) % classes
    X = rng.random((900, 5)) + rng.random((classes, 5))[y]
    X = (X * values / 2).astype(int)
    theirs = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y)
    ours = ForestClassifier(1, max_features=None, bootstrap=False, max_depth=1).fit(X, y)
    assert not has_a_tied_split(theirs, X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_a_full_tree_fits_its_rows():
    found = data("vehicle")
    tree = ForestClassifier(1, bootstrap=False).fit(found.X, found.y)
    assert tree.score(found.X, found.y) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["heart", "pima", "sonar", "ionosphere", "breast_w", "wdbc", "vehicle", "glass", "wine"]
)
def test_the_forest_scores_within_a_point_of_scikit_learns(name):
    both = ["random_forest", "sklearn_forest"]
    # On some 200 rows one seed's gap has an sd of up to 1.7 points, so it takes more seeds.
    seeds = range(25 if name in ("heart", "sonar", "glass", "wine") else 5)
    results = sweep(
        dataset=name, selector="none", classifier=both, protocol__folds=5, seed=seeds
    ).results
    for metric in ("accuracy", "roc_auc"):
        ours, theirs = np.reshape([r.estimate(metric).mean for r in results], (2, -1)).mean(axis=1)
        assert abs(ours - theirs) < 0.01


@pytest.mark.slow
def test_out_of_bag_scores_and_importances_are_like_scikit_learns():
    found = data("heart")
    ours, theirs = (
        cls(1500, oob_score=True, random_state=0).fit(found.X, found.y)
        for cls in (ForestClassifier, RandomForestClassifier)
    )
    assert abs(ours.oob_decision_function_ - theirs.oob_decision_function_).mean() < 0.03
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.015)


def test_the_forests_two_paths_agree():
    split = selbench.prepare(
        data("wine"), selbench.Split(np.arange(0, 178, 2), np.arange(1, 178, 2)), seed=7
    )
    mask = np.arange(13) % 3 > 0
    batch = selbench_plugins.selbench_classifiers()["random_forest"]().batch(split)(mask[None])[0]
    alone = ForestClassifier(random_state=7).fit(split.train[:, mask], split.y)
    np.testing.assert_array_equal(batch, alone.predict_proba(split.test[:, mask]))


@pytest.mark.parametrize("name", ["wdbc", "wine"])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("knn", KNeighborsClassifier()),
        (
            {"name": "knn", "k": 4, "weights": "distance"},
            KNeighborsClassifier(4, weights="distance"),
        ),
        ({"name": "knn", "k": 2, "distance": "cityblock"}, KNeighborsClassifier(2, p=1)),
        ("naive_bayes", GaussianNB()),
        ("logistic", LogisticRegression(solver="newton-cg", tol=1e-12)),
        ("svm", SVC()),
    ],
    ids=str,
)
def test_classifiers_predict_what_a_scaled_pipeline_does(name, ours, theirs):
    found = data(name)
    result = run(dataset=name, selector="none", classifier=ours, protocol__folds=20)
    for (train, test), predictions in list(
        zip(outer_splits(result), result.predictions, strict=True)
    )[:4]:
        model = make_pipeline(StandardScaler(), theirs).fit(found.X[train], found.y[train])
        if hasattr(model, "predict_proba"):
            np.testing.assert_allclose(
                predictions.probabilities[0], model.predict_proba(found.X[test]), atol=1e-6
            )
        else:
            np.testing.assert_array_equal(predictions.labels[0], model.predict(found.X[test]))


def test_naive_bayes_counts_categories():
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    X = (rng.integers(3, size=(200, 4)) + y[:, None] * rng.integers(2, size=(200, 4))) % 3
    found = selbench.Dataset.from_labels(
        "c", X, y, categories=dict.fromkeys(range(4), ("a", "b", "c"))
    )
    result = run(found, selector="none", classifier="naive_bayes", protocol="split")
    ((train, test),) = outer_splits(result)
    expected = CategoricalNB().fit(X[train], y[train]).predict_proba(X[test])
    np.testing.assert_allclose(result.predictions[0].probabilities[0], expected)


@pytest.mark.parametrize("coding", [(0, 1), (1, 0)])
def test_a_flag_in_just_a_tenth_of_a_class_is_not_rare_however_it_is_coded(coding):
    y, marked = np.arange(60) // 30, np.r_[np.arange(30) < 3, np.arange(30) < 15]
    X = np.where(marked, *coding)[:, None] * 1.0
    split = selbench.PreparedSplit(X, y, X, 2, np.arange(1), np.zeros(1, bool), 0)
    predict = selbench_plugins.selbench_classifiers()["naive_bayes"]().batch(split)
    expected = GaussianNB().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(predict(np.ones((1, 1), bool))[0], expected, atol=1e-6)


@parametrize_with_checks(
    [
        ForestClassifier(10),
        KMeansClassifier(),
        selbench.FeatureSelector("sequential", "naive_bayes", budget=20),
    ]
)
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
def test_every_cached_kernel_runs_in_a_process_that_never_readies_the_compiler():
    code = """
        import sys, selbench
        work = [{"classifier": c} for c in ("tree", "knn", "kmeans", "logistic", "lda", "svm")]
        work += [{"selector": s} for s in ("lasso", {"name": "boruta", "rounds": 2})]
        for ranker in ("mrmr", "relieff", "mutual_information"):
            work.append({"selector": {"name": "top_k", "k": 2, "ranker": ranker}})
        quick = {"selector": "none", "classifier": "naive_bayes", "protocol": "split", "workers": 1}
        print([selbench.run(dataset="wine", **quick | own).score.mean for own in work])
        print("numba.np.arraymath" in sys.modules)
    """
    command = [sys.executable, "-c", textwrap.dedent(code)]
    first, again = (subprocess.check_output(command, text=True).splitlines() for _ in range(2))
    assert again == [first[0], "False"]


@pytest.mark.slow
def test_a_read_only_install_compiles_once_and_says_so(tmp_path):
    site = tmp_path / "site"
    shutil.copytree(
        Path(selbench_plugins.__file__).parent,
        site / "selbench_plugins",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    # Not even root can make a folder where a file is.
    (site / "selbench_plugins/classifiers/__pycache__").touch()
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")])),
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    env.pop("NUMBA_CACHE_DIR", None)
    command = [
        sys.executable,
        "-m",
        "selbench",
        "selector=random",
        "budget=5",
        "classifier=knn",
        "workers=2",
        "store=null",
    ]
    said = [
        subprocess.run(command, env=env, capture_output=True, text=True, check=True).stderr
        for _ in range(2)
    ]
    assert [text.count("Compiling k-NN") for text in said] == [1, 0]


@pytest.mark.parametrize(
    "wrong",
    [
        ForestClassifier(0),
        ForestClassifier(max_features=1.5),
        ForestClassifier(max_depth=2.5),
        ForestClassifier(class_weight="even"),
        KMeansClassifier(distance="cosine"),
    ],
    ids=str,
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(ValueError, match=r"of \w+Classifier must be"):
        wrong.fit(np.eye(4), [0, 1, 0, 1])

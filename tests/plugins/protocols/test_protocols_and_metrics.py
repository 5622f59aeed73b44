from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn import metrics as sk

import selbench
import selbench_plugins
from conftest import data, run, sweep

QUICK = {"selector": "none", "classifier": "naive_bayes"}


def rows_of(result):
    return [fold.test_rows.tolist() for fold in result.folds]


@pytest.mark.parametrize("name", ["heart", "glass"])
def test_cv_tests_each_row_once_a_repeat_with_even_classes(name):
    found, result = data(name), run(dataset=name, protocol__repeats=2, **QUICK)
    for folds in (rows_of(result)[:10], rows_of(result)[10:]):
        assert sorted(row for fold in folds for row in fold) == list(range(found.n_rows))
        counts = np.array([np.bincount(found.y[fold], minlength=found.n_classes) for fold in folds])
        assert np.ptp(counts, axis=0).max() <= 1
        assert np.ptp(counts.sum(axis=1)) <= 1
    assert rows_of(result)[:10] != rows_of(result)[10:]
    assert rows_of(result)[:10] == rows_of(
        run(dataset=name, selector="entropy_forward", classifier="knn")
    )


@pytest.mark.parametrize("share", [0.1, 0.66, 0.95])
def test_a_split_has_the_share_asked_for_of_each_class(share):
    found = data("vehicle")
    (test,) = rows_of(run(dataset="vehicle", protocol={"name": "split", "train": share}, **QUICK))
    assert len(test) == 846 - round(846 * share)
    assert abs(np.bincount(found.y[test]) - (1 - share) * found.class_counts).max() <= 1


def test_the_bootstrap_leaves_out_about_37_percent():
    sizes = list(map(len, rows_of(run(protocol="bootstrap", **QUICK))))
    assert np.mean(sizes) / 270 == pytest.approx(np.exp(-1), abs=0.015)


def reference(name, truth, labels, shares, positive):
    k = shares.shape[1]
    classes = [positive] if k == 2 else range(k)
    each = {
        "sensitivity": lambda c: sk.recall_score(truth == c, labels == c),
        "specificity": lambda c: sk.recall_score(truth != c, labels != c),
        "precision": lambda c: sk.precision_score(truth == c, labels == c, zero_division=0),
        "npv": lambda c: sk.precision_score(truth != c, labels != c, zero_division=0),
        "f1": lambda c: sk.f1_score(truth == c, labels == c),
        "roc_auc": lambda c: sk.roc_auc_score(truth == c, shares[:, c]),
        "pr_auc": lambda c: sk.average_precision_score(truth == c, shares[:, c]),
    }
    whole = {
        "accuracy": partial(sk.accuracy_score, truth, labels),
        "balanced_accuracy": partial(sk.balanced_accuracy_score, truth, labels),
        "mcc": partial(sk.matthews_corrcoef, truth, labels),
        "log_loss": partial(sk.log_loss, truth, shares),
        "brier": partial(sk.brier_score_loss, truth, shares),
    }
    return whole[name]() if name in whole else np.mean([each[name](c) for c in classes])


@pytest.mark.parametrize(("name", "metric"), selbench_plugins.selbench_metrics().items())
@pytest.mark.parametrize("k", [2, 4])
def test_metrics_equal_scikit_learns(name, metric, k):
    rng = np.random.default_rng(k)
    truth = np.r_[np.arange(k), rng.integers(k, size=40)]
    votes = rng.multinomial(5, np.ones(k) / k, size=(6, len(truth)))
    votes[0] = 5 * np.eye(k)[0]
    shares, labels = votes / 5, votes.argmax(axis=2)
    ours = metric().score(selbench.Predictions(truth, labels, shares, 1))
    assert ours == pytest.approx(
        [reference(name, truth, *pair, 1) for pair in zip(labels, shares, strict=True)]
    )


@pytest.mark.parametrize(
    ("name", "theirs"), [("precision", sk.precision_score), ("f1", sk.f1_score)]
)
def test_calling_a_class_that_no_test_row_has_counts_against_a_mean(name, theirs):
    truth, labels = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 2, 1, 1, 2])
    found = selbench.Predictions(truth, labels[None], np.eye(3)[labels][None], 0)
    ours = selbench_plugins.selbench_metrics()[name]().score(found)
    assert ours == pytest.approx(theirs(truth, labels, average="macro"))


def test_a_metric_that_a_fold_cannot_define_is_pooled():
    heart, result = data("heart"), run(protocol="loo", **QUICK)
    shares = np.array([p.probabilities[0, 0] for p in result.predictions])
    for name in ("roc_auc", "f1", "mcc", "sensitivity"):
        found = result.estimate(name)
        assert found.pooled
        assert found.low < found.mean < found.high
        assert found.mean == pytest.approx(
            reference(name, heart.y, shares.argmax(axis=1), shares, heart.positive)
        )


def test_the_search_minimises_a_loss():
    result = run(
        selector="random", budget=40, classifier="naive_bayes", metric="log_loss", protocol="split"
    )
    assert result.search_score == result.traces()[0].scores.min()


@pytest.mark.parametrize("names", [("z", "a"), ("0", "1"), ("None", "x")])
def test_renaming_the_labels_changes_nothing(names):
    heart = data("heart")
    settings = {
        "selector": "entropy_forward",
        "classifier": {"name": "knn", "k": 4},
        "metric": "f1",
    }
    renamed = run(
        heart.X, np.array(names)[heart.y], dataset__positive=names[heart.positive], **settings
    )
    original = run(**settings)
    assert rows_of(renamed) == rows_of(original)
    assert [fold.metrics for fold in renamed.folds] == [fold.metrics for fold in original.folds]


def rare_pima():
    pima = data("pima")
    rows = np.sort(np.r_[np.flatnonzero(pima.y == 0)[:40], np.flatnonzero(pima.y == 1)])
    return replace(pima, name="rare", X=pima.X[rows], y=pima.y[rows])


def test_a_default_run_finds_the_rare_class():
    result = run(rare_pima())
    assert result.manifest.metric == "balanced_accuracy"
    assert result.estimate("sensitivity").mean > 0.5
    assert all(
        word in selbench.render(result)
        for word in ("sensitivity", "specificity", "called positive")
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "classifier", ["knn", "kmeans", "logistic", "svm", "naive_bayes", "sklearn_forest"]
)
def test_other_classifiers_find_the_rare_class_too(classifier):
    auto, plain = sweep(
        rare_pima(),
        selector="none",
        classifier=classifier,
        threshold=["auto", "none"],
        protocol__folds=4,
    ).results
    assert auto.estimate("sensitivity").mean > plain.estimate("sensitivity").mean
    assert auto.score.mean > max(plain.score.mean, 0.5)


def test_thresholds_and_class_weights():
    settings = {"selector": "none", "classifier": "logistic", "metric": "balanced_accuracy"}
    plain, tuned, fixed = sweep(rare_pima(), threshold=["none", "tuned", 0.1], **settings).results
    weighted = run(rare_pima(), threshold="none", classifier__class_weight="balanced", **settings)
    assert min(tuned.score.mean, weighted.score.mean) > plain.score.mean + 0.08
    for predictions in fixed.predictions:
        assert ((predictions.labels == 0) == (predictions.probabilities[..., 0] >= 0.1)).all()

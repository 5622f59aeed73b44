"""Selectors, classifiers and protocols go together, or say why they do not."""

import numpy as np
import pytest

import selbench
from conftest import SELECTORS, run, selector_id, sweep


def awkward(features):
    rng = np.random.default_rng(1)
    y = np.r_[np.arange(21) % 2, 2, 2, 2]
    X = np.c_[y + rng.normal(size=24), rng.integers(3, size=24), np.ones(24), np.full(24, np.nan)]
    X[rng.random(X.shape) < 0.15] = np.nan
    categories = {1: ("a", "b", "c")} if features > 1 else {}
    return selbench.Dataset.from_labels(
        "awkward", X[:, :features], y, categories=categories, given_folds=np.arange(24) % 2
    )


CLASSIFIERS = [
    *("kmeans", "knn", "naive_bayes", "logistic", "svm", "lda", "tree"),
    *({"name": name, "trees": 2} for name in ("random_forest", "sklearn_forest")),
    {"name": "sklearn", "estimator": "sklearn.naive_bayes.BernoulliNB"},
]
PROTOCOLS = [
    {"name": "cv", "folds": 2},
    "split",
    {"name": "bootstrap", "repeats": 2},
    "given",
    "resubstitution",
]
SMALL = {"budget": 2, "inner__folds": 2}


def is_sound(result):
    return 0 <= result.score.low <= result.score.mean <= result.score.high <= 1


@pytest.mark.parametrize("at", range(len(SELECTORS)), ids=list(map(selector_id, SELECTORS)))
def test_every_pair_of_choices_runs_on_awkward_data(at):
    """Five protocols and two tables take turns, so that each choice meets each of another kind."""
    for turn, classifier in enumerate(CLASSIFIERS, at):
        choices = {"classifier": classifier, "protocol": PROTOCOLS[turn % 5]}
        assert is_sound(run(awkward((4, 1)[turn % 2]), selector=SELECTORS[at], **choices, **SMALL))


@pytest.mark.slow
@pytest.mark.parametrize("selector", SELECTORS, ids=selector_id)
def test_every_combination_runs_on_awkward_data(selector):
    small = SMALL | {"dataset": [awkward(4), awkward(1)], "selector": selector}
    for outcome, count in (
        (sweep(classifier=CLASSIFIERS, protocol=PROTOCOLS, **small), 100),
        (sweep(classifier="knn", protocol="loo", **small), 2),
    ):
        assert (outcome.failures, outcome.skipped, len(outcome.results)) == ([], [], count)
        assert all(map(is_sound, outcome.results))


def test_unfit_combinations_are_skipped_with_their_reasons():
    outcome = sweep(
        selector="random",
        budget=2,
        classifier=["knn", "random_forest"],
        inner="oob",
        protocol=["split", "given"],
    )
    assert len(outcome.results) == 1
    assert {entry.reason.split()[0] for entry in outcome.skipped} == {"inner=oob", "protocol=given"}

"""ANOVA, ReliefF, mRMR and information gain, against other libraries and a textbook."""

import numpy as np
import pytest
from sklearn.feature_selection import f_classif
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import StandardScaler

import selbench
from conftest import (
    ALL_ROWS,
    data,
    run,
)


def merits(dataset, ranker):
    return (
        run(
            dataset,
            selector={"name": "top_k", "k": 1, "ranker": ranker},
            classifier="naive_bayes",
            **ALL_ROWS,
        )
        .traces()[0]
        .ranking
    )


@pytest.mark.parametrize("name", ["wdbc", "vehicle"])
def test_anova_gives_scikit_learns_f(name):
    found = data(name)
    X = np.c_[found.X, np.full(found.n_rows, 0.1), found.y / 3]
    *ours, constant, perfect = merits(selbench.Dataset.from_labels(name, X, found.y), "anova")
    assert ours == pytest.approx(f_classif(found.X, found.y)[0], abs=1e-8)
    assert (constant, perfect) == (0, 1e12)


def test_relieff_weighs_as_skrebate_does():
    from skrebate import ReliefF

    rng = np.random.default_rng(0)
    X = rng.random((120, 8))
    y = ((X[:, 0] > 0.5) ^ (X[:, 1] > 0.5)).astype(int)
    ours = merits(selbench.Dataset.from_labels("xor", X, y), "relieff")
    theirs = ReliefF(n_neighbors=10).fit(X, y).feature_importances_
    assert set(np.argsort(ours)[-2:]) == {0, 1}
    assert np.corrcoef(ours, theirs)[0, 1] > 0.97


def test_mrmr_follows_its_definition():
    found = data("wine")
    z = StandardScaler().fit_transform(found.X)
    bins, order = (z > -0.5).astype(int) + (z > 0.5), []
    while len(order) < 13:
        worth = {
            j: mutual_info_score(bins[:, j], found.y)
            - np.mean([mutual_info_score(bins[:, j], bins[:, i]) for i in order] or 0)
            for j in range(13)
            if j not in order
        }
        order.append(max(worth, key=worth.get))
    assert np.argsort(-merits(found, "mrmr")).tolist() == order


def test_gain_and_gain_ratio_on_quinlans_weather_data():
    outlook, windy, play = "ssorrrossrsoor", "ftfffttfffttft", "nnyyynynyyyyyn"
    found = selbench.dataset_of({"outlook": list(outlook), "windy": list(windy)}, list(play))
    assert merits(found, "information_gain") == pytest.approx([0.247, 0.048], abs=1e-3)
    assert merits(found, "gain_ratio") == pytest.approx([0.156, 0.049], abs=1e-3)

"""Oversampled rows are found, and real rows that look like them are kept."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.neighbors import NearestNeighbors

import selbench
from conftest import run
from screened import KNN, independent, keel, said
from selbench import dataset_of


def oversampled(table, reach=(0, 1), across_classes=False):
    """Fill up each class with rows on the lines from its rows to their nearest neighbours."""
    rng, parts = np.random.default_rng(1), [table]
    numbers = list(table.filter(regex="^x"))
    for _, own in table.groupby("outcome"):
        pool = (table if across_classes else own)[numbers].to_numpy()
        near = NearestNeighbors(n_neighbors=6).fit(pool).kneighbors(own[numbers].to_numpy())[1]
        count = table["outcome"].value_counts().max() - len(own)
        base = rng.integers(len(own), size=count)
        new, toward = own.iloc[base].copy(), pool[near[base, rng.integers(1, 6, count)]]
        new[numbers] += rng.uniform(*reach, (count, 1)) * (toward - new[numbers])
        parts.append(new)
    return pd.concat(parts, ignore_index=True).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    ("digits", "how", "most_wrong"),
    [
        (15, {}, 0),
        (3, {}, 0.02),
        (1, {}, 0.1),
        (4, {"reach": (-0.5, 1)}, 0.1),
        (4, {"reach": (0, 0.5), "across_classes": True}, 0.02),
    ],
)
def test_interpolated_rows_are_left_out(digits, how, most_wrong):
    real = independent(300, 12, rare=0.15)
    real = real.assign(sex=["F", "M", "M"] * 100, ward=np.arange(300) % 9)
    real.loc[real.index[real["outcome"] == 0][:70], "outcome"] = 2
    table = oversampled(real, **how).round(digits)
    # SMOTE for mixed data gives a new row the commonest category among the neighbours.
    table.loc[table.index >= 300, "ward"] = 4
    found = dataset_of(table)
    kept, wanted = (set(map(tuple, X[:, :12])) for X in (found.X, real.round(digits).to_numpy()))
    assert len(kept ^ wanted) <= most_wrong * (len(table) - len(real))
    assert "dataset.grouping=false" in said(found)
    assert dataset_of(table, grouping=False).n_rows == len(table)


def test_oversampled_noise_scores_as_noise():
    table = oversampled(independent(300, 12, rare=0.1))
    assert run(dataset_of(table), metric="balanced_accuracy", **KNN).score.low < 0.5
    assert run(dataset_of(table, grouping=False), **KNN).score.low > 0.7


def test_real_rows_that_lie_on_lines_are_kept():
    rng = np.random.default_rng(0)
    grid, t = np.indices((8, 8, 8)).reshape(3, -1).T * 2.5, rng.uniform(0, 3, 600)
    tables = [
        (grid, grid.sum(axis=1) > 35),
        (rng.integers(30, size=(600, 3)), np.arange(600) % 2),
        (rng.normal(size=(600, 2)).round(3), rng.random(600) < 0.1),
        (np.column_stack([t, 1.8 * t + 32, t**2, np.sin(t), np.exp(t)]).round(4), t > 1),
        *(load(return_X_y=True) for load in (load_iris, load_wine, load_digits)),
    ]
    for X, y in tables:
        assert dataset_of(X, y).n_rows == len(y)


@pytest.mark.parametrize(
    ("name", "rows"),
    [("page-blocks", 5472), ("page-blocks0", 5472), ("kddcup-guess_passwd_vs_satan", 1642)],
)
def test_public_tables_whose_columns_follow_from_one_count_keep_their_rows(name, rows):
    """A ruled line on a page is one pixel high and all black; each login adds one to a count."""
    found = keel(name)
    assert found.n_rows == rows
    largest, second = np.argsort(-found.class_counts)[:2]
    others = np.flatnonzero(found.y == largest)[: found.class_counts[second]]
    even = found.take(np.r_[others, np.flatnonzero(found.y == second)])
    assert dataset_of(even.X, even.y).n_rows == even.n_rows


def test_a_mixture_design_is_kept():
    """Each blend has equal shares of some ingredients, so many lie between two others."""
    used = np.indices([2] * 7).reshape(7, -1).T[1:]
    shares = (used / used.sum(axis=1, keepdims=True)).round(3)
    assert dataset_of(shares, np.arange(127) % 9 == 0).n_rows == 127


def answers(rng, rows=400):
    """Return a few small whole numbers for each row, and a rare class that they say nothing of."""
    return rng.integers(4, size=(rows, 5)).astype(float), (np.arange(rows) % 5 == 0).astype(int)


@pytest.mark.parametrize("ratio", [0.5, 1.0])
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_unrounded_rows_among_whole_numbers_are_left_out(ratio, precision):
    real, y = answers(np.random.default_rng(0))
    X, y = SMOTE(sampling_strategy=ratio, random_state=0).fit_resample(real.astype(precision), y)
    found = dataset_of(X, y)
    is_made = (X.round() != X).any(axis=1)
    assert is_made.sum() > 0.9 * (len(X) - len(real))
    assert (found.X.round() != found.X).any(axis=1).sum() <= 0.02 * is_made.sum()
    assert set(map(tuple, real)) <= set(map(tuple, found.X))


def test_made_rows_are_found_though_the_largest_values_are_whole():
    rng = np.random.default_rng(0)
    y = (np.arange(400) % 4 == 0).astype(int)
    real = (rng.normal(60, 12, (400, 5)) - 15 * y[:, None]).round()
    X, y = SMOTE(sampling_strategy=0.5, random_state=0).fit_resample(real, y)
    assert abs(dataset_of(X.round(2), y).n_rows - 400) <= 5


def test_real_rows_with_many_decimals_are_kept():
    rng = np.random.default_rng(0)
    y = (np.arange(600) % 3 == 0).astype(int)
    whole, some = rng.normal(170, 15, (600, 6)).round(), rng.random((600, 1)) < 0.4
    noise, first_two = rng.random((600, 6)), np.arange(6) < 2
    some_ill = some & (y[:, None] == 1)
    tables = {
        "filled in": whole + noise * (rng.random((600, 6)) < 0.1),
        "filled in, among answers": whole % 4 + noise * (rng.random((600, 6)) < 0.05),
        "filled in, for the ill alone": whole + noise * some_ill * (np.arange(6) == 0),
        "a dose that no control gets": np.where(first_two, noise * some_ill, whole),
        "converted from pounds": np.where(first_two & some_ill, whole * 0.45359237, whole),
        "vast": (whole + noise) * 1e305,
        "a finer instrument": whole + noise.round(2) * some_ill,
    }
    for name, X in tables.items():
        assert dataset_of(X, y).n_rows == 600, name


def test_the_commonest_answers_are_no_copies_but_oversampled_ones_are():
    rng = np.random.default_rng(0)
    party = rng.integers(2, size=500)
    # Most vote with their party nearly always, and some go their own way.
    strays = rng.random((500, 16)) < rng.choice([0.03, 0.3], (500, 1))
    votes = (party[:, None] ^ strays).astype(float)
    assert selbench.dataset_of(votes, party).groups is None
    rows = np.r_[np.arange(500), rng.choice(np.flatnonzero(party), 150)]
    assert selbench.dataset_of(votes[rows], party[rows]).groups is not None


def test_a_few_copies_count_where_they_are_a_share_of_the_table_and_no_chance():
    def with_copies(table, count):
        return dataset_of(pd.concat([table, table[:count]], ignore_index=True))

    for count in (1, 4):
        groups = with_copies(independent(40), count).groups
        assert groups.tolist() == [*range(40), *range(count)]
    assert with_copies(independent(500), 4).groups is None
    # Three flowers are measured alike in the UCI copy of the iris data.
    assert with_copies(load_iris(as_frame=True).frame, 2).groups is None


@pytest.mark.parametrize(
    ("real", "wanted"), [((100, 100), (21_000, 21_000)), ((300, 300), (21_000, 300))]
)
def test_a_large_oversampled_class_is_refused_though_no_other_shows_what_is_real(real, wanted):
    y = np.repeat([0, 1], real)
    X = np.random.default_rng(0).normal(size=(len(y), 10))
    X, y = SMOTE(sampling_strategy=dict(enumerate(wanted)), random_state=0).fit_resample(X, y)
    with pytest.raises(selbench.UserError, match="made by interpolation"):
        dataset_of(X.round(4), y)


def test_a_large_class_along_one_curve_or_line_is_kept():
    rng = np.random.default_rng(0)
    t, accounts = rng.uniform(0, 3, 42_000), rng.lognormal(8, 1, (42_000, 4)).round(2)
    # An account that is emptied into a new one has a single amount, in three columns.
    accounts[::2] = accounts[::2, :1] * [1, 1, 0, 1]
    for X in (np.column_stack([t, t**2, np.sin(t), np.exp(t)]).round(6), accounts):
        assert dataset_of(X, np.arange(42_000) < 21_000).n_rows == 42_000

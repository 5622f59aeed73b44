"""Dates put rows in order, and rows that are alike in time stay together."""

import numpy as np
import pandas as pd
import pytest

import selbench
from conftest import read, run
from screened import KNN, frame, independent, said, warnings_of
from selbench import dataset_of


def drifting(rows=200):
    rng = np.random.default_rng(0)
    spells = np.repeat(rng.permutation(rows // 10) % 2, 10)
    days = pd.date_range("2020-01-01", periods=rows)
    table = frame(rng.normal(size=(rows, 4)).cumsum(axis=0), outcome=spells, day=days)
    return table.sample(frac=1, random_state=0, ignore_index=True)


def test_rows_alike_in_time_are_split_by_stretches():
    table = drifting()
    for found in (
        dataset_of(table),
        dataset_of(table, drop=["day"]),
        dataset_of(table.set_index("day")),
    ):
        in_time = found.groups[np.argsort(table["day"])]
        assert np.count_nonzero(np.diff(in_time)) == found.groups.max() == 9
    assert run(found, **KNN).score.low < 0.5
    assert run(dataset_of(table, grouping=False), **KNN).score.low > 0.65


@pytest.mark.parametrize("shift", [0, 10])
def test_cuts_neither_all_split_spells_nor_all_fall_between_them(shift):
    table = drifting().sort_values("day")
    table["outcome"] = (np.arange(200) + shift) // 20 % 2
    found = dataset_of(table)
    cuts = np.flatnonzero(np.diff(found.groups))
    assert np.count_nonzero(found.y[cuts] == found.y[cuts + 1]) in (4, 5)
    assert 0.2 < run(found, **KNN).score.mean < 0.8


def test_stretches_of_time_keep_a_patient_whole():
    table = drifting().sort_values("day").assign(patient_id=np.arange(200) // 3)
    found = dataset_of(table)
    assert found.groups.max() + 1 == 10
    assert pd.Series(found.groups).groupby(np.arange(200) // 3).nunique().max() == 1


def test_dates_alone_make_no_groups():
    born = pd.Timestamp("1940-01-01") + pd.to_timedelta(np.arange(300) * 61, "D")
    table = independent().assign(born=born, age=2020 - born.year)
    table["outcome"] = (table["age"] + 20 * table["x0"] > 55).astype(int)
    assert dataset_of(table).groups is None


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d %b %Y", "%Y/%m/%d", None]
)
def test_dates_put_the_rows_in_order(form):
    table = drifting()
    days = table["day"]
    table["day"] = days.dt.strftime(form) if form else (days - pd.Timestamp("1899-12-30")).dt.days
    for options in [{"time": "day"}, {}] if form else [{"time": "day"}]:
        found = read("t.csv", table.to_csv(index=False), **options)
        assert np.argsort(found.times).tolist() == np.argsort(days).tolist()
        assert "day" not in found.features


def test_temporal_tests_on_the_later_dates():
    table = drifting()
    folds = run(dataset_of(table), protocol="temporal", **KNN).folds
    tested = np.concatenate([fold.test_rows for fold in folds])
    assert set(tested) == set(table.nlargest(100, "day").index)


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/02/2020", "02/01/2020"], "whether the day or the month"),
        (["13/02/2020", "02/13/2020"], "has both"),
        (["2020-01-01", "2020-01-02", "2020-01-03", "2020-02-30"], '"2020-02-30" is no date'),
        (["2020-01-01", "soon"], '"soon" is no date'),
        (["2020-01-01", ""], "every row needs a date"),
    ],
)
def test_dates_that_cannot_be_ordered_are_refused(dates, message):
    with pytest.raises(selbench.UserError, match=message):
        dataset_of(independent(40).assign(day=np.resize(dates, 40)), time="day")


def _in_order(found, days):
    return (
        np.count_nonzero(np.diff(found.groups[np.argsort(days.to_numpy())])) == found.groups.max()
    )


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_allow_two_orders_still_keep_stretches_together(form):
    table = drifting(140).sort_values("day")
    days = pd.Series([pd.Timestamp(2020, 1 + i // 12, 1 + i % 12) for i in range(140)], table.index)
    table, days = table.assign(day=days.dt.strftime(form)).sort_index(), days.sort_index()
    found = dataset_of(table)
    assert _in_order(found, days)
    assert found.times is None
    assert "whether the day or the month" in said(found)


def test_dates_of_which_a_spreadsheet_swapped_some_still_keep_stretches_together():
    days = (table := drifting())["day"]
    written = days.dt.strftime("%d/%m/%Y").mask(days.index < 9, days.dt.strftime("%m/%d/%Y"))
    found = dataset_of(table.assign(day=written))
    assert "has both" in said(found)
    assert run(found, **KNN).score.low < 0.5


def test_a_mistyped_date_costs_only_its_own_row_its_place():
    days = (table := drifting())["day"]
    found = dataset_of(table.assign(day=days.astype(str).mask(days == days.min(), "2020-02-30")))
    assert _in_order(found, days)
    assert '"2020-02-30" is no date' in said(found)
    # A warning goes into a model's card, so it quotes no cell.
    assert "cannot be read" in warnings_of(found)
    assert "2020-02-30" not in warnings_of(found)

"""Patients, IDs and giveaways are found from the content, and real features are left alone."""

import runpy

import numpy as np
import pandas as pd
import pytest

import selbench
from conftest import ROOT, run
from screened import KNN, independent, keel, said, same_partition, visits, warnings_of
from selbench import dataset_of

TRIAL = runpy.run_path(str(ROOT / "perf/screening.py"))


@pytest.mark.parametrize("patients", [9, 60])
@pytest.mark.parametrize(
    "spell", [lambda n: n + 1, lambda n: 10**6 + n * 7919 % 10007, lambda n: f"rec{n}.txt"]
)
def test_a_patient_is_found_under_any_name(patients, spell):
    table, who = visits(patients, 300 // patients)
    table["qzx"] = [spell(n) for n in who]
    for options in ({}, {"drop": ["qzx"]}):
        found = dataset_of(table, **options)
        assert same_partition(found.groups, who)
        assert "qzx" not in found.features
    kept, ungrouped = dataset_of(table, keep=["qzx"]), dataset_of(table, grouping=False)
    assert "qzx" in kept.features
    assert same_partition(kept.groups, who)
    assert ungrouped.groups is None
    assert "qzx" not in ungrouped.features


def test_a_handful_of_patients_needs_a_name_as_well():
    table, who = visits(6, 30)
    assert same_partition(dataset_of(table.assign(patient_id=who)).groups, who)
    unnamed = dataset_of(table.assign(species=who))
    assert unnamed.groups is None
    assert "species" in unnamed.features


def test_a_coin_for_each_patient_scores_as_a_coin():
    table, who = visits()
    table["qzx"] = who
    assert run(dataset_of(table), **KNN).score.low < 0.5
    assert run(dataset_of(table, grouping=False), **KNN).score.low > 0.85


@pytest.mark.slow
def test_generated_patients_are_grouped_and_their_constants_stay_features():
    for seed in range(24):
        table, name = TRIAL["hidden_table"](seed)
        found = dataset_of(table)
        assert same_partition(found.groups, table[name]), seed
        assert set(table) - set(found.features) - {"seen"} == {name, "outcome"}, seed


@pytest.mark.slow
def test_generated_tables_without_patients_lose_nothing():
    for seed in range(24):
        table = TRIAL["plain_table"](seed)
        found = dataset_of(table)
        assert (found.groups, found.n_rows) == (None, len(table)), seed
        assert not TRIAL["lost_features"](table, found), seed


def test_sharing_a_class_does_not_make_a_patient():
    table = independent()
    table["diagnosis"] = [f"d{2 * (i % 8) + y}" for i, y in enumerate(table["outcome"])]
    found = dataset_of(table)
    assert found.groups is None
    assert "diagnosis alone gives away" in warnings_of(found)


def test_samples_of_one_patient_are_grouped_by_the_patient():
    table, who = visits(40, 6)
    sample = who * 3 + pd.Series(who).groupby(who).cumcount().to_numpy() // 2
    table.iloc[:, :6] += np.random.default_rng(1).normal(0, 0.5, (120, 6))[sample]
    found = dataset_of(table.assign(tube=sample + 5000, donor=who))
    assert same_partition(found.groups, who)
    assert found.n_features == 6


@pytest.mark.parametrize("form", ["S{:02}_{}", "sub-{:02}_ses-{}.wav", "P{:02}v{}"])
def test_a_dropped_name_of_a_recording_still_groups_by_its_stem(form):
    table, who = visits()
    table["name"] = [
        form.format(*pair) for pair in zip(who, pd.Series(who).groupby(who).cumcount(), strict=True)
    ]
    assert table["name"].is_unique
    assert same_partition(dataset_of(table, drop=["name"]).groups, who)


def test_an_index_is_screened_for_groups():
    table, who = visits()
    visit = pd.Series(who).groupby(who).cumcount()
    for index in (pd.Index(who), pd.MultiIndex.from_arrays([visit, who], names=["visit", "who"])):
        found = dataset_of(table.set_axis(index))
        assert same_partition(found.groups, who)
        assert found.n_features == 6
    halves = independent().set_axis(np.arange(300) % 150)
    assert dataset_of(halves).groups is None


def test_the_users_groups_stand_and_a_patient_that_they_part_is_named():
    table, who = visits()
    table = table.assign(qzx=who, site=np.arange(300) % 5)
    found = dataset_of(table, groups="site")
    assert same_partition(found.groups, table["site"])
    assert "qzx" not in found.features
    assert '"qzx" belong together' in warnings_of(found)


def test_numbers_handed_out_class_by_class_are_ids_and_measurements_are_not():
    rng, table = np.random.default_rng(1), independent(80)
    y = table["outcome"].to_numpy()
    first, second = rng.choice(8000, (2, 80), replace=False)
    found = dataset_of(
        table.assign(
            overlapping=700_000 + first + 5000 * y,
            apart=2000 + second + 8000 * y,
            platelets=(rng.normal(250_000, 50_000, 80) + 80_000 * y).round(),
        )
    )
    assert found.features[6:] == ("platelets",)
    assert "dataset.keep" in said(found)


def test_a_measurement_that_marks_out_alike_rows_groups_them_and_stays_a_feature():
    """Cars with one size of engine are one model. The size also goes with weight and power."""
    cars = keel("automobile")
    assert cars.n_features == 25
    assert same_partition(cars.groups, cars.X[:, cars.features.index("Engine-size")])


def test_a_patients_number_that_goes_with_the_year_is_still_an_id():
    table, who = visits()
    first_rows = np.unique(who, return_index=True)[1]
    number = np.argsort(np.argsort(table["outcome"].to_numpy()[first_rows], kind="stable"))[who]
    found = dataset_of(table.assign(qzx=7 * number + 300, year=1990 + number / 2))
    assert same_partition(found.groups, who)
    assert "qzx" not in found.features


def test_distinct_ages_in_a_small_table_are_no_row_numbers():
    ages = np.random.default_rng(0).choice(np.arange(25, 75), 30, replace=False)
    for age in (ages, np.sort(ages)):
        found = dataset_of(independent(30).assign(age=age, n=np.arange(30)[::-1] + 1))
        assert found.features[6:] == ("age",)


def test_clumps_without_a_column_get_a_warning():
    table, who = visits()
    assert "clumps" in warnings_of(dataset_of(table))
    assert not warnings_of(dataset_of(table.assign(who=who)))
    assert not warnings_of(dataset_of(independent()))


@pytest.mark.parametrize("columns", [["a", "b"], ["a", "b", "c"]])
def test_columns_that_together_spell_the_class_get_a_warning(columns):
    bits = pd.DataFrame(np.random.default_rng(1).integers(2, size=(300, 5)), columns=[*"abcde"])
    table = independent().join(bits)
    assert not warnings_of(dataset_of(table))
    table["outcome"] = bits[columns].sum(axis=1) % 2
    assert f"{', '.join(columns[:-1])} and {columns[-1]} together" in warnings_of(dataset_of(table))


def test_the_transformer_screens_as_a_run_does():
    table, who = visits()
    y = table.pop("outcome")
    table.insert(0, "qzx", who + 1000 * y)
    step = selbench.FeatureSelector("sequential", "knn", max_features=3).fit(table, y)
    assert step.support_.shape == (7,)
    assert not step.support_[0]
    given = selbench.FeatureSelector("sequential", "knn", max_features=3)
    given.fit(table.iloc[:, 1:], y, groups=who)
    assert step.support_[1:].tolist() == given.support_.tolist()
    assert step.search_score_ == given.search_score_ < 0.8
    everything = selbench.FeatureSelector("none", settings={"dataset__keep": ["qzx"]})
    assert everything.fit(table, y).support_.all()

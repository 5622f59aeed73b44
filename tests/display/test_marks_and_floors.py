"""What stands beside a score must not flatter it."""

from pathlib import Path

import numpy as np

import selbench
from conftest import FixedSplits, data, noise, run, sweep
from screened import visits

BAYES = {"selector": "none", "classifier": "naive_bayes", "protocol": "split"}


def test_the_majority_class_is_that_of_the_data_before_oversampling():
    X = np.random.default_rng(0).standard_normal((100, 3))
    rows = selbench.Dataset.from_labels("uneven", X, np.arange(100) % 4 == 0)
    outcome = sweep(rows, slips=["none", "oversampled_first"], **BAYES | {"protocol": "cv"})
    assert "Majority class: uneven 75.0" in selbench.render(outcome, "markdown")


def test_a_paper_that_takes_its_best_run_is_starred():
    Path("p.yaml").write_text(
        "key: p\ncitation: P\ndataset: wine\nexperiments:\n"
        f"  mean: {{seeds: 3, settings: {BAYES}}}\n"
        f"  best: {{seeds: 3, take: best, settings: {BAYES}}}\n"
        "tables:\n  - name: T\n    rows:\n"
        "      - {row: plain, printed: 97%, experiment: mean}\n"
        "      - {row: lucky, printed: 97%, experiment: best}\n"
    )
    lines = selbench.render(selbench.reproduce("p.yaml", workers=1), "markdown").splitlines()
    assert {"*" in line for line in lines if line.startswith("| plain")} == {False}
    assert {"*" in line for line in lines if line.startswith("| lucky")} == {True}


def test_twelve_classes_get_their_calibration_chart():
    y = np.arange(240) % 12
    X = np.random.default_rng(0).standard_normal((240, 2)) + y[:, None]
    run(X, y, out="page.html", **BAYES)
    assert "Calibration" in Path("page.html").read_text(encoding="utf-8")


def test_a_protocol_that_parts_a_group_is_starred():
    table, who = visits()
    rows = selbench.dataset_of(table, groups=who)
    by_row = FixedSplits(((tuple(range(200)), tuple(range(200, 300))),))
    by_patient = FixedSplits(
        (tuple(tuple(np.flatnonzero(side)) for side in (who < 40, who >= 40)),)
    )
    parted, whole = (run(rows, **BAYES | {"protocol": p}) for p in (by_row, by_patient))
    assert (parted.manifest.optimistic, whole.manifest.optimistic) == (True, False)
    assert "whose group is among the training rows" in selbench.render(parted, "markdown")


def test_a_subset_that_is_no_better_than_guessing_is_no_finding():
    search = {"selector": "ga", "classifier": "naive_bayes", "budget": 60, "final_subset": True}
    for rows, is_finding in ((noise(0, 100, 30), False), (data("wine"), True)):
        text = selbench.render(run(rows, **search), "markdown")
        assert ("this subset is not a finding" not in text) == is_finding


def test_the_best_published_loss_is_the_lowest():
    Path("l.yaml").write_text(
        "common: {dataset: wine, method: some, metric: brier}\n"
        "figures: [{citation: Poor, value: 0.9}, {citation: Good, value: 0.001}]"
    )
    asked = BAYES | {"dataset": "wine", "metric": "brier", "literature": "l.yaml"}
    run(**asked, out="one.md")
    sweep(**asked | {"seed": [0, 1]}, out="two.md")
    one = Path("one.md").read_text()
    assert one.index("| Good") < one.rindex("this run") < one.index("| Poor")
    assert "best of 2: Good" in Path("two.md").read_text()

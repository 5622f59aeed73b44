import pytest

import selbench
from conftest import noise, run
from selbench.analysis.claims import is_whole_count, read_printed

PIMA = ["audit", "dataset=pima", "selector=none", "protocol=split", "format=json"]


def test_the_pima_claim_is_above_the_accuracy_and_fits_the_auc(cli):
    found = cli(PIMA, "claim=84.1").json
    assert (found["claim"], found["verdict"], found["possible"], found["share_at_or_above"]) == (
        0.841,
        "above",
        None,
        0,
    )
    assert found["mean"] == pytest.approx(0.765, abs=0.015)
    assert any("ROC AUC" in text for text in found["explanations"])
    assert cli(PIMA, "claim=0.841", "metric=roc_auc").json["verdict"] == "consistent"
    modest = cli(PIMA, "claim=0.76").json
    assert (modest["verdict"], modest["explanations"]) == ("consistent", [])
    assert modest["tries_by_luck"] == pytest.approx(1 / modest["share_at_or_above"])
    assert "possibilities, not findings" in cli(PIMA[:-1], "claim=84.1%").text


@pytest.mark.parametrize(
    ("words", "possible"),
    [
        (["claim=84.741", "protocol=resubstitution"], False),
        (["claim=84.0741", "protocol=resubstitution"], True),
        (["claim=0.84741", "protocol=cv"], None),
        (["claim=0.84741", "protocol=cv", "test_rows=270"], False),
        (["claim=0.840", "protocol=split", "protocol.train=0.9"], False),
        (["claim=0.852", "protocol=split", "protocol.train=0.9"], True),
        (["claim=0.840", "protocol=split", "protocol.train=0.9", "protocol.repeats=2"], None),
    ],
)
def test_a_count_is_checked_only_for_one_split_of_stated_size(cli, words, possible):
    ran = cli("audit", "selector=none", "classifier=knn", "tries=3", "format=json", words)
    assert ran.json["possible"] is possible


def test_whole_counts_by_brute_force():
    for rows in (27, 92, 261):
        printable = {f"{100 * k / rows:.1f}" for k in range(rows + 1)}
        printable |= {f"{1000 * k // rows / 10:.1f}" for k in range(rows + 1)}
        for tenths in range(1001):
            text = f"{tenths / 10:.1f}"
            assert is_whole_count(read_printed(text + "%", "", share=True), rows) == (
                text in printable
            )


def test_a_claim_from_selecting_on_all_rows_of_noise_is_traced_to_that():
    method = {
        "selector": {"name": "top_k", "ranker": "anova", "k": 20},
        "classifier": "knn",
        "protocol__folds": 5,
    }
    claim = run(noise(3), protocol__select_on="all", seed=99, **method).score.mean
    found = selbench.audit(noise(3), claim=round(claim, 2), tries=12, workers=1, **method)
    assert found.verdict == "above"
    assert any("selecting features on all rows" in text for text in found.explanations)


@pytest.mark.parametrize("words", [[], ["claim=high"], ["claim=140"]])
def test_a_bad_claim_is_refused(cli, words):
    ran = cli("audit", words)
    assert (ran.status, "claim" in ran.err) == (2, True)

"""Do the intervals and the tests keep their promises? python perf/calibration.py [DATA SETS]

Each simulated data set has three blocks of three features. One feature of the first block tells
the class, and one of the second tells it equally well; the third block is noise. The method is a
search within one block. Its interval should cover its expected score on new patients. Against the
same search in the second block it is a true null, and against the third block it is truly better.
"""

import sys
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from joblib import Parallel, delayed

import selbench
from selbench.analysis.estimates import paired_test
from selbench.extend.catalogue import catalogue

METRICS = ("accuracy", "balanced_accuracy", "roc_auc")
PROTOCOLS = {
    "cv": {"name": "cv"},
    "3 x cv": {"name": "cv", "repeats": 3},
    "split": {"name": "split"},
    "15 x split": {"name": "split", "repeats": 15},
    "bootstrap": {"name": "bootstrap", "repeats": 15},
    "loo": {"name": "loo"},
    "temporal": {"name": "temporal"},
    "given": {"name": "given"},
}
NEW_PATIENTS = 300


@dataclass(frozen=True)
class Cohort:
    """`alike` is the share of a feature's variance that a patient's rows have in common."""

    patients: int
    ill: int
    rows_each: int
    shift: float
    classifier: str = "naive_bayes"
    alike: float = 0.8

    def draw(self, rng, extra=0):
        """Return the cohort, followed by `extra` more patients of the same kind."""
        ill = np.r_[
            rng.permutation(self.patients) < self.ill,
            np.arange(extra) < extra * self.ill / self.patients,
        ]
        visits = rng.integers(1, 2 * self.rows_each, len(ill))
        groups = np.repeat(np.arange(len(ill)), visits)
        X = np.sqrt(self.alike) * rng.standard_normal((len(ill), 9))[groups]
        X += np.sqrt(1 - self.alike) * rng.standard_normal(X.shape)
        X[:, [0, 3]] += self.shift * ill[groups, None]
        return selbench.Dataset.from_labels(
            "simulated",
            X,
            ill[groups],
            groups=groups if self.rows_each > 1 else None,
            given_folds=np.where(groups < 0.6 * self.patients, -1, 0),
        ), int(visits[: self.patients].sum())

    def __str__(self):
        return (
            f"{self.patients} ({self.ill}) x {self.rows_each} | {self.shift:g} | {self.classifier}"
        )


COHORTS = [
    Cohort(10, 5, 20, 0),
    Cohort(10, 5, 20, 2, "knn"),
    Cohort(20, 10, 10, 1, "knn", alike=0.4),
    Cohort(40, 6, 20, 0),
    Cohort(40, 6, 20, 2),
    Cohort(100, 15, 5, 1.5),
    Cohort(60, 30, 1, 0),
    Cohort(100, 15, 1, 2),
]


@dataclass(frozen=True)
class Within:
    """Score each feature of one block, and the whole block."""

    block: int

    def select(self, rows, scorer, rng):
        own = np.eye(9, dtype=bool)[3 * self.block : 3 * self.block + 3]
        scorer(np.vstack([own, own.any(axis=0)]))
        return scorer.best


@dataclass(frozen=True)
class OnNewPatients:
    """One of a protocol's training sets, with patients from outside the cohort as its test."""

    protocol: object
    cohort_rows: int

    def splits(self, rows, rng):
        own = np.arange(self.cohort_rows)
        cohort = replace(selbench.training_rows(rows, own), given_folds=rows.given_folds[own])
        made = list(self.protocol.splits(cohort, rng))
        train = made[rng.integers(len(made))].train
        yield selbench.Split(train, np.arange(self.cohort_rows, rows.n_rows))


def results(cohort, data, selectors, protocol, seed):
    # The rule for a rare class follows the cohort, not one draw's chance count of rows.
    rare = cohort.ill < 0.2 * cohort.patients
    balanced = {"name": cohort.classifier} | ({"class_weight": "balanced"} if rare else {})
    return selbench.sweep(
        data,
        selector=selectors,
        classifier=balanced,
        metric="balanced_accuracy" if rare else "accuracy",
        protocol=protocol,
        inner__folds=3,
        workers=1,
        final_subset=False,
        all_features=False,
        seed=seed,
    ).results


def expected_scores(cohort, name, count, rng):
    options = dict(PROTOCOLS[name])
    protocol, found = catalogue().build("protocol", options.pop("name"), options), []
    for seed in range(count):
        data, own = cohort.draw(rng, NEW_PATIENTS)
        (result,) = results(cohort, data, Within(0), OnNewPatients(protocol, own), seed)
        found.append([result.scores(metric).mean() for metric in METRICS])
    return np.mean(found, axis=0)


def trials(cohort, name, count, rng):
    """Yield the three searches' results on one data set after another."""
    for seed in range(count):
        # Power needs less precision, so a third of the data sets will do.
        selectors = [Within(block) for block in range(3 if cohort.shift and seed % 3 == 0 else 2)]
        yield results(cohort, cohort.draw(rng)[0], selectors, PROTOCOLS[name], seed)


def figures(found, truths):
    """Return metrics x (covered, width, false rejection, true rejection). NaN is not given."""
    table = np.full((len(METRICS), 4), np.nan)
    for row, metric, truth in zip(table, METRICS, truths, strict=True):
        estimate = found[0].estimate(metric)
        if not np.isnan(estimate.low):
            row[:2] = estimate.low <= truth <= estimate.high, estimate.high - estimate.low
        for column, rival in enumerate(found[1:], 2):
            if tested := paired_test(found[0], rival, metric, rival.metric_component(metric)):
                row[column] = tested[0] < 0.05
    return table


def cell(cohort, name, count):
    rng = np.random.default_rng(0)
    truths = expected_scores(cohort, name, count, rng)
    tables = np.ma.masked_invalid([figures(f, truths) for f in trials(cohort, name, count, rng)])
    return summary(tables)


def summary(tables):
    """Write a figure only where at least a quarter of the data sets got an interval or a test."""
    means = 100 * tables.mean(axis=0)
    given = tables.count(axis=0) >= len(tables) / np.array([4, 4, 4, 12])
    return [
        " / ".join(f"{v:.0f}" if enough else "-" for v, enough in zip(*row, strict=True))
        for row in zip(means, given, strict=True)
    ]


def main(count):
    grid = list(product(COHORTS, PROTOCOLS))
    cells = Parallel(-1, return_as="generator")(delayed(cell)(*point, count) for point in grid)
    print("Each cell: coverage / width / false rejections / power, in %.\n")
    print(f"| patients (ill) x rows | shift | classifier | protocol | {' | '.join(METRICS)} |")
    print("|" + " --- |" * 7)
    for (cohort, name), found in zip(grid, cells, strict=True):
        print(f"| {cohort} | {name} | {' | '.join(found)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)

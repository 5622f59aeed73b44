"""How often k-NN and naive Bayes say what scikit-learn says: python perf/likeness.py [FOLDER]

Each data set, built in or in the folder, is cut into five folds, and each fold is predicted with
all features and with a random half. The exit code is 1 if either classifier falls short.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from classifiers import SMALL, dataset_named
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import selbench
from selbench_plugins.classifiers.knn import Knn
from selbench_plugins.classifiers.naive_bayes import NaiveBayes

TOLERANCE, LEAST_SHARE = 1e-6, 0.995


def knn_rows(split, mask):
    """Count the rows whose fifth distance is untied, and those of them with the very same votes."""
    model = KNeighborsClassifier(algorithm="ball_tree").fit(split.train[:, mask], split.y)
    distances = model.kneighbors(split.test[:, mask], 6)[0]
    untied = distances[:, 5] > distances[:, 4] * (1 + 1e-9)
    same = Knn().batch(split)(mask[None])[0] == model.predict_proba(split.test[:, mask])
    return {"untied": untied.sum(), "knn": same.all(axis=1)[untied].sum()}


def is_counted(column, y):
    """Say whether naive Bayes counts a numeric column's values, as scikit-learn's does not."""
    own = [column[y == c] for c in np.unique(y)]
    rare = any(not 0.1 <= np.mean(values == column.min()) <= 0.9 for values in own)
    return any(np.ptp(values) == 0 for values in own) or (len(set(column)) == 2 and rare)


def their_bayes(split, mask):
    """GaussianNB for the numbers, and CategoricalNB for each nominal feature where it is known."""
    prior = np.log(np.bincount(split.y) / len(split.y))
    joint = np.tile(prior, (len(split.test), 1))
    if (numbers := mask & ~split.indicator).any():
        model = GaussianNB().fit(split.train[:, numbers], split.y)
        joint = model.predict_joint_log_proba(split.test[:, numbers])
    for feature in np.unique(split.owner[mask & split.indicator]):
        train, test = (X[:, split.owner == feature] for X in (split.train, split.test))
        codes, known = train.argmax(axis=1)[:, None], test.any(axis=1)
        model = CategoricalNB(fit_prior=False).fit(codes, split.y, sample_weight=train.any(axis=1))
        joint[known] += model.feature_log_prob_[0].T[test[known].argmax(axis=1)]
    odds = np.exp(joint - joint.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def bayes_rows(split, mask):
    """Count the rows that agree: without the columns that are counted, and with them."""
    counted = ~split.indicator & [is_counted(column, split.y) for column in split.train.T]
    masks = np.array([mask & ~counted, mask])
    gaps = NaiveBayes().batch(split)(masks) - [their_bayes(split, own) for own in masks]
    without, whole = (abs(gaps).max(axis=2) < TOLERANCE).sum(axis=1)
    return {"rows": len(split.test), "bayes": without, "whole": whole}


def counts(dataset):
    found, rng = Counter(), np.random.default_rng(0)
    for test in np.array_split(rng.permutation(dataset.n_rows), 5):
        train = np.setdiff1d(np.arange(dataset.n_rows), test)
        rows = selbench.training_rows(dataset, np.r_[train, test])
        parts = selbench.Split(*np.split(np.arange(rows.n_rows), [len(train)]))
        split = selbench.prepare(rows, parts, scale=True)
        split = replace(split, n_classes=int(split.y.max()) + 1)
        half = rng.permutation(rows.n_features) % 2 == 0
        for mask in (half[split.owner], np.ones(len(split.owner), dtype=bool)):
            found.update(knn_rows(split, mask) | bayes_rows(split, mask))
    return found


def line(name, found):
    knn, bayes, whole = found["knn"] / found["untied"], found["bayes"], found["whole"]
    shares = (knn, bayes / found["rows"], whole / found["rows"])
    print(f"| {name} | {found['rows']} | {found['untied']} |", *(f"{s:.2%} |" for s in shares))


def main(folders):
    files = [f for at in folders for f in sorted(Path(at).iterdir()) if f.suffix != ".md"]
    print("| data | rows | untied | k-NN | naive Bayes | with the counted columns |")
    print("| --- | --: | --: | --: | --: | --: |")
    total = Counter()
    for name in (*SMALL, "pima", "spambase", *map(str, files)):
        found = counts(dataset_named(name))
        line(Path(name).stem, found)
        total.update(found)
    line("all", total)
    return total["knn"] == total["untied"] and total["bayes"] >= LEAST_SHARE * total["rows"]


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))

"""Classifiers in CPU time: a subset beside an older checkout, and one fit beside other libraries.

    python perf/classifiers.py [CLASSIFIER ...] [--released CHECKOUT] [--suite FOLDER]
                               [--only subsets|fits] [--data NAME ...]

perf/run.py takes the two folders from SELBENCH_RELEASED and SELBENCH_SUITE. The suite's files of up
to 1,000 rows join the small data sets, and its waveform and krvskp join the tall ones.
"""

import argparse
import os
import time
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from harness import Row, Timing, answer_of, best_of, holdout, load, print_table

import selbench

CLASSIFIERS = ("logistic", "svm", "lda", "knn", "naive_bayes")
SMALL = ("heart", "sonar", "ionosphere", "breast_w", "wdbc", "vehicle", "glass", "wine")
SMALL_ROWS = 1000
TALL_FILES = ("waveform", "krvskp")
BATCH = 30
# Each is a classifier and how many masks it gets in one call.
SUBSET_WORK = (
    ("logistic", BATCH),
    ("svm", BATCH),
    ("lda", BATCH),
    ("knn", BATCH),
    ("knn", 1),
    ("naive_bayes", 1),
    ("naive_bayes", BATCH),
)


class Stopwatch:
    """A selector that times the scorer on the same random masks, whichever code runs it."""

    def __init__(self, rounds, count, at_once):
        self.rounds, self.count, self.at_once = rounds, count, at_once

    def select(self, rows, scorer, rng):
        masks = np.random.default_rng(0).random((self.rounds, self.count, rows.n_features)) < 0.5
        masks[~masks.any(axis=2), 0] = True
        # The first call prepares the inner splits, which a search does once.
        scorer(np.arange(rows.n_features) == 0)
        times, scores = [], []
        for some in masks:
            calls = [some[i : i + self.at_once] for i in range(0, self.count, self.at_once)]
            before, started = scorer.n_scored, time.process_time()
            found = [scorer(call) for call in calls]
            if scorer.n_scored > before:
                times.append((time.process_time() - started) / (scorer.n_scored - before))
            scores.extend(np.concatenate(found))
        raise Stopped(np.median(times), np.mean(scores))


class Stopped(BaseException):
    """Carries the figures out of a run, past its handling of a selector's errors."""


def dataset_named(name):
    if not Path(name).is_file():
        return load(name)
    settings = {"name": "file", "path": name, "grouping": False}
    if Path(name).stem == "horse_colic":
        settings["target"] = "surgical_lesion"
    return selbench.describe(dataset=settings).dataset


def subset_times(classifier, at_once, names):
    """Return the seconds and the mean score of a subset, on five inner folds of 90% of the rows."""
    found = []
    for dataset in map(dataset_named, names):
        tall, slow = dataset.n_rows > SMALL_ROWS, classifier in ("logistic", "svm")
        if slow:
            rounds, count = (1, 3) if tall else (1, 12)
        else:
            rounds, count = (1, BATCH) if tall else (5, BATCH)
        watch = Stopwatch(rounds, count, at_once)
        try:
            selbench.run(dataset, selector=watch, classifier=classifier, workers=1)
        except Stopped as stopped:
            found.append(stopped.args)
    return found


def fit_times(library, classifier, names):
    """Return the seconds and the accuracy of a fit on 80% of the rows that predicts the rest."""
    found = []
    for dataset in map(dataset_named, names):
        train, test = holdout(dataset)
        # Every library gets the same prepared rows, of the classes that the training rows have.
        rows = selbench.training_rows(dataset, np.r_[train, test])
        parts = selbench.Split(*np.split(np.arange(rows.n_rows), [len(train)]))
        split = selbench.prepare(rows, parts, scale=True)
        split = replace(split, n_classes=int(split.y.max()) + 1)
        work = LIBRARIES[library](classifier, split)
        seconds, called = best_of(work, 0.1, clock=time.process_time)
        found.append((seconds, np.mean(called == rows.y[parts.test])))
    return found


def ours(name, split):
    from selbench_plugins import selbench_classifiers

    classifier, mask = selbench_classifiers()[name](), np.ones((1, len(split.owner)), dtype=bool)
    if hasattr(classifier, "fit_model"):
        return lambda: classifier.fit_model(split, mask)(split.test)[0].argmax(axis=1)
    if hasattr(classifier, "batch"):
        return lambda: classifier.batch(split)(mask)[0].argmax(axis=1)
    return _fitting(lambda: classifier.build(0), split)


def scikit_learn(name, split):
    from sklearn import discriminant_analysis, linear_model, naive_bayes, neighbors, svm

    makers = {
        "logistic": lambda: linear_model.LogisticRegression(max_iter=1000),
        "svm": svm.SVC,
        "lda": lambda: discriminant_analysis.LinearDiscriminantAnalysis("lsqr", "auto"),
        "knn": neighbors.KNeighborsClassifier,
        "naive_bayes": naive_bayes.GaussianNB,
    }
    return _fitting(makers[name], split)


def intelex(name, split):
    from sklearnex import linear_model, neighbors, svm

    makers = {
        "logistic": lambda: linear_model.LogisticRegression(max_iter=1000),
        "svm": svm.SVC,
        "knn": neighbors.KNeighborsClassifier,
    }
    return _fitting(makers[name], split)


def faiss(name, split):
    import faiss

    train, test = (np.ascontiguousarray(X, np.float32) for X in (split.train, split.test))
    votes = np.eye(split.n_classes)[split.y]
    return lambda: votes[faiss.knn(test, train, 5)[1]].sum(axis=1).argmax(axis=1)


def _fitting(make, split):
    return lambda: make().fit(split.train, split.y).predict(split.test)


LIBRARIES = {"selbench": ours, "scikit-learn": scikit_learn, "intelex": intelex, "faiss": faiss}
PEERS = {
    "logistic": ("scikit-learn", "intelex"),
    "svm": ("scikit-learn", "intelex"),
    "lda": ("scikit-learn",),
    "knn": ("scikit-learn", "intelex", "faiss"),
    "naive_bayes": ("scikit-learn",),
}


def data_groups(suite, chosen):
    """Return each line of a table with its data sets. Each `chosen` one has a line to itself."""
    files = [] if suite is None else sorted(Path(suite).iterdir())
    paths = {file.stem: str(file) for file in files if file.suffix in (".csv", ".arff")}
    if chosen:
        return {name: [paths.get(name, name)] for name in chosen}
    small = [path for path in paths.values() if dataset_named(path).n_rows <= SMALL_ROWS]
    tall = {name: [paths[name]] for name in TALL_FILES if name in paths}
    return {f"small ({len(SMALL) + len(small)})": [*SMALL, *small], "spambase": ["spambase"]} | tall


def timings(groups, function, *arguments, checkout=None):
    """Return one timing a group: the geometric mean of its times, and the mean of its scores."""
    names = [name for group in groups.values() for name in group]
    answer, megabytes = answer_of(function, *arguments, names, checkout=checkout)
    if answer is None:
        return dict.fromkeys(groups)
    figures, found = dict(zip(names, answer, strict=True)), {}
    for label, group in groups.items():
        seconds, scores = zip(*(figures[name] for name in group), strict=True)
        found[label] = Timing(geometric_mean(seconds), megabytes, np.mean(scores))
    return found


def subset_rows(classifiers=CLASSIFIERS, released=None, suite=None, data=()):
    released = released or os.environ.get("SELBENCH_RELEASED")
    groups = data_groups(suite or os.environ.get("SELBENCH_SUITE"), data)
    if not data:
        groups["7,000 features"] = ["wide"]
    for classifier, at_once in SUBSET_WORK:
        if classifier not in classifiers:
            continue
        new, old = timings(groups, subset_times, classifier, at_once), dict.fromkeys(groups)
        if released and any(Path(released, "plugins").rglob(f"{classifier}.py")):
            old = timings(groups, subset_times, classifier, at_once, checkout=released)
        how = "one mask a call" if at_once == 1 else "in batches"
        for label in groups:
            yield Row(f"{classifier} {how}, {label}", new[label], "released", old[label])


def fit_rows(classifiers=CLASSIFIERS, suite=None, data=()):
    groups = data_groups(suite or os.environ.get("SELBENCH_SUITE"), data)
    if not data:
        groups["20,000 rows"] = ["tall"]
    for classifier in classifiers:
        new = timings(groups, fit_times, "selbench", classifier)
        peers = {peer: timings(groups, fit_times, peer, classifier) for peer in PEERS[classifier]}
        for label in groups:
            for peer, theirs in peers.items():
                yield Row(f"{classifier}, {label}", new[label], peer, theirs[label])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("classifiers", nargs="*", help=f"some of {', '.join(CLASSIFIERS)}")
    parser.add_argument("--released", help="a checkout of the code to compare a subset's time with")
    parser.add_argument("--suite", help="a folder of more data sets")
    parser.add_argument("--only", choices=("subsets", "fits"))
    parser.add_argument("--data", nargs="+", default=(), help="data sets, files, or ROWSxFEATURES")
    asked = parser.parse_args()
    if unknown := set(asked.classifiers) - set(CLASSIFIERS):
        parser.error(f"no classifier {unknown.pop()}; choose from {', '.join(CLASSIFIERS)}")
    names = asked.classifiers or CLASSIFIERS
    if asked.only != "fits":
        print_table("subsets", subset_rows(names, asked.released, asked.suite, asked.data))
    if asked.only != "subsets":
        print_table("fits", fit_rows(names, asked.suite, asked.data))


if __name__ == "__main__":
    # By its own name, under which the processes that it starts can import it.
    import classifiers

    classifiers.main()

"""100 trees: fit on 80% of the rows and predict the rest. The score is over five seeds."""

import subprocess
import tempfile
import time
from functools import partial
from itertools import count

import numpy as np
from harness import Row, best_of, holdout, load, measure

FEW_TREES = 20
RANGER = """
library(ranger); a <- commandArgs(TRUE)
train <- as.matrix(read.csv(a[1], header = FALSE))
test <- as.matrix(read.csv(a[2], header = FALSE))
x <- train[, -1]; y <- factor(train[, 1]); new <- test[, -1]; times <- scores <- c()
while (length(times) < 5 || (sum(times) < 1.5 && length(times) < 200)) {
  started <- Sys.time()
  model <- ranger(x = x, y = y, num.trees = 100, num.threads = 1, oob.error = FALSE,
                  verbose = FALSE, seed = length(times) + 1)
  called <- predict(model, new, num.threads = 1)$predictions
  times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
  scores <- c(scores, mean(as.character(called) == as.character(test[, 1])))
}
cat(min(times), mean(scores[1:5]))
"""


def forest_of(library):
    if library == "selbench":
        from selbench_plugins.estimators import ForestClassifier

        return ForestClassifier
    if library == "intelex":
        from sklearnex.ensemble import RandomForestClassifier
    else:
        from sklearn.ensemble import RandomForestClassifier
    return partial(RandomForestClassifier, n_jobs=1)


def estimator(library, name):
    forest = forest_of(library)
    dataset, seeds, scores = load(name), count(), []
    (X, y), (new, truth) = ((dataset.X[rows], dataset.y[rows]) for rows in holdout(dataset))

    def work():
        called = forest(100, random_state=next(seeds)).fit(X, y).predict(new)
        scores.append(np.mean(called == truth))

    seconds = [best_of(work)[0]]
    while len(scores) < 5:
        seconds.append(best_of(work, 0, lambda: None)[0])
    return min(seconds), np.mean(scores[:5])


def ranger(name):
    dataset = load(name)
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/train.csv", f"{folder}/test.csv"]
        for file, rows in zip(files, holdout(dataset), strict=True):
            np.savetxt(file, np.c_[dataset.y[rows], dataset.X[rows]], delimiter=",")
        answer = subprocess.run(["Rscript", "-e", RANGER, *files], capture_output=True, check=True)
    return list(map(float, answer.stdout.split()))


def few_trees(library, name):
    dataset, forest = load(name), forest_of(library)(FEW_TREES, random_state=0)
    (X, y), (new, truth) = ((dataset.X[rows], dataset.y[rows]) for rows in holdout(dataset))
    return best_of(
        lambda: np.mean(forest.fit(X, y).predict(new) == truth),
        seconds=3,
        warm_up=lambda: forest.fit(X[:1000], y[:1000]),
        clock=time.process_time,
    )


def tall_rows():
    """A few trees, in CPU time: at ten times the rows, and beside intelex at both sizes."""
    for width in (20, 50):
        names = f"20000x{width}", f"200000x{width}"
        ours = {name: measure(few_trees, "selbench", name) for name in names}
        yield Row(f"{FEW_TREES} trees, {names[0]}", ours[names[0]], names[1], ours[names[1]])
        for name in names:
            peer = measure(few_trees, "intelex", name)
            yield Row(f"{FEW_TREES} trees, {name}", ours[name], "intelex", peer)


def rows():
    for name in (
        "heart",
        "pima",
        "sonar",
        "vehicle",
        "wdbc",
        "spambase",
        "letter",
        "madelon",
        "tall",
        "wide",
    ):
        ours = measure(estimator, "selbench", name)
        yield Row(f"forest, {name}", ours, "ranger", measure(ranger, name))
        for library in ("intelex", "scikit-learn"):
            yield Row(f"forest, {name}", ours, library, measure(estimator, library, name))

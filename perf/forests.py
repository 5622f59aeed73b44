"""100 trees: fit on 80% of the rows and predict the rest. The score is over five seeds."""

import subprocess
import tempfile
from itertools import count

import numpy as np
from harness import Row, best_of, holdout, load, measure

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


def estimator(library, name):
    if library == "selbench":
        from selbench_plugins.estimators import ForestClassifier as Forest
    elif library == "intelex":
        from sklearnex.ensemble import RandomForestClassifier as Forest
    else:
        from sklearn.ensemble import RandomForestClassifier as Forest
    dataset, seeds, scores = load(name), count(), []
    (X, y), (new, truth) = ((dataset.X[rows], dataset.y[rows]) for rows in holdout(dataset))
    threads = {} if library == "selbench" else {"n_jobs": 1}

    def work():
        called = Forest(100, random_state=next(seeds), **threads).fit(X, y).predict(new)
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

"""Makes references.json, the answers of praznik, glmnet and WEKA: python tests/references.py

It needs `Rscript` with those two packages, and `weka`. The tests need only the tables below.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import selbench

STORED = Path(__file__).with_suffix(".json")


def stored(*keys):
    return json.loads(STORED.read_text())[" ".join(map(str, keys))]


def scrambled(rows, columns):
    """Numbers from 0 to 1 that no new version of a random generator changes."""
    i = np.arange(1, rows * columns + 1).reshape(rows, columns)
    return (i * i % 1_000_003 * i % 1_000_003 * 7919 + i) % 1_000_003 / 1_000_003


def numbers(classes, rows=200, columns=14):
    """Each column leans on the one before, and the class on some of them."""
    u = scrambled(rows, columns + 1) - 0.5
    X = u[:, 1:] + 0.7 * np.roll(u[:, 1:], 1, axis=1)
    drive = X[:, 0] - X[:, 3] + 0.8 * X[:, 6] + 0.6 * X[:, 9] + u[:, 0]
    y = drive.argsort().argsort() * classes // rows
    return selbench.Dataset.from_labels("numbers", X * np.arange(1, columns + 1) + 3, y)


def discrete(classes):
    """Numbers with two to five values, and nominal columns with up to 20."""
    found, levels = numbers(classes, 600), np.array([3, 2, 4, 5, 3, 2, 8, 4, 3, 20, 2, 5, 6, 3])
    X = (found.X.argsort(axis=0).argsort(axis=0) / 600) ** 1.3 * levels // 1
    categories = {j: tuple(map(str, range(levels[j]))) for j in (0, 6, 9, 12)}
    return selbench.Dataset.from_labels("discrete", X, found.y, categories=categories)


def mixed(classes, gaps):
    """Numbers, a constant and three nominal columns, with this share of the cells missing."""
    found = numbers(classes, 600)
    X = np.c_[found.X.round(3), np.ones(600)]
    X[:, [1, 6, 12]] = X[:, [1, 6, 12]].argsort(axis=0).argsort(axis=0) // 200
    X[gaps > scrambled(15, 600).T] = np.nan
    categories = dict.fromkeys((1, 6, 12), ("a", "b", "c"))
    return selbench.Dataset.from_labels("mixed", X, found.y, categories=categories)


def in_r(found, code):
    with tempfile.NamedTemporaryFile() as file:
        np.savetxt(file.name, np.c_[found.y, found.X])
        read = f"t <- as.matrix(read.table('{file.name}')); y <- factor(t[, 1]); x <- t[, -1]"
        said = subprocess.check_output(["Rscript", "-e", f"{read}; cat({code})"])
    return [json.loads(word) for word in said.split()]


def in_weka(found, evaluator, search):
    kinds = [
        f"{{{','.join(map(str, range(len(found.categories[j]))))}}}"
        if j in found.categories
        else "numeric"
        for j in range(found.n_features)
    ] + [f"{{{','.join(map(str, range(found.n_classes)))}}}"]
    lines = ["@relation r", *(f"@attribute x{j} {kind}" for j, kind in enumerate(kinds)), "@data"]
    lines += [",".join(f"{cell:.12g}" for cell in row) for row in np.c_[found.X, found.y]]
    with tempfile.NamedTemporaryFile(suffix=".arff") as file:
        Path(file.name).write_text("\n".join(lines).replace("nan", "?"))
        name, *options = f"weka.attributeSelection.{evaluator}".split()
        words = [*options, "-i", file.name, "-s", f"weka.attributeSelection.{search}"]
        return subprocess.check_output(["weka", "-c", name, "--", *words], text=True)


def glmnet(classes, options, function="glmnet"):
    family = "binomial" if classes == 2 else "multinomial"
    return f"glmnet::{function}(x, y, family='{family}', {options})"


def lasso_answers(classes):
    """The penalties and coefficients at three steps, and cv.glmnet's subsets on folds by row."""
    joined = "(if (is.list(b)) do.call(rbind, b) else -b)"
    for ratio, kept in ((1, 0), (0.4, 0), (1, 2)):
        # glmnet would rescale factors that do not add up to the number of columns.
        factors = f"ifelse(1:14 > {kept}, 14 / (14 - {kept}), 0)"
        options = f"alpha={ratio}, nlambda=50, penalty.factor={factors}"
        fit = glmnet(classes, f"{options}, control=list(thresh=1e-12)")
        found = f"c(f$lambda[1] * 14 / (14 - {kept}), as.matrix({joined})[, c(4, 12, 24)])"
        code = f"{{f <- {fit}; b <- f$beta; round({found}, 5)}}"
        yield ("path", classes, ratio, kept), in_r(numbers(classes), code)
    penalties = f"{glmnet(classes, 'nlambda=50')}$lambda"
    fit = glmnet(classes, f"lambda={penalties}, foldid=0:199 %% 5 + 1", "cv.glmnet")
    for pick, name in (("deviance", "min"), ("one_se", "1se")):
        used = f"which(as.matrix({joined})[, match(f$lambda.{name}, f$lambda)] != 0)"
        code = f"{{f <- {fit}; b <- f$glmnet.fit$beta; sort(unique(({used} - 1) %% 14))}}"
        yield ("lasso", classes, pick), in_r(numbers(classes), code)


def answers():
    for classes in (2, 4):
        yield from lasso_answers(classes)
        for rule in ("mrmr", "jmi", "cmim"):
            factors = "as.data.frame(lapply(as.data.frame(x), factor))"
            code = f"praznik::{rule.upper()}({factors}, y, 14)$selection - 1"
            yield (rule, classes), in_r(discrete(classes), code)
        for gaps in (0, 0.15):
            for name, ranker in (("chi2", "ChiSquared"), ("uncertainty", "SymmetricalUncert")):
                said = in_weka(mixed(classes, gaps), f"{ranker}AttributeEval", "Ranker")
                merits = {int(j): float(m) for m, j in re.findall(r"([\d.]+) +\d+ x(\d+)", said)}
                yield (name, classes, gaps), [merits[j] for j in range(15)]
            for local, flag in ((True, ""), (False, "-L")):
                said = in_weka(mixed(classes, gaps), f"CfsSubsetEval {flag}", "BestFirst")
                chosen = re.search(r"Selected attributes: ([\d,]+)", said)[1].split(",")
                yield ("cfs", classes, gaps, local), [int(j) - 1 for j in chosen]


if __name__ == "__main__":
    entries = (f'"{" ".join(map(str, key))}": {json.dumps(value)}' for key, value in answers())
    STORED.write_text("{\n" + ",\n".join(entries) + "\n}\n")

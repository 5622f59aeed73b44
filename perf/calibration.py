"""Do the intervals and the paired test keep their promises? python perf/calibration.py [DATA SETS]

Each simulated data set has two Gaussian features that are equally informative. Naive Bayes on the
first is the method whose interval is checked. Against naive Bayes on the second it is a true null.
"""

import sys
from itertools import product

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import norm

import selbench
from selbench.results.comparison import Comparison

PROTOCOLS = {
    "10-fold": ({"name": "cv"}, 0.9),
    "5 x 10-fold": ({"name": "cv", "repeats": 5}, 0.9),
    "30 x split": ({"name": "split", "repeats": 30}, 0.66),
}
METHODS = [{"name": "fixed", "features": n} for n in (1, 2)]


def draw(rows, ceiling, rng):
    """Return data on which no classifier of one feature can beat `ceiling`."""
    y = rng.integers(2, size=rows)
    return rng.standard_normal((rows, 2)) + 2 * norm.ppf(ceiling) * y[:, None], y


def expected_score(rows, ceiling, rng):
    """Return naive Bayes's mean accuracy at a training size, from its exact error on a grid."""
    x = np.linspace(-8, 12, 4001)
    density = np.array([norm.pdf(x, mean) for mean in (0, 2 * norm.ppf(ceiling))]) / 2
    scores = []
    for _ in range(2000):
        X, y = draw(rows, ceiling, rng)
        fitted = [
            np.mean(y == c) * norm.pdf(x, X[y == c, 0].mean(), X[y == c, 0].std()) for c in (0, 1)
        ]
        scores.append(np.where(fitted[1] > fitted[0], density[1], density[0]).sum() * (x[1] - x[0]))
    return np.mean(scores)


def cell(rows, ceiling, name, count):
    rng, (protocol, share) = np.random.default_rng(0), PROTOCOLS[name]
    truth, covered, rejected = expected_score(round(share * rows), ceiling, rng), 0, 0
    for seed in range(count):
        data = selbench.Dataset.from_labels("simulated", *draw(rows, ceiling, rng))
        settings = {"classifier": "naive_bayes", "workers": 1, "final_subset": False, "seed": seed}
        first, second = selbench.sweep(
            data, selector=METHODS, protocol=protocol, **settings
        ).results
        covered += first.score.low <= truth <= first.score.high
        rejected += (
            Comparison([first, second], "selector.features=[1]").contrasts[second].mark != "="
        )
    return f"{100 * covered / count:.1f} / {100 * rejected / count:.1f}"


def main(count):
    grid = list(product((100, 270), (0.5, 0.7, 0.85, 0.97)))
    jobs = (delayed(cell)(*point, name, count) for point in grid for name in PROTOCOLS)
    cells = np.reshape(Parallel(-1)(jobs), (len(grid), -1))
    print(f"| rows | best possible score | {' | '.join(PROTOCOLS)} |\n|" + " --: |" * 5)
    for point, found in zip(grid, cells, strict=True):
        print(f"| {' | '.join(map(str, [*point, *found]))} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)

"""Naive Bayes. A subset's log likelihood is a sum of terms that are computed once."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from selbench import BatchPredictor, Floats, Mask, PreparedSplit, option

# scikit-learn's, as a share of the largest variance, which after scaling is 1.
_VARIANCE_FLOOR = 1e-9


@dataclass(frozen=True)
class NaiveBayes:
    """Naive Bayes: Gaussian for numbers, Laplace-smoothed counts for categories."""

    class_weight: Literal["balanced"] | None = option(None, "balanced gives equal priors")

    quick = scale = True

    def batch(self, split: PreparedSplit) -> BatchPredictor:
        terms = np.stack([_log_likelihoods(split, c).T for c in range(split.n_classes)], axis=1)
        prior = np.log(np.bincount(split.y))[:, None] * (self.class_weight is None)

        def predict(masks: Mask) -> Floats:
            joint = np.array([terms[mask].sum(axis=0) for mask in masks]) + prior
            odds = np.exp(joint - joint.max(axis=1, keepdims=True))
            return np.asarray(odds / odds.sum(axis=1, keepdims=True)).transpose(0, 2, 1)

        return predict


def _log_likelihoods(split: PreparedSplit, c: int) -> Floats:
    """Return test rows x columns, for one class."""
    rows, nominal = split.train[split.y == c], split.indicator
    variance = rows.var(axis=0) + _VARIANCE_FLOOR
    terms = -(np.log(2 * np.pi * variance) + (split.test - rows.mean(axis=0)) ** 2 / variance) / 2
    counts = rows[:, nominal].sum(axis=0) + 1
    shares = counts / np.bincount(split.owner[nominal], counts)[split.owner[nominal]]
    terms[:, nominal] = split.test[:, nominal] * np.log(shares)
    # A constant column says nothing, and its huge terms would swamp the others' digits.
    terms[:, (split.train == split.train[0]).all(axis=0)] = 0.0
    return np.asarray(terms)

"""Fitting linear discriminants to subsets of one split's columns."""

from itertools import pairwise

import numpy as np

from selbench import Floats, Ints, PreparedSplit
from selbench_plugins.classifiers._lda_kernel import ESTIMATED, fit
from selbench_plugins.classifiers._linear import Linear, centred_columns, take_means

# This share of a column's variance is added to its variance within the classes, which may be 0.
_FLOOR = 1e-9


def discriminants(split: PreparedSplit, shrinkage: float | None, balanced: bool) -> Linear:
    """Without a `shrinkage`, each class's is estimated on its standardised rows."""
    n_classes, sizes = split.n_classes, np.bincount(split.y)
    starts = np.append(0, sizes.cumsum())
    priors = np.full(n_classes, 1 / n_classes) if balanced else sizes / len(split.y)
    centre, residuals = centred_columns(split.train[np.argsort(split.y, kind="stable")])
    floors = _FLOOR * _variances(residuals)
    means, units = np.empty((n_classes, len(centre))), np.ones((n_classes, len(centre)))
    for c, (start, end) in enumerate(pairwise(starts)):
        own = residuals[:, start:end]
        means[c] = take_means(own)
        if shrinkage is None:
            units[c] = np.sqrt(_variances(own))
            own /= units[c][:, None]
    shared = residuals, starts, means, units, priors, floors
    asked = ESTIMATED if shrinkage is None else float(shrinkage)

    def fitted(columns: Ints) -> Floats:
        weights = np.empty((n_classes, len(columns) + 1))
        fit(*shared, asked, columns, weights)
        return weights

    return Linear(split, centre, fitted)


def _variances(centred: Floats) -> Floats:
    """Return the variance of each of columns x rows, or 1 for a constant."""
    variances = np.einsum("ji,ji->j", centred, centred) / centred.shape[1]
    return np.where(variances > 0, variances, 1.0)

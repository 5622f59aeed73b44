"""Fitting logistic regression to subsets of one split's columns."""

import logging
from collections.abc import Callable
from functools import cache

import numpy as np

from selbench import Floats, Ints, PreparedSplit
from selbench_plugins.classifiers._linear import Linear, centred_columns
from selbench_plugins.classifiers._logistic_kernel import fit

log = logging.getLogger("selbench")

# With more rows than this, finding a basis of their span costs more than the steps that it spares.
_FEW_ROWS = 150
# This share of its trace, added to its diagonal, gives any Gram matrix a Cholesky factor.
_JITTER = 1e-13
# The jitter moves a training row's logit by up to C times itself, which may be this much.
_HARMLESS = 1e-5


def logistic(split: PreparedSplit, C: float, balanced: bool) -> Linear:
    centre, by_column = centred_columns(split.train)
    n_classes, n = split.n_classes, len(split.y)
    mass = (n / n_classes / np.bincount(split.y))[split.y] if balanced else np.ones(n)
    targets = np.where(split.y == np.arange(n_classes)[:, None], mass, 0.0)
    free = slice(1 if n_classes == 2 else 0, None)

    def weights_of(values: Floats, columns: Ints) -> Floats:
        weights = np.zeros((n_classes, len(columns) + 1))
        if not fit(values, columns, targets, mass, 1 / C, weights):
            _warn_once()
        return weights

    def fitted(columns: Ints) -> Floats:
        if len(columns) <= n or n > _FEW_ROWS:
            return weights_of(by_column, columns)
        # The weights lie in the span of the rows, so a basis of that can stand for the columns.
        factor, widened = _row_space(by_column.take(columns, axis=0), C)
        found = weights_of(np.ascontiguousarray(factor), np.arange(n))
        weights = np.zeros((n_classes, len(columns) + 1))
        weights[free, :-1], weights[free, -1] = widened(found[free, :-1]), found[free, -1]
        return weights

    return Linear(split, centre, fitted)


def _row_space(wide: Floats, C: float) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Return columns x rows in a basis of the rows' span, and the way back for weights."""
    gram = wide.T @ wide
    jitter = _JITTER * gram.trace()
    if 0 < jitter * C < _HARMLESS:
        upper = np.linalg.cholesky(gram + jitter * np.eye(len(gram))).T
        return upper, lambda weights: np.linalg.solve(upper, weights.T).T @ wide.T
    # This is several times slower, but keeps small columns that vast ones would drown.
    basis, factor = np.linalg.qr(wide)
    return factor, lambda weights: weights @ basis.T


@cache
def _warn_once() -> None:
    log.warning("A logistic regression did not converge; lower classifier.C.")

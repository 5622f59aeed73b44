"""Fitting support vector machines to subsets of a table's columns."""

import logging
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Literal

import numpy as np

from selbench import Floats, Ints, first_use
from selbench_plugins.classifiers._gram_kernel import LINEAR, RBF
from selbench_plugins.classifiers._repeats_kernel import merge_repeats, variance
from selbench_plugins.classifiers._svm_kernel import train, vote

log = logging.getLogger("selbench")

_KINDS = {"linear": LINEAR, "rbf": RBF}
# A new row's value counts as at most this far out, so that its products stay finite.
_FARTHEST = 2.0**450

Gamma = Literal["scale", "auto"] | float


@dataclass(frozen=True, eq=False)
class Machines:
    """One machine for each pair of classes. The fields are as `vote` describes them."""

    by_column: Floats
    columns: Ints
    centre: Floats
    kind: int
    gamma: float
    support: Ints
    classes: Ints
    pulls: Floats
    intercepts: Floats

    def __call__(self, new: Floats) -> tuple[Ints, Floats]:
        """Return each row's class by the most wins, and rows x classes of scores.

        Of two classes the score is the margin. Of more, as in scikit-learn, it is the wins, with
        the margins to part equals.
        """
        tally = np.zeros((2, len(self.intercepts), new.shape[1]))
        space = self.by_column, self.columns, self.centre, self.kind, self.gamma
        vote(*space, self.support, self.classes, self.pulls, self.intercepts, new, tally)
        wins, scores = tally
        if len(wins) > 2:
            scores = wins + scores / (3 * (np.abs(scores) + 1))
        return wins.argmax(axis=0), scores.T

    def weights(self) -> Floats:
        """Return pairs of classes x columns: with the linear kernel, each machine's weights."""
        rows = self.by_column[np.ix_(self.columns, self.support)].T - self.centre[self.columns]
        members = [self.classes == c for c in range(len(self.intercepts))]
        sums = [self.pulls[own].T @ rows[own] for own in members]
        return np.array([sums[a][b] + sums[b][a] for a, b in combinations(range(len(sums)), 2)])


class Trainer:
    """Training rows, held to serve any subset of their columns."""

    def __init__(self, X: Floats, y: Ints, kernel: str, C: float, balanced: bool) -> None:
        self._by_column, self._kind = np.require(X.T, np.float64, ["C", "W"]), _KINDS[kernel]
        self._y, self._order, sizes = np.array(y, np.intp), y.argsort(kind="stable"), np.bincount(y)
        if len(sizes) < 2 or not sizes.all():
            raise ValueError("an SVM needs two or more classes, numbered from 0 without a gap")
        self._costs = C * (len(y) / len(sizes) / sizes if balanced else np.ones(len(sizes)))
        # A shift changes no linear machine, and products lose fewer digits near the origin.
        self._centre = X.mean(axis=0) if kernel == "linear" else np.zeros(X.shape[1])

    def fit(self, columns: Ints, gamma: Gamma) -> Machines:
        n_classes = len(self._costs)
        # Rows that are alike in these columns act as one, with their costs added up.
        rows, counts = np.empty(len(self._y), np.intp), np.zeros(len(self._y))
        kinds = merge_repeats(self._by_column, columns, self._y, self._order, rows, counts)
        rows = rows[:kinds]
        classes = self._y[rows]
        starts = classes.searchsorted(np.arange(n_classes + 1))
        costs = self._costs[classes] * counts[:kinds]
        pulls, intercepts = np.zeros((kinds, n_classes)), np.zeros((n_classes, n_classes))
        space = self._by_column, columns, self._centre, self._kind, self._gamma(gamma, columns)
        if not train(*space, rows, starts, costs, pulls, intercepts):
            _warn_once()
        (kept,) = np.dot(np.abs(pulls), np.ones(n_classes)).nonzero()
        return Machines(*space, rows[kept], classes[kept], pulls.take(kept, axis=0), intercepts)

    def _gamma(self, asked: Gamma, columns: Ints) -> float:
        if asked == "auto":
            return 1 / len(columns)
        if asked == "scale":
            spread = variance(self._by_column, columns)
            return 1 / (len(columns) * spread) if spread > 0 else 1.0
        return float(asked)


def new_rows(rows: Floats) -> Floats:
    """Return rows as `Machines` takes them."""
    return np.ascontiguousarray(rows.clip(-_FARTHEST, _FARTHEST).T)


@cache
def _warn_once() -> None:
    log.warning("An SVM did not converge; lower classifier.C, or scale the features.")


with first_use("the SVM", vote):
    Trainer(np.eye(2), np.arange(2), "rbf", 1.0, False).fit(np.arange(2), "scale")(np.eye(2))

"""Metrics of the confusion matrix.

With two classes they are about the positive one. With more they are the mean over the classes
that occur, each against the rest. `trials` gives the count behind a share, for its interval.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from selbench import Floats, Ints, Predictions


@dataclass(frozen=True)
class Accuracy:
    """The share of rows that are classified right."""

    always = per_row = True

    def score(self, predictions: Predictions) -> Floats:
        return np.asarray((predictions.labels == predictions.truth).mean(axis=1))

    def trials(self, confusion: Floats, positive: int) -> float:
        return float(confusion.sum())


class _Share:
    """One cell's share of several, in each class's two-by-two table."""

    always = True

    def score(self, predictions: Predictions) -> Floats:
        hits, tries = self._parts(*_two_by_two(predictions.confusion))
        shares = np.divide(hits, tries, out=np.zeros(hits.shape), where=tries > 0)
        if len(predictions.present) < 2:
            return np.full(len(shares), np.nan)
        return np.asarray(shares[:, self._classes(predictions)].mean(axis=1))

    def trials(self, confusion: Floats, positive: int) -> float:
        tries = self._parts(*_two_by_two(confusion))[1]
        tries = tries[[positive]] if len(tries) == 2 else tries[tries > 0]
        return _harmonic_total(tries)

    def _classes(self, predictions: Predictions) -> Ints:
        return predictions.judged

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class Sensitivity(_Share):
    """The share of positive rows that are found (recall)."""

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        return tp, tp + fn


@dataclass(frozen=True)
class BalancedAccuracy(Sensitivity):
    """The mean over the classes of the share that is classified right."""

    def trials(self, confusion: Floats, positive: int) -> float:
        sizes = confusion.sum(axis=1)
        return _harmonic_total(sizes[sizes > 0])

    def _classes(self, predictions: Predictions) -> Ints:
        return predictions.present


@dataclass(frozen=True)
class Specificity(_Share):
    """The share of negative rows that are called negative."""

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        return tn, tn + fp


@dataclass(frozen=True)
class Precision(_Share):
    """The share of positive calls that are right; 0 if there are none."""

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        return tp, tp + fp


@dataclass(frozen=True)
class Npv(_Share):
    """The share of negative calls that are right; 0 if there are none."""

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        return tn, tn + fn


@dataclass(frozen=True)
class F1(_Share):
    """The harmonic mean of precision and sensitivity."""

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        return tp, tp + (fp + fn) / 2


@dataclass(frozen=True)
class Mcc:
    """Matthews' correlation between the true and the predicted class."""

    always = True
    bounds = (-1.0, 1.0)

    def score(self, predictions: Predictions) -> Floats:
        confusion, n = predictions.confusion.astype(float), len(predictions.truth)
        true, called = confusion.sum(axis=2), confusion.sum(axis=1)
        covariance = n * np.trace(confusion, axis1=1, axis2=2) - (true * called).sum(axis=1)
        spread = np.sqrt((n**2 - (true**2).sum(axis=1)) * (n**2 - (called**2).sum(axis=1)))
        return np.asarray(covariance / np.where(spread > 0, spread, 1.0))


def _two_by_two(confusion: Any) -> tuple[Any, Any, Any, Any]:
    tp = np.diagonal(confusion, axis1=-2, axis2=-1)
    fn, fp = confusion.sum(axis=-1) - tp, confusion.sum(axis=-2) - tp
    return tp, fn, fp, confusion.sum(axis=(-2, -1))[..., None] - tp - fn - fp


def _harmonic_total(sizes: Floats) -> float:
    """Return the size of one sample that is as precise as the mean of samples of these sizes."""
    return float(len(sizes) ** 2 / (1 / sizes).sum()) if len(sizes) and sizes.all() else 0.0

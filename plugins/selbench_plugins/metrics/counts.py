"""Metrics of the confusion matrix.

With two classes they are about the positive one. With more they are the mean over the classes
that occur, each against the rest. `trials` gives the count behind a share, for its interval.
`of_confusion` scores any stack of confusion matrices, so a search needs one call for all folds.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from selbench import Floats, Ints, Mask, Predictions


@dataclass(frozen=True)
class Accuracy:
    """The share of rows that are classified right."""

    always = per_row = True

    def score(self, predictions: Predictions) -> Floats:
        return np.asarray((predictions.labels == predictions.truth).mean(axis=1))

    def of_confusion(self, confusion: Ints, positive: int) -> Floats:
        return np.asarray(np.einsum("...ii", confusion) / np.einsum("...ij->...", confusion))

    def trials(self, confusion: Floats, positive: int) -> float:
        return float(confusion.sum())


class _Share:
    """One cell's share of several, in each class's two-by-two table."""

    always = True
    # Whether calling a class that no test row has counts against it.
    _of_calls = False

    def score(self, predictions: Predictions) -> Floats:
        return self.of_confusion(predictions.confusion, predictions.positive)

    def of_confusion(self, confusion: Ints, positive: int) -> Floats:
        tp, fn, fp, tn = _two_by_two(confusion)
        hits, tries = self._parts(tp, fn, fp, tn)
        shares = np.divide(hits, tries, out=np.zeros(hits.shape), where=tries > 0)
        present = tp + fn > 0
        means = self._mean(shares, present | (tries > 0) if self._of_calls else present, positive)
        return np.where(present.sum(axis=-1) < 2, np.nan, means)

    def trials(self, confusion: Floats, positive: int) -> float:
        tries = self._parts(*_two_by_two(confusion))[1]
        tries = tries[[positive]] if len(tries) == 2 else tries[tries > 0]
        return _harmonic_total(tries)

    def _mean(self, shares: Floats, present: Mask, positive: int) -> Floats:
        return shares[..., positive] if shares.shape[-1] == 2 else _mean_where(shares, present)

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

    def _mean(self, shares: Floats, present: Mask, positive: int) -> Floats:
        return _mean_where(shares, present)


@dataclass(frozen=True)
class Specificity(_Share):
    """The share of negative rows that are called negative."""

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        return tn, tn + fp


@dataclass(frozen=True)
class Precision(_Share):
    """The share of positive calls that are right; 0 if there are none."""

    _of_calls = True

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

    _of_calls = True

    def _parts(self, tp: Any, fn: Any, fp: Any, tn: Any) -> tuple[Any, Any]:
        return tp, tp + (fp + fn) / 2


@dataclass(frozen=True)
class Mcc:
    """Matthews' correlation between the true and the predicted class."""

    always = True
    bounds = (-1.0, 1.0)

    def score(self, predictions: Predictions) -> Floats:
        return self.of_confusion(predictions.confusion, predictions.positive)

    def of_confusion(self, confusion: Ints, positive: int) -> Floats:
        true, called = confusion.sum(axis=-1, dtype=float), confusion.sum(axis=-2, dtype=float)
        n = true.sum(axis=-1)
        covariance = n * np.einsum("...ii", confusion) - (true * called).sum(axis=-1)
        spread = np.sqrt((n**2 - (true**2).sum(axis=-1)) * (n**2 - (called**2).sum(axis=-1)))
        return np.asarray(covariance / np.where(spread > 0, spread, 1.0))


def _two_by_two(confusion: Any) -> tuple[Any, Any, Any, Any]:
    # On such short axes, einsum adds up several times as quickly as sum does.
    tp, true = confusion.diagonal(0, -2, -1), np.einsum("...ij->...i", confusion)
    fp = np.einsum("...ij->...j", confusion) - tp
    return tp, true - tp, fp, np.einsum("...i->...", true)[..., None] - true - fp


def _mean_where(shares: Floats, present: Mask) -> Floats:
    count = np.maximum(present.sum(axis=-1), 1)
    return np.asarray(np.where(present, shares, 0.0).sum(axis=-1) / count)


def _harmonic_total(sizes: Floats) -> float:
    """Return the size of one sample that is as precise as the mean of samples of these sizes."""
    return float(len(sizes) ** 2 / (1 / sizes).sum()) if len(sizes) and sizes.all() else 0.0

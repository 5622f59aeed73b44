"""Measuring a batch of masks on all inner splits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask
from selbench.api.components import Metric, offers, trait
from selbench.pipeline.inner import measure
from selbench.pipeline.learner import likeliest
from selbench.pipeline.models import Predictor, require_finite


class Measurer:
    """Gives masks x metrics x scores: first the score over all folds, and then each fold's."""

    def __init__(self, predictors: Sequence[Predictor], metrics: Sequence[Metric]) -> None:
        self._predictors, self._metrics = predictors, metrics
        # The size of one mask's answers.
        self.cells = sum(predictor.cells for predictor in predictors)
        counted = all(offers(metric, "of_confusion") for metric in metrics)
        plain = all(p.has_batch_path and p.learner.threshold is None for p in predictors)
        self._tally = _Tally(predictors) if counted and plain else None

    def __call__(self, asked: Sequence[Mask]) -> Floats:
        """`asked` holds a batch of masks for each split."""
        table = np.empty((len(asked[0]), len(self._metrics), 1 + len(self._predictors)))
        if self._tally is None:
            parts = [p(masks) for p, masks in zip(self._predictors, asked, strict=True)]
            measured = [measure(metric, parts) for metric in self._metrics]
        else:
            confusion = self._tally.confusion(asked)
            measured = [self._tally.measure(metric, confusion) for metric in self._metrics]
        for i, (means, folds) in enumerate(measured):
            table[:, i, 0], table[:, i, 1:] = means, folds
        return table


class _Tally:
    """Decides and counts the test rows of all folds in one pass.

    A fold's rows take less time than NumPy takes to start on them, so a pass for each fold would
    cost more than a quick classifier does.
    """

    def __init__(self, predictors: Sequence[Predictor]) -> None:
        self._predictors, self._positive = predictors, predictors[0].classes.positive
        k, ends = len(predictors[0].classes.names), np.cumsum([len(p.truth) for p in predictors])
        self._shape = (len(predictors), k, k)
        # For each row and each of its model's own class codes: the cell that it counts towards.
        cells, shares = np.zeros((ends[-1], k), np.int64), np.ones((ends[-1], k))
        self._places = []
        for fold, (predictor, end) in enumerate(zip(predictors, ends.tolist(), strict=True)):
            truth, classes = predictor.truth, predictor.classes
            place = np.s_[..., end - len(truth) : end, : len(classes.present)]
            cells[place] = (fold * k + truth[:, None]) * k + classes.present
            shares[place] = classes.shares
            self._places.append(place)
        self._cells, self._row_starts = cells.ravel(), np.arange(ends[-1]) * k
        learner = predictors[0].learner
        divides = learner.balance and trait(learner.classifier, "calibrated")
        self._shares = shares if divides else None
        self._lacking = np.flatnonzero([len(np.unique(p.truth)) < k for p in predictors])

    def confusion(self, asked: Sequence[Mask]) -> Ints:
        """Return counts, as masks x folds x true class x predicted class."""
        (folds, k, _), count = self._shape, len(asked[0])
        probabilities = np.zeros((count, len(self._row_starts), k))
        for predictor, masks, place in zip(self._predictors, asked, self._places, strict=True):
            probabilities[place] = predictor.own_probabilities(masks)
        require_finite(probabilities)
        if self._shares is not None:
            probabilities /= self._shares
        cells, size = self._cells.take(likeliest(probabilities) + self._row_starts), folds * k * k
        if count > 1:
            cells += np.arange(0, count * size, size)[:, None]
        return np.bincount(cells.ravel(), minlength=count * size).reshape(-1, *self._shape)

    def measure(self, metric: Any, confusion: Ints) -> tuple[Floats, Floats]:
        """As `inner.measure`, from the counts."""
        folds = metric.of_confusion(confusion, self._positive)
        if len(self._lacking) and not trait(metric, "per_row"):
            folds[:, self._lacking] = np.nan
        means = folds.sum(axis=1) / folds.shape[1]
        if (undefined := np.isnan(means)).any():
            means[undefined] = metric.of_confusion(confusion[undefined].sum(axis=1), self._positive)
        return means, folds

"""Fitting a classifier on one split, for many masks: by its batch path, or as an estimator."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from selbench.contracts.arrays import Floats, Ints, Mask
from selbench.contracts.components import trait
from selbench.contracts.dataset import Dataset, code_by_appearance
from selbench.contracts.predictions import Predictions
from selbench.contracts.splits import PreparedSplit, Split
from selbench.evaluation.estimators import fit_estimator
from selbench.evaluation.prepare import prepare


@dataclass(frozen=True)
class Learner:
    """A classifier, and how its probabilities become a class.

    With `balance`, each probability is divided by its class's share of the training rows, which
    is the rule that maximises balanced accuracy. With `threshold`, a row is positive from that
    probability up.
    """

    classifier: Any
    balance: bool = False
    threshold: float | None = None


class Predictor:
    """Predicts a split's test rows from its training rows, for any batch of masks."""

    def __init__(
        self,
        learner: Learner,
        dataset: Dataset,
        split: Split,
        seed: int,
        *,
        probabilities: bool = True,
        out_of_bag: bool = False,
    ) -> None:
        classifier = learner.classifier
        prepared = prepare(dataset, split, scale=bool(trait(classifier, "scale")), seed=seed)
        # Coded by the training rows alone, so that no test label can move a tied vote.
        y, self._classes = code_by_appearance(prepared.y)
        groups = dataset.groups_of(split.train)
        prepared = replace(
            prepared, y=y, n_classes=len(self._classes), out_of_bag=out_of_bag, groups=groups
        )
        self._learner, self._dataset = learner, dataset
        self._truth, self._owner = dataset.y[split.test], prepared.owner
        self._shares = np.bincount(y) / len(y)
        self._balance = learner.balance
        self._path: _BatchPath | _EstimatorPath
        if hasattr(classifier, "batch") or prepared.n_classes == 1:
            self._path = _BatchPath(classifier, prepared)
        else:
            wanted = probabilities or self._balance or learner.threshold is not None
            self._path = _EstimatorPath(
                classifier, prepared, wanted, self._balance, dataset.classes, self._classes
            )

    @property
    def cells(self) -> int:
        """The size of one mask's answer."""
        return len(self._truth) * self._dataset.n_classes

    def __call__(self, masks: Mask) -> Predictions:
        labels, local = self._path(np.ascontiguousarray(masks[:, self._owner]))
        if self._balance and self._path.calibrated:
            labels = (local / self._shares).argmax(axis=2)
        probabilities = np.zeros((*labels.shape, self._dataset.n_classes))
        probabilities[:, :, self._classes] = local
        predictions = Predictions(
            self._truth,
            self._classes[labels],
            probabilities,
            self._dataset.positive,
            self._path.calibrated,
        )
        threshold = self._learner.threshold
        return predictions if threshold is None else at_threshold(predictions, threshold)


def at_threshold(predictions: Predictions, threshold: float | Floats) -> Predictions:
    """Relabel two-class predictions. A column of thresholds gives one batch row for each."""
    positive = predictions.positive
    called = predictions.probabilities[:, :, positive] >= threshold
    shape = (*called.shape, 2)
    return replace(
        predictions,
        labels=np.where(called, positive, 1 - positive),
        probabilities=np.broadcast_to(predictions.probabilities, shape),
    )


class _BatchPath:
    calibrated = True

    def __init__(self, classifier: Any, split: PreparedSplit) -> None:
        self._shape = (len(split.test), split.n_classes)
        self._predict = classifier.batch(split) if split.n_classes > 1 else None

    def __call__(self, columns: Mask) -> tuple[Ints, Floats]:
        shape = (len(columns), *self._shape)
        probabilities = np.ones(shape) if self._predict is None else self._predict(columns)
        if probabilities.shape != shape or not np.isfinite(probabilities).all():
            raise ValueError(f"batch() must give finite probabilities of shape {shape}")
        return probabilities.argmax(axis=2), probabilities


class _EstimatorPath:
    def __init__(
        self,
        classifier: Any,
        split: PreparedSplit,
        probabilities: bool,
        balance: bool,
        classes: tuple[str, ...],
        present: Ints,
    ) -> None:
        self._classifier, self._classes, self._present = classifier, classes, present
        self._split, self._probabilities = split, probabilities
        probe = classifier.build(split.seed)
        self.calibrated = hasattr(probe, "predict_proba")
        self._settings: dict[str, Any] = {"oob_score": True} if split.out_of_bag else {}
        if balance and not self.calibrated:
            # With no probabilities to divide, the estimator has to weigh the classes itself.
            self._settings |= {
                name: "balanced"
                for name, value in probe.get_params().items()
                if name.endswith("class_weight") and value is None
            }

    def __call__(self, columns: Mask) -> tuple[Ints, Floats]:
        labels, probabilities = zip(*map(self._fit_predict, columns), strict=True)
        return np.array(labels, dtype=np.int64), np.array(probabilities, dtype=np.float64)

    def _fit_predict(self, columns: Mask) -> tuple[Ints, Floats]:
        split = self._split
        estimator = self._classifier.build(split.seed)
        if self._settings:
            estimator.set_params(**self._settings)
        if trait(self._classifier, "coded_labels"):
            seen = np.arange(split.n_classes)
            estimator.fit(split.train[:, columns], split.y)
        else:
            y = self._present[split.y]
            seen = fit_estimator(estimator, split.train[:, columns], y, self._classes, split.groups)
            seen = seen[self._present]
        # An estimator gives its columns in the order of its sorted labels.
        order = np.argsort(np.argsort(seen))
        if split.out_of_bag:
            votes = estimator.oob_decision_function_[:, order]
            return votes.argmax(axis=1), votes
        test = split.test[:, columns]
        called = np.ravel(estimator.predict(test))[:, None] == seen
        if not called.any(axis=1).all():
            raise ValueError("predict() gave a label that is none of the classes it was fitted to")
        labels = called.argmax(axis=1)
        if self._probabilities and self.calibrated:
            return labels, estimator.predict_proba(test)[:, order]
        if self._probabilities and hasattr(estimator, "decision_function"):
            return labels, _squashed(estimator.decision_function(test))[:, order]
        return labels, np.eye(split.n_classes)[labels]


def _squashed(margins: Floats) -> Floats:
    """Map margins into 0-1, keeping the order of the rows within each class."""
    if margins.ndim == 1:
        margins = np.column_stack([-margins, margins])
    return 0.5 + np.arctan(margins) / np.pi

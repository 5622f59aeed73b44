"""A classifier with its rules, and the training rows as it meets them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask
from selbench.api.components import Resampler, trait
from selbench.api.dataset import Dataset, code_by_appearance
from selbench.api.predictions import Predictions
from selbench.api.train_test import PreparedSplit
from selbench.pipeline.prepare import Preparation, learn_preparation
from selbench.pipeline.seeds import derive_rng, derive_seed


@dataclass(frozen=True)
class Learner:
    """A classifier, what is done to its training rows, and how its probabilities become a class.

    With `balance`, each probability is divided by its class's share of the training rows, which
    is the rule that maximises balanced accuracy. With `threshold`, a row is positive from that
    probability up.
    """

    classifier: Any
    balance: bool = False
    threshold: float | None = None
    resampler: Resampler | None = None


@dataclass(frozen=True, eq=False)
class Votes:
    """A model's answer in its own class codes: masks x rows, and masks x rows x classes."""

    labels: Ints
    probabilities: Floats
    calibrated: bool = True

    @classmethod
    def likeliest(cls, probabilities: Floats, calibrated: bool = True) -> Self:
        return cls(likeliest(probabilities), probabilities, calibrated)


def likeliest(probabilities: Floats) -> Ints:
    """Return each row's likeliest class. Of equals, the first."""
    if probabilities.shape[2] == 2:
        # argmax starts afresh on each row, which takes ten times as long.
        return (probabilities[:, :, 1] > probabilities[:, :, 0]).astype(np.int64)
    return np.asarray(probabilities.argmax(axis=2))


@dataclass(frozen=True, eq=False)
class Classes:
    """A model's classes: which of `names` they are, and their shares of its training rows."""

    names: tuple[str, ...]
    positive: int
    present: Ints
    shares: Floats

    def decided(self, votes: Votes, learner: Learner, truth: Ints) -> Predictions:
        """Turn votes into predictions, by the learner's rule and in the data set's codes."""
        labels = votes.labels
        if learner.balance and votes.calibrated:
            labels = likeliest(votes.probabilities / self.shares)
        probabilities = np.zeros((*labels.shape, len(self.names)))
        probabilities[:, :, self.present] = votes.probabilities
        found = Predictions(
            truth, self.present[labels], probabilities, self.positive, votes.calibrated
        )
        return found if learner.threshold is None else at_threshold(found, learner.threshold)


@dataclass(frozen=True, eq=False)
class Training:
    """Training rows, prepared and resampled once on all their features, to serve every mask."""

    split: PreparedSplit
    preparation: Preparation
    classes: Classes

    @classmethod
    def of(cls, learner: Learner, dataset: Dataset, rows: Ints, may_lack: Mask, seed: int) -> Self:
        """`may_lack` marks the features in which the rows to predict may have a missing cell."""
        # The same rows give the same model, in an inner split or at the end.
        seed = derive_seed("fit", seed, dataset.row_numbers[rows])
        scale = bool(trait(learner.classifier, "scale"))
        preparation, split = learn_preparation(dataset, rows, may_lack, scale, seed)
        # Coded by the training rows alone, so that no test label can move a tied vote.
        y, present = code_by_appearance(split.y)
        split = replace(split, y=y, n_classes=len(present))
        if learner.resampler is not None and len(present) > 1:
            split = _checked(learner.resampler.resample(split, derive_rng("resample", seed)), split)
        shares = np.bincount(split.y) / len(split.y)
        return cls(split, preparation, Classes(dataset.classes, dataset.positive, present, shares))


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


def _checked(resampled: PreparedSplit, original: PreparedSplit) -> PreparedSplit:
    train, y = np.ascontiguousarray(resampled.train, dtype=np.float64), np.asarray(resampled.y)
    if train.shape != (len(y), len(original.owner)) or not np.isfinite(train).all():
        raise ValueError("resample() must keep the columns, and give one class for each row")
    if set(np.unique(y).tolist()) != set(range(original.n_classes)):
        raise ValueError("resample() must keep at least one row of every class, and add no class")
    if resampled.groups is not None and len(resampled.groups) != len(y):
        raise ValueError("resample() must give one group for each row, or groups=None")
    return replace(original, train=train, y=y.astype(np.int64), groups=resampled.groups)

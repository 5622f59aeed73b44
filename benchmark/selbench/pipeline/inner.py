"""The inner splits, on which a method makes every choice, and how a metric is read off them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from selbench.api.arrays import Floats
from selbench.api.components import Metric, Splitter, trait
from selbench.api.dataset import Dataset
from selbench.api.predictions import Predictions, pool
from selbench.api.train_test import Split
from selbench.pipeline.learner import Learner, Training
from selbench.pipeline.models import Predictor
from selbench.pipeline.seeds import derive_rng


@dataclass(frozen=True)
class Inner:
    """A way to split training rows. The same rows always get the same splits."""

    splitter: Splitter
    seed: int

    def splits(self, rows: Dataset) -> list[Split]:
        return list(self.splitter.splits(rows, derive_rng("in", self.seed, rows.row_numbers)))

    def predictors(
        self, learners: Sequence[Learner], rows: Dataset, split: Split, probabilities: bool
    ) -> Iterator[Predictor]:
        """Yield each learner's predictor for one split. Those that can, share prepared rows."""
        may_lack = rows.has_gaps(split.test)
        in_bag = trait(self.splitter, "out_of_bag") and np.array_equal(split.train, split.test)
        trainings: dict[bool, Training] = {}
        for learner in learners:
            if (scale := trait(learner.classifier, "scale")) not in trainings:
                trainings[scale] = Training.of(learner, rows, split.train, may_lack, self.seed)
            yield Predictor(
                learner,
                trainings[scale],
                rows,
                split.test,
                probabilities=probabilities,
                out_of_bag=in_bag,
            )


def fold_score(metric: Metric, predictions: Predictions) -> Floats:
    """Return a metric for one fold, or NaN if it takes every class and the fold lacks one."""
    if not trait(metric, "per_row") and len(predictions.present) < predictions.n_classes:
        return np.full(len(predictions.labels), np.nan)
    return np.asarray(metric.score(predictions), dtype=np.float64)


def measure(metric: Metric, parts: Sequence[Predictions]) -> tuple[Floats, Floats]:
    """Return the mean over the folds, pooled where a fold cannot define it, and each fold's."""
    folds = np.column_stack([fold_score(metric, part) for part in parts])
    means = folds.mean(axis=1)
    if np.isnan(means).any():
        means = np.where(np.isnan(means), metric.score(pool(parts)), means)
    return means, folds

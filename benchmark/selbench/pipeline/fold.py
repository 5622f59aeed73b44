"""The unit of work: a method chooses and fits on one split's training rows, and is tested."""

import time
from dataclasses import replace

import numpy as np

from selbench.api.dataset import Dataset
from selbench.api.predictions import Predictions
from selbench.api.train_test import Split
from selbench.pipeline.hypervolume import hypervolumes
from selbench.pipeline.inner import fold_score
from selbench.pipeline.method import Method, masks_of
from selbench.pipeline.records import Fold, Search, Trace
from selbench.pipeline.remarks import recorded_warnings
from selbench.pipeline.seeds import seeded_globals


def select(dataset: Dataset, split: Split, method: Method, run: int = 0) -> tuple[Search, Trace]:
    """Choose features on the rows that the split hands over."""
    numbers, scored_on = split.selection_rows, None
    if split.score_on_test:
        train, test = np.searchsorted(numbers, split.train), np.searchsorted(numbers, split.test)
        scored_on = Split(train, test)
    with seeded_globals("select", method.inner.seed, run, numbers):
        return method.select(dataset.take(numbers), run, scored_on)


def assess(
    dataset: Dataset, split: Split, method: Method, search: Search
) -> tuple[Fold, Predictions]:
    """Fit on the training rows and predict the test rows: the chosen subset, then the front."""
    started = time.perf_counter()
    with recorded_warnings() as said, seeded_globals("assess", method.inner.seed, split.train):
        fitted = method.fit(dataset.take(split.train), search)
        predictions = fitted.predict(dataset.take(split.test))
    values = {name: fold_score(metric, predictions) for name, metric in method.metrics.items()}
    chosen, *others = (
        {name: float(column[i]) for name, column in values.items()}
        for i in range(len(fitted.masks))
    )
    front = [replace(p, held_out=held) for p, held in zip(search.front, others, strict=True)]
    fold = Fold(
        search=replace(search, front=front, warnings=list(dict.fromkeys(search.warnings + said))),
        test_rows=split.test,
        n_train=int(np.count_nonzero(np.bincount(split.train))),
        metrics=chosen,
        confusion=predictions.confusion[0].tolist(),
        seconds=time.perf_counter() - started,
        threshold=fitted.threshold,
        hypervolumes=hypervolumes(method.goal, masks_of(search, dataset.n_features)[1:], front),
        test_groups=None if dataset.groups is None else dataset.groups[split.test],
        tuned=fitted.tuned,
    )
    return fold, predictions

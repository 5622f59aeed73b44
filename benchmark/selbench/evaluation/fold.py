"""The unit of work: select on one split's training rows, then test on its held-out rows."""

import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from selbench.contracts.arrays import Ints, Mask
from selbench.contracts.components import Metric, Selector, Splitter, trait
from selbench.contracts.dataset import Dataset
from selbench.contracts.predictions import Predictions, pool
from selbench.contracts.selection import Limits, SearchOver, Selection
from selbench.contracts.splits import Split
from selbench.errors import Remark
from selbench.evaluation.hypervolume import hypervolumes
from selbench.evaluation.predict import Learner, Predictor, at_threshold
from selbench.evaluation.prepare import training_rows
from selbench.evaluation.records import Fold, FrontPoint, Search, Trace
from selbench.evaluation.scorer import Goal, InnerScorer, fold_score
from selbench.evaluation.seeds import derive_rng, derive_seed

_MOST_THRESHOLDS = 200


@dataclass(frozen=True, eq=False)
class Method:
    """Everything that decides a fold but its data and its rows."""

    selector: Selector
    searcher: Learner
    inner: Splitter
    goal: Goal
    learner: Learner
    tune_threshold: bool
    metrics: Mapping[str, Metric]
    seed: int

    @property
    def components(self) -> tuple[Any, ...]:
        searching = (self.searcher.classifier,) if trait(self.selector, "searches") else ()
        return (self.selector, *searching, self.learner.classifier)


def select(dataset: Dataset, split: Split, method: Method, run: int = 0) -> tuple[Search, Trace]:
    """Run the selector on the rows that the split hands over. Each `run` searches afresh."""
    started = time.perf_counter()
    numbers = split.selection_rows
    rows = training_rows(dataset, numbers)
    given = None
    if split.score_on_test:
        given = Split(np.searchsorted(numbers, split.train), np.searchsorted(numbers, split.test))
    wanted = any(trait(metric, "needs_probabilities") for metric in method.goal.metrics.values())
    limits = replace(method.goal.limits, tie_order=rows.tie_order)
    scorer = InnerScorer(
        replace(method.goal, limits=limits),
        method.searcher.classifier,
        lambda: _inner_predictors(method, method.searcher, rows, numbers, given, wanted),
    )
    with _recorded_warnings() as said:
        try:
            rng = derive_rng("search", method.seed, run, numbers)
            answer = method.selector.select(rows, scorer, rng)
        except SearchOver:
            answer = scorer.best
    selection = answer if isinstance(answer, Selection) else Selection(answer)
    mask = _checked(selection.mask, limits)
    front = [] if selection.front is None else [_checked(m, limits) for m in selection.front]
    trace = Trace(scorer.scored, scorer.trace, selection.ranking)
    search = Search(
        np.flatnonzero(mask).tolist(),
        scorer.values(mask).get(method.goal.metric),
        len(trace.scores),
        scorer.stopped,
        time.perf_counter() - started,
        [FrontPoint(np.flatnonzero(point).tolist(), scorer.values(point)) for point in front],
        said,
    )
    return search, trace


def assess(
    dataset: Dataset, split: Split, method: Method, search: Search
) -> tuple[Fold, Predictions]:
    """Fit on the training rows and predict the test rows: the chosen subset, then the front."""
    started = time.perf_counter()
    masks = np.zeros((1 + len(search.front), dataset.n_features), dtype=bool)
    for i, selected in enumerate([search.selected, *(point.selected for point in search.front)]):
        masks[i, selected] = True
    threshold = method.learner.threshold
    with _recorded_warnings() as said:
        seed = derive_seed("fit", method.seed, split.train)
        predictions = Predictor(method.learner, dataset, split, seed)(masks)
        if method.tune_threshold:
            tuned = _tuned_thresholds(dataset, split.train, method, masks)
            predictions, threshold = at_threshold(predictions, np.c_[tuned]), tuned[0]
    values = {name: fold_score(metric, predictions) for name, metric in method.metrics.items()}
    chosen, *others = (
        {name: float(column[i]) for name, column in values.items()} for i in range(len(masks))
    )
    front = [replace(p, held_out=held) for p, held in zip(search.front, others, strict=True)]
    fold = Fold(
        replace(search, front=front, warnings=list(dict.fromkeys(search.warnings + said))),
        split.test,
        int(np.count_nonzero(np.bincount(split.train))),
        chosen,
        predictions.confusion[0].tolist(),
        time.perf_counter() - started,
        threshold,
        hypervolumes(method.goal, masks[1:], front),
        None if dataset.groups is None else dataset.groups[split.test],
    )
    return fold, predictions


def _inner_predictors(
    method: Method,
    learner: Learner,
    rows: Dataset,
    numbers: Ints,
    given: Split | None,
    probabilities: bool,
) -> list[Predictor]:
    splits = [given] if given else method.inner.splits(rows, derive_rng("in", method.seed, numbers))
    return [
        Predictor(
            learner,
            rows,
            split,
            # Seeded like the final fit: on the same rows, the two are the same model.
            derive_seed("fit", method.seed, numbers[split.train]),
            probabilities=probabilities,
            out_of_bag=trait(method.inner, "out_of_bag")
            and np.array_equal(split.train, split.test),
        )
        for split in splits
    ]


def _tuned_thresholds(dataset: Dataset, train: Ints, method: Method, masks: Mask) -> list[float]:
    """Return each mask's best threshold on inner predictions. Of equals, the middle one."""
    rows = training_rows(dataset, train)
    predictors = _inner_predictors(method, method.learner, rows, train, None, True)
    metric = method.metrics[method.goal.metric]
    sign = 1 if trait(metric, "higher_is_better") else -1
    thresholds = []
    for mask in masks:
        inner = pool([predictor(mask[None]) for predictor in predictors])
        seen = np.unique(inner.probabilities[0, :, inner.positive])
        cuts = np.r_[(seen[1:] + seen[:-1]) / 2, 0.5]
        cuts = np.unique(np.quantile(cuts, np.linspace(0, 1, _MOST_THRESHOLDS), method="nearest"))
        scores = np.nan_to_num(sign * metric.score(at_threshold(inner, np.c_[cuts])), nan=-np.inf)
        best = cuts[scores == scores.max()]
        thresholds.append(float(best[len(best) // 2]))
    return thresholds


def _checked(answer: Any, limits: Limits) -> Mask:
    mask = np.asarray(answer)
    if mask.shape != limits.keep.shape or not np.isin(mask, (0, 1)).all():
        raise ValueError(
            f"select() must return one true or false for each of the {len(limits.keep)} features, "
            f"got {mask.dtype} values of shape {mask.shape}"
        )
    if not limits.allow(mask.astype(bool)):
        raise ValueError(
            f"select() returned {int(mask.sum())} features, outside the limits ({limits.fewest} to "
            f"{limits.most}, with those in keep_features); use scorer.limits.repair or scorer.best"
        )
    return mask.astype(bool)


@contextmanager
def _recorded_warnings() -> Iterator[list[str]]:
    """Collect warnings for the report: a search would print each one thousands of times."""
    said: dict[str, None] = {}
    lines: list[str] = []

    def note(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        line = str(message).strip().partition("\n")[0]
        said[line if category is Remark else f"{category.__name__}: {line}"] = None

    with warnings.catch_warnings():
        warnings.showwarning = note
        warnings.simplefilter("always", Remark)
        yield lines
    lines.extend(list(said)[:3])

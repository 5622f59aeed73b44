"""The scorer: the only way in which a search learns how good a subset is."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from selbench.contracts.arrays import Floats, Mask
from selbench.contracts.components import Metric, trait
from selbench.contracts.predictions import Predictions, pool
from selbench.contracts.selection import Limits, SearchOver
from selbench.evaluation.predict import Predictor

# A search has stalled after this many calls, and this many masks, without a new subset.
_STALL_CALLS, _STALL_MASKS = 100, 2000
_CELLS_AT_ONCE = 2_000_000
# Means that differ only by the order of their terms must tie.
_DECIMALS = 12


@dataclass(frozen=True, eq=False)
class Goal:
    """What a search is after, and when it must stop. `metric` names one of `metrics`."""

    metric: str
    metrics: Mapping[str, Metric]
    objectives: tuple[str, ...]
    limits: Limits
    costs: Floats | None = None
    size_weight: float = 0.0
    budget: int | None = None
    seconds: float | None = None
    patience: int | None = None

    def losses(self, masks: Mask, values: Mapping[str, Floats]) -> Floats:
        """Return masks x objectives, given each metric's values. 0 is best and 1 is poor."""
        columns = []
        for name in self.objectives:
            if name == "features":
                columns.append(masks.mean(axis=1))
            elif name == "cost" and self.costs is not None:
                columns.append((masks * self.costs).sum(axis=1) / self.costs.sum())
            else:
                better = trait(self.metrics[name], "higher_is_better")
                columns.append(1 - values[name] if better else values[name])
        losses = np.column_stack(columns).round(_DECIMALS)
        return np.where(np.isnan(losses), np.inf, losses)


@dataclass(frozen=True, slots=True)
class _Score:
    fitness: float
    values: Floats  # one a metric
    folds: Floats  # metrics x inner folds


class InnerScorer:
    """Implements `Scorer`. It owns the inner splits, the memo, the budget and the trace.

    `stopped` says why it ended the search, if it did: budget, seconds, patience or stalled.
    """

    def __init__(
        self, goal: Goal, classifier: object, predictors: Callable[[], Sequence[Predictor]]
    ) -> None:
        self.limits, self.budget, self.costs = goal.limits, goal.budget, goal.costs
        self.classifier = classifier
        self.stopped: str | None = None
        self._goal, self._make_predictors = goal, predictors
        self._names = list(goal.metrics)
        self._main = self._names.index(goal.metric)
        self._width = len(goal.limits.keep)
        self._memo: dict[bytes, _Score] = {}
        self._best, self._best_rank = b"", (False, -math.inf, -math.inf)
        self._front = np.empty((0, len(goal.objectives)))
        self._since_gain = self._idle_calls = self._idle_masks = 0
        self._deadline = time.monotonic() + (goal.seconds or math.inf)

    @cached_property
    def predictors(self) -> Sequence[Predictor]:
        return self._make_predictors()

    def __call__(self, masks: Mask) -> Floats:
        return _fitness(self._scores(masks, self.limits), masks)

    def on_the_way(self, masks: Mask) -> Floats:
        return _fitness(self._scores(masks, Limits(1, self._width, self.limits.keep)), masks)

    def objectives(self, masks: Mask) -> Floats:
        scores = self._scores(masks, self.limits)
        unknown = np.full(len(self._names), np.nan)
        values = np.array([unknown if score is None else score.values for score in scores])
        losses = self._losses(self._batch(masks), values)
        losses[[score is None for score in scores]] = np.inf
        return losses

    def fold_scores(self, mask: Mask) -> Floats:
        return np.array(self._score_of(mask).folds[self._main])

    def known(self, masks: Mask) -> Mask:
        return np.array([key in self._memo for key in _keys(self._batch(masks))], dtype=bool)

    def values(self, mask: Mask) -> dict[str, float]:
        """Return each metric's inner score for a mask, or nothing if it was never scored."""
        score = self._memo.get(_keys(mask[None])[0])
        return {} if score is None else dict(zip(self._names, score.values.tolist(), strict=True))

    @property
    def scored(self) -> Mask:
        return self._unpack(list(self._memo))

    @property
    def n_scored(self) -> int:
        return len(self._memo)

    @property
    def trace(self) -> Floats:
        """The metric of each subset in `scored`."""
        return np.array([score.values[self._main] for score in self._memo.values()])

    @property
    def best(self) -> Mask:
        if not self._memo:
            raise ValueError("the search ended before it scored any subset within the limits")
        mask = np.array(self._unpack([self._best])[0])
        # A walk may be stopped before it comes within the limits.
        return mask if self._best_rank[0] else self.limits.best(mask * 1.0, int(mask.sum()))

    def _score_of(self, mask: Mask) -> _Score:
        (score,) = self._scores(mask, self.limits)
        if score is None:
            raise ValueError("that mask is outside the limits, so it has no scores")
        return score

    def _batch(self, masks: Mask) -> Mask:
        batch = np.atleast_2d(np.asarray(masks))
        binary = batch.dtype == bool or np.isin(batch, (0, 1)).all()
        if batch.ndim != 2 or batch.shape[1] != self._width or not binary:
            raise ValueError(
                f"a mask needs one true or false for each of the {self._width} features, "
                f"got {batch.dtype} values of shape {np.shape(masks)}"
            )
        return batch.astype(bool, copy=False)

    def _scores(self, masks: Mask, limits: Limits) -> list[_Score | None]:
        batch = self._batch(masks)
        keys = _keys(batch)
        allowed = limits.allow(batch).tolist()
        new = {key: i for i, key in enumerate(keys) if allowed[i] and key not in self._memo}
        self._watch_for_stall(bool(new), len(keys))
        waiting = list(new.values())
        while waiting:
            room = self._room()
            chunk, waiting = waiting[:room], waiting[room:]
            self._evaluate(batch[chunk], [keys[i] for i in chunk])
        return [self._memo[key] if ok else None for key, ok in zip(keys, allowed, strict=True)]

    def _watch_for_stall(self, progress: bool, count: int) -> None:
        self._idle_calls = 0 if progress else self._idle_calls + 1
        self._idle_masks = 0 if progress else self._idle_masks + count
        if self._idle_calls > _STALL_CALLS and self._idle_masks > _STALL_MASKS:
            self._idle_calls = self._idle_masks = 0
            raise self._stop(self.stopped or "stalled")

    def _room(self) -> int:
        """Return how many subsets may be scored at once, or end the search."""
        goal = self._goal
        room = max(1, _CELLS_AT_ONCE // sum(predictor.cells for predictor in self.predictors))
        if goal.budget is not None:
            if len(self._memo) >= goal.budget:
                raise self._stop("budget")
            room = min(room, goal.budget - len(self._memo))
        if goal.patience is not None:
            if self._since_gain >= goal.patience:
                raise self._stop("patience")
            room = min(room, goal.patience - self._since_gain)
        if goal.seconds is not None:
            if self._memo and time.monotonic() >= self._deadline:
                raise self._stop("seconds")
            room = min(room, 1 + len(self._memo) // 20)
        return room

    def _stop(self, reason: str) -> SearchOver:
        self.stopped = reason
        return SearchOver(reason)

    def _evaluate(self, masks: Mask, keys: list[bytes]) -> None:
        parts = [predictor(masks) for predictor in self.predictors]
        measured = [_measure(metric, parts) for metric in self._goal.metrics.values()]
        values, folds = (np.stack(arrays, axis=1) for arrays in zip(*measured, strict=True))
        sizes = masks.sum(axis=1)
        sign = 1 if trait(self._goal.metrics[self._goal.metric], "higher_is_better") else -1
        weight = self._goal.size_weight
        fitness = (1 - weight) * sign * values[:, self._main] + weight * (1 - sizes / self._width)
        fitness = np.where(np.isnan(fitness), -np.inf, fitness.round(_DECIMALS))
        ranks = zip(
            self.limits.allow(masks).tolist(), fitness.tolist(), (-sizes).tolist(), strict=True
        )
        for i, (key, rank) in enumerate(zip(keys, ranks, strict=True)):
            self._memo[key] = _Score(rank[1], values[i], folds[i])
            gain = rank > self._best_rank
            if gain or (rank == self._best_rank and self._wins_tie(masks[i])):
                self._best, self._best_rank = key, rank
            if self._goal.patience is not None:
                gain = self._extends_front(masks[i], values[i]) if self._goal.objectives else gain
                self._since_gain = 0 if gain else self._since_gain + 1

    def _wins_tie(self, mask: Mask) -> bool:
        return self.limits.prefers(mask, self._unpack([self._best])[0])

    def _extends_front(self, mask: Mask, values: Floats) -> bool:
        losses = self._losses(mask[None], values[None])
        if (self._front <= losses).all(axis=1).any():
            return False
        self._front = np.vstack([self._front, losses])
        return True

    def _losses(self, masks: Mask, values: Floats) -> Floats:
        if not self._goal.objectives:
            raise ValueError("scorer.objectives() needs the selector to declare `objectives`")
        return self._goal.losses(masks, dict(zip(self._names, values.T, strict=True)))

    def _unpack(self, keys: list[bytes]) -> Mask:
        packed = np.frombuffer(b"".join(keys), dtype=np.uint8).reshape(-1, -(-self._width // 8))
        return np.unpackbits(packed, axis=1, count=self._width).view(bool)


def fold_score(metric: Metric, predictions: Predictions) -> Floats:
    """Return a metric for one fold, or NaN if it takes every class and the fold lacks one."""
    if not trait(metric, "per_row") and len(predictions.present) < predictions.n_classes:
        return np.full(len(predictions.labels), np.nan)
    return np.asarray(metric.score(predictions), dtype=np.float64)


def _measure(metric: Metric, parts: Sequence[Predictions]) -> tuple[Floats, Floats]:
    """Return the mean over the folds, pooled where a fold cannot define it, and each fold's."""
    folds = np.column_stack([fold_score(metric, part) for part in parts])
    means = folds.mean(axis=1)
    if np.isnan(means).any():
        means = np.where(np.isnan(means), metric.score(pool(parts)), means)
    return means, folds


def _fitness(scores: list[_Score | None], masks: Mask) -> Floats:
    fitness = np.array([-np.inf if score is None else score.fitness for score in scores])
    return fitness if np.ndim(masks) == 2 else fitness[0]


def _keys(masks: Mask) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(masks, axis=1)]

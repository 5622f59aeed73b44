"""What a search is after, and what it may spend."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from selbench.api.arrays import Floats, Mask
from selbench.api.components import Metric, trait
from selbench.api.selection import Limits, SearchOver

# Means that differ only by the order of their terms must tie.
DECIMALS = 12


@dataclass(frozen=True, eq=False)
class Goal:
    """`metric` names one of `metrics`. Sizes and costs count as shares of the whole table's."""

    metric: str
    metrics: Mapping[str, Metric]
    objectives: tuple[str, ...]
    limits: Limits
    costs: Floats | None
    whole_size: int
    whole_cost: float
    size_weight: float = 0.0
    budget: int | None = None
    seconds: float | None = None
    patience: int | None = None

    @property
    def sign(self) -> int:
        """1 if more of the metric is better, else -1."""
        return 1 if trait(self.metrics[self.metric], "higher_is_better") else -1

    @property
    def needs_probabilities(self) -> bool:
        return any(trait(metric, "needs_probabilities") for metric in self.metrics.values())

    def narrowed(self, candidates: Mask) -> Self:
        costs = None if self.costs is None else self.costs[candidates]
        return replace(self, limits=self.limits.narrowed(candidates), costs=costs)

    def fitness(self, sizes: list[int], values: Floats) -> Floats:
        """Return each subset's fitness, given its size and its metric. Higher is better."""
        weight = self.size_weight
        fitness = (1 - weight) * self.sign * values
        if weight:
            fitness += weight * (1 - np.array(sizes) / self.whole_size)
        return np.asarray(np.fmax(fitness.round(DECIMALS), -np.inf))

    def losses(self, masks: Mask, values: Mapping[str, Floats]) -> Floats:
        """Return masks x objectives, given each metric's values. 0 is best and 1 is poor."""
        columns = []
        for name in self.objectives:
            if name == "features":
                columns.append(masks.sum(axis=1) / self.whole_size)
            elif name == "cost" and self.costs is not None:
                columns.append((masks * self.costs).sum(axis=1) / self.whole_cost)
            else:
                better = trait(self.metrics[name], "higher_is_better")
                columns.append(1 - values[name] if better else values[name])
        losses = np.column_stack(columns).round(DECIMALS)
        return np.where(np.isnan(losses), np.inf, losses)


class Budget:
    """One fold's subsets and seconds, which a prefilter, a selector and derived scorers share.

    `stopped` says why a scorer ended a search, if one did: budget, seconds, patience or stalled.
    """

    def __init__(self, subsets: int | None, seconds: float | None) -> None:
        self.spent = 0
        self.stopped: str | None = None
        self._subsets = subsets
        self._deadline = None if seconds is None else time.monotonic() + seconds

    @property
    def left(self) -> int | None:
        return None if self._subsets is None else self._subsets - self.spent

    @property
    def is_spent(self) -> bool:
        late = self._deadline is not None and time.monotonic() >= self._deadline
        return late or (self.left is not None and self.left <= 0)

    @contextmanager
    def halved(self) -> Iterator[None]:
        """Keep half of it back for a later search."""
        whole = self._subsets, self._deadline
        if self._subsets is not None:
            self._subsets //= 2
        if self._deadline is not None:
            self._deadline = (time.monotonic() + self._deadline) / 2
        yield
        self._subsets, self._deadline = whole

    def room(self, has_answer: bool) -> float:
        """Return how many subsets may be scored at once, or end the search.

        The clock never ends a search before it `has_answer`.
        """
        room = math.inf if self.left is None else self.left
        if room <= 0:
            raise self.stop("budget")
        if self._deadline is None:
            return room
        if has_answer and time.monotonic() >= self._deadline:
            raise self.stop("seconds")
        return min(room, 1 + self.spent // 20)

    def stop(self, reason: str) -> SearchOver:
        self.stopped = reason
        return SearchOver(reason)

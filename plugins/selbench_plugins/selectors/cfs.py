"""Correlation-based feature selection (Hall 1999), as WEKA does it with a best-first search."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from selbench import Dataset, Floats, Limits, Mask, Rng, Scorer, Selection, option
from selbench_plugins.rankers.information_gain import KERNEL
from selbench_plugins.selectors._correlations import Correlations

# WEKA's: the least rise in merit that counts, and the least correlation that is not zero.
_GAIN, _ZERO = 1e-5, 1e-6


class _Node(NamedTuple):
    merit: float
    features: frozenset[int]


@dataclass(frozen=True)
class Cfs:
    """Search for features that go with the class, and not with each other."""

    stale: int = option(5, "steps without a gain that end the search", at_least=1)
    locally_predictive: bool = option(
        True, "then add each feature that goes more with the class than with any chosen one"
    )

    quick = True
    searches = False
    imports = KERNEL

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        limits, correlations = scorer.limits, Correlations(rows)

        @cache
        def redundancy(feature: int) -> Floats:
            # As in WEKA, no correlation at all counts as a full one, which keeps out constants.
            found = correlations.with_feature(feature)
            return np.where(found < _ZERO, 1.0, found)

        chosen = self._best_first(correlations.relevance, redundancy, limits)
        if self.locally_predictive:
            chosen = _with_locally_predictive(chosen, correlations.relevance, redundancy, limits)
        return correlations.selection(chosen, limits)

    def _best_first(
        self, relevance: Floats, redundancy: Callable[[int], Floats], limits: Limits
    ) -> Mask:
        """Extend the best subset not yet extended, starting from the features that must stay."""
        start = frozenset(np.flatnonzero(limits.keep).tolist())
        best = _Node(_merits(start, relevance, redundancy, limits)[0], start)
        waiting, idle = [best], 0
        while waiting and idle < self.stale:
            features, idle = waiting.pop(0).features, idle + 1
            if len(features) >= limits.most:
                continue
            merits = _merits(features, relevance, redundancy, limits)[1]
            others = limits.in_turn[~np.isin(limits.in_turn, list(features))]
            leaders = others[np.argsort(-merits[others], kind="stable")[: self.stale]].tolist()
            children = [_Node(merits[j], features | {j}) for j in leaders]
            if children[0].merit > best.merit + _GAIN:
                best, idle = children[0], 0
            waiting = sorted(waiting + children, key=lambda node: -node.merit)[: self.stale]
        return np.isin(np.arange(len(relevance)), list(best.features))


def _merits(
    features: frozenset[int], relevance: Floats, redundancy: Callable[[int], Floats], limits: Limits
) -> tuple[float, Floats]:
    """Return a subset's merit, and its merit with each other feature added."""
    told, spread, overlap = 0.0, 0.0, np.zeros(len(relevance))
    for feature in limits.in_turn[np.isin(limits.in_turn, list(features))].tolist():
        told, spread = told + relevance[feature], spread + 1 + 2 * overlap[feature]
        overlap += redundancy(feature)
    return told / np.sqrt(max(spread, 1)), (told + relevance) / np.sqrt(spread + 1 + 2 * overlap)


def _with_locally_predictive(
    chosen: Mask, relevance: Floats, redundancy: Callable[[int], Floats], limits: Limits
) -> Mask:
    chosen, closest = chosen.copy(), np.zeros(len(relevance))
    for feature in np.flatnonzero(chosen).tolist():
        closest = np.maximum(closest, redundancy(feature))
    for feature in limits.ranked(relevance).tolist():
        if not chosen[feature] and closest[feature] <= relevance[feature]:
            if chosen.sum() >= limits.most:
                break
            chosen[feature], closest = True, np.maximum(closest, redundancy(feature))
    return chosen

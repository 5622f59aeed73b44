"""The fast correlation-based filter (Yu and Liu 2003)."""

from dataclasses import dataclass

from selbench import Dataset, Rng, Scorer, Selection, option
from selbench_plugins.rankers.information_gain import KERNEL
from selbench_plugins.selectors._correlations import Correlations


@dataclass(frozen=True)
class Fcbf:
    """Keep each feature that goes more with the class than with any better one that was kept."""

    threshold: float = option(
        0.0, "the symmetric uncertainty with the class to exceed", at_least=0, at_most=1
    )

    quick = True
    searches = False
    imports = KERNEL

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        limits, correlations = scorer.limits, Correlations(rows)
        relevance, chosen = correlations.relevance, limits.keep.copy()
        waiting = (relevance > self.threshold) & ~chosen
        for feature in limits.ranked(relevance).tolist():
            if limits.keep[feature] or (waiting[feature] and chosen.sum() < limits.most):
                chosen[feature], waiting[feature] = True, False
                waiting &= correlations.with_feature(feature, waiting) < relevance
        return correlations.selection(chosen, limits)

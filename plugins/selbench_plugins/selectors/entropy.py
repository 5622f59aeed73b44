"""Walking the information-gain ranking, forwards or backwards."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from selbench import Dataset, Floats, Limits, Rng, Scorer, SearchOver, Selection, option
from selbench.toolkit import remark_on_merits, remark_on_ranking
from selbench_plugins.rankers.information_gain import KERNEL, InformationGain


@dataclass(frozen=True)
class _Entropy:
    walk: Literal["greedy", "nested"] = option(
        "greedy",
        "greedy keeps a step only where the inner score allows; nested scores every nested "
        "subset, least informative feature first",
    )

    quick = True
    imports = KERNEL

    def expected_subsets(self, limits: Limits) -> int:
        return len(limits.keep)

    def _search(
        self, rows: Dataset, scorer: Scorer, rng: Rng, walk: Callable[[Floats, Scorer], None]
    ) -> Selection:
        ranker = InformationGain()
        gains = ranker.rank(rows, rng)
        remark_on_merits(ranker, rows, gains)
        with suppress(SearchOver):
            walk(gains, scorer)
        remark_on_ranking(rows, gains, scorer.best, scorer.limits)
        return Selection(scorer.best, ranking=gains)


@dataclass(frozen=True)
class EntropyForward(_Entropy):
    """Add informative features, from the highest information gain down."""

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        return self._search(rows, scorer, rng, _add if self.walk == "greedy" else _add_nested)


@dataclass(frozen=True)
class EntropyBackward(_Entropy):
    """Drop features, from the lowest information gain up."""

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        return self._search(rows, scorer, rng, _drop if self.walk == "greedy" else _drop_nested)


def _add(gains: Floats, scorer: Scorer) -> None:
    scorer(scorer.limits.best(gains, 1))
    ranked = scorer.limits.ranked(gains)
    for feature in ranked[gains[ranked] > 0]:
        _try_step(scorer, feature, True)


def _drop(gains: Floats, scorer: Scorer) -> None:
    scorer(scorer.limits.best(gains, len(gains)))
    for feature in scorer.limits.ranked(gains)[::-1]:
        _try_step(scorer, feature, False)


def _try_step(scorer: Scorer, feature: int, present: bool) -> None:
    """The scorer's best is the walk's place: a larger subset must gain, a smaller may tie."""
    mask = scorer.best
    if mask[feature] != present:
        mask[feature] = present
        scorer(mask)


def _add_nested(gains: Floats, scorer: Scorer) -> None:
    for size in range(scorer.limits.fewest, scorer.limits.most + 1):
        scorer(scorer.limits.best(-gains, size))


def _drop_nested(gains: Floats, scorer: Scorer) -> None:
    for size in range(scorer.limits.most, scorer.limits.fewest - 1, -1):
        scorer(scorer.limits.best(gains, size))

"""Stability selection (Meinshausen and Bühlmann 2010), in pairs (Shah and Samworth 2013)."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from selbench import (
    Dataset,
    Limits,
    Mask,
    Remark,
    Rng,
    Scorer,
    SearchOver,
    Selection,
    Selector,
    option,
)
from selbench.toolkit import remark_on_chance, remark_on_ranking, stratified_parts


@dataclass(frozen=True)
class Stability:
    """Keep the features that another selector chooses on most halves of the rows."""

    base: Selector = option("lasso", "see: selbench plugins list selector", kind="selector")
    pairs: int = option(50, "how often the rows are cut into two halves", at_least=1)
    threshold: float = option(0.6, "the share of halves that must choose it", above=0, at_most=1)

    quick = True
    example: ClassVar = {"pairs": 3}

    @property
    def searches(self) -> bool:
        return bool(getattr(self.base, "searches", True))

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        masks = self._choices(rows, scorer, rng)
        shares = masks.sum(axis=0) / max(len(masks), 1)
        stable = int(np.count_nonzero(shares >= self.threshold))
        mask = scorer.limits.best(shares, stable)
        remark_on_ranking(rows, shares, mask, scorer.limits)
        if stable:
            self._remark_on_bound(masks, stable, scorer.limits)
        else:
            remark_on_chance()
        return Selection(mask, ranking=shares)

    def _choices(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        """Return what `base` chooses on each half, for as long as the budget lasts."""
        masks: list[Mask] = []
        for half in self._halves(rows, scorer, rng):
            try:
                with warnings.catch_warnings(action="ignore", category=Remark):
                    found = self.base.select(half.rows, half, rng)
            except SearchOver:
                found = half.best
            if masks and half.is_spent:
                break
            masks.append(found.mask if isinstance(found, Selection) else found)
        return np.array(masks, dtype=bool).reshape(-1, rows.n_features)

    def _halves(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Iterator[Scorer]:
        for _ in range(self.pairs):
            side = stratified_parts(rows, np.array([0.5, 0.5]), rng)
            for own in (side == 0, side == 1):
                if np.ptp(rows.y[own]) > 0:
                    yield scorer.on_rows(own)

    def _remark_on_bound(self, masks: Mask, stable: int, limits: Limits) -> None:
        """Give the bound on false selections, if it holds and says anything."""
        free = masks[:, ~limits.keep]
        if self.threshold <= 0.5 or not free.size:
            return
        bound = free.sum(axis=1).mean() ** 2 / ((2 * self.threshold - 1) * free.shape[1])
        if math.ceil(bound) < stable or bound < 1:
            warnings.warn(
                f"At most {math.ceil(bound)} of the stable features can be expected to be noise, "
                "if all noise features are as likely to be chosen.",
                Remark,
                stacklevel=1,
            )

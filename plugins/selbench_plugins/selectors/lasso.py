"""The features of an L1 or elastic-net logistic regression (Friedman, Hastie, Tibshirani 2010)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from selbench import (
    Dataset,
    Floats,
    Ints,
    Limits,
    Mask,
    Rng,
    Scorer,
    Selection,
    Split,
    option,
    prepare,
)
from selbench.toolkit import Ranked, remark_on_merits, remark_on_ranking
from selbench_plugins.protocols.cv import held_out_splits
from selbench_plugins.rankers.information_gain import KERNEL, InformationGain

if TYPE_CHECKING:
    from selbench_plugins.selectors._lasso_path import Path

# As in glmnet, no held-out row counts as less likely than this, or as more certain.
_LEAST_PROBABILITY = 1e-5
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class _Fit:
    """A path on some rows. `owner` has the feature behind each column, `classes` their codes."""

    path: "Path"
    owner: Ints
    classes: Ints
    test: Floats

    def sizes(self) -> Floats:
        """Return steps x features: the largest of a feature's coefficients, over its columns."""
        found = np.zeros((self.owner[-1] + 1, len(self.path.penalties)))
        largest = np.abs(self.path.coefficients).max(axis=1)
        np.maximum.at(found, self.owner[self.path.columns], largest.T)
        return found.T

    def merit(self) -> Floats:
        """Rank by the step of entry and the coefficient there; the rest by how near they came."""
        sizes, slopes = self.sizes(), np.zeros(self.owner[-1] + 1)
        np.maximum.at(slopes, self.owner, self.path.slopes)
        entry, size = (sizes > 0).argmax(axis=0), sizes.max(axis=0)
        first = sizes[entry, np.arange(len(entry))]
        merit = np.where(size > 0, len(sizes) - entry + first / (1 + first), slopes / (1 + slopes))
        # Merits that differ by rounding alone must tie.
        return np.asarray(merit.round(9))

    def mask(self, step: int, limits: Limits) -> Mask:
        """Return the features of one step, brought within the limits by their merit."""
        inside, merit = (self.sizes()[step] > 0) | limits.keep, self.merit()
        return limits.best(np.where(inside, merit + merit.max() + 1, merit), int(inside.sum()))

    def losses(self, y: Ints, steps: int) -> Floats:
        """Return each step's log loss on the test rows. A path that ended early stays there."""
        losses = np.zeros(len(self.path.penalties))
        for start in range(0, len(y), _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            shares = self.path.probabilities(self.test[some])
            own = shares.sum(axis=1, where=self.classes[:, None] == y[some])
            losses -= np.log(own.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)).sum(axis=1)
        return np.asarray(losses[np.minimum(np.arange(steps), len(losses) - 1)] / len(y))


@dataclass(frozen=True)
class Lasso(Ranked):
    """Keep the features that a penalised logistic regression uses."""

    l1_ratio: float = option(1.0, "1 is the lasso; less is an elastic net", above=0, at_most=1)
    penalties: int = option(50, "how many strengths of the penalty to try", at_least=2)
    pick: Literal["one_se", "deviance", "score"] = option(
        "one_se",
        "the strongest penalty within one standard error of the least held-out deviance, the one "
        "with the least, or as many features, in order of entry, as the inner score likes best",
    )
    k: int | None = option(None, "keep the first k features to enter, instead", at_least=1)

    quick = True
    imports = (*KERNEL, "selbench_plugins.selectors._lasso_path")

    def expected_subsets(self, limits: Limits) -> int:
        return super().expected_subsets(limits) if self.pick == "score" else 1

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        limits = scorer.limits
        most = limits.most if self.k is None else min(max(self.k, limits.fewest), limits.most)

        def fitted(some: Dataset) -> _Fit:
            return self._fit(some, None, limits, self.penalties, most)

        if self.k is not None or self.pick == "score":
            found = self.top(lambda some: fitted(some).merit(), scorer)
        else:
            fit = fitted(rows)
            mask = fit.mask(self._best_step(fit.path.penalties, scorer, rng), limits)
            found = Selection(mask, ranking=fit.merit())
            remark_on_ranking(rows, fit.merit(), mask, limits)
        remark_on_merits(InformationGain(), rows, np.asarray(found.ranking))
        return found

    def _fit(
        self,
        rows: Dataset,
        split: Split | None,
        limits: Limits,
        penalties: int | Floats,
        most: float = np.inf,
    ) -> _Fit:
        from selbench_plugins.selectors._lasso_path import Design, fit_path

        prepared = prepare(rows, split)
        owner, (classes, y) = prepared.owner, np.unique(prepared.y, return_inverse=True)
        turn = np.argsort(np.argsort(limits.in_turn)[owner], kind="stable")
        design = Design(prepared.train, y, turn, owner, ~limits.keep[owner])
        return _Fit(fit_path(design, self.l1_ratio, penalties, most), owner, classes, prepared.test)

    def _best_step(self, penalties: Floats, scorer: Scorer, rng: Rng) -> int:
        """Fit the path again on each inner split, and judge it on the rows that it did not see."""
        rows, splits = scorer.rows, held_out_splits(scorer, rng)
        # Rows of one class teach nothing.
        splits = [s for s in splits if len(s.test) and len(set(rows.y[s.train])) > 1]
        if not splits:
            return 0
        fits = (self._fit(rows, split, scorer.limits, penalties) for split in splits)
        losses = np.array(
            [
                fit.losses(rows.y[s.test], len(penalties))
                for fit, s in zip(fits, splits, strict=True)
            ]
        )
        sizes = [len(split.test) for split in splits]
        mean = np.average(losses, axis=0, weights=sizes)
        best, slack = mean.argmin(), 1e-9
        if self.pick == "one_se" and len(splits) > 1:
            variance = np.average((losses[:, best] - mean[best]) ** 2, weights=sizes)
            slack += np.sqrt(variance / (len(splits) - 1))
        return int(np.argmax(mean <= mean[best] + slack))

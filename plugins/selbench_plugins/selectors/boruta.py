"""Boruta (Kursa and Rudnicki 2010), on the compiled forest."""

from dataclasses import dataclass
from math import ceil, comb
from typing import Literal

import numpy as np

from selbench import Dataset, Floats, Ints, Mask, Rng, Scorer, Selection, option, prepare
from selbench.toolkit import remark_on_chance, units_of
from selbench_plugins.rankers._columns import columns_in_turn

_FEWEST_SHADOWS = 5


@dataclass(frozen=True)
class Boruta:
    """Keep every feature that a forest finds more useful than the best shuffled one."""

    trees: int | None = option(
        None,
        "trees in each round's forest; null is one for each feature and shadow, from 100 to 500",
        at_least=1,
        at_most=100_000,
    )
    max_depth: int | None = option(None, "most splits on the way to a leaf", at_least=1)
    rounds: int = option(100, "most forests to grow", at_least=1, at_most=10_000)
    alpha: float = option(0.01, "the level, before Bonferroni's correction", above=0, below=1)
    tentative: Literal["median", "keep", "drop"] = option(
        "median", "for features still undecided: median keeps those that won most rounds"
    )

    searches = False
    quick = True
    imports = ("selbench_plugins.classifiers._permutation",)

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        contest = _Contest(rows, self.trees, self.max_depth)
        hits, played, total = np.zeros((3, rows.n_features))
        confirmed, rejected = np.zeros((2, rows.n_features), dtype=bool)
        for round_ in range(1, self.rounds + 1):
            importance, best_shadow = contest.play(~rejected, rng)
            hits += importance > best_shadow
            played += ~rejected
            total += importance
            undecided = ~confirmed & ~rejected
            few = _too_few(round_, self.alpha / rows.n_features)
            confirmed |= undecided & (round_ - hits <= few)
            rejected |= undecided & (hits <= few)
            if (confirmed | rejected).all():
                break
        kept = confirmed | self._kept_of(~rejected, hits / played)
        if not confirmed.any():
            remark_on_chance()
        # Importance only orders the features that lasted alike.
        merit = played + kept + confirmed + np.arctan(total / played) / np.pi
        return Selection(scorer.limits.best(merit, int(kept.sum())), ranking=merit)

    def _kept_of(self, undecided: Mask, won: Floats) -> Mask:
        needed = {"keep": -1.0, "median": 0.5, "drop": 1.0}[self.tentative]
        return undecided & (won > needed)


def _too_few(tosses: int, level: float) -> int:
    """Return the most heads that a fair coin gives with a probability under `level`, or -1."""
    ways, heads = 1, 0
    while ways / 2**tosses < level:
        heads += 1
        ways += comb(tosses, heads)
    return heads - 1


class _Contest:
    """Grows forests on some features and their shadows, which are shuffled copies."""

    def __init__(self, rows: Dataset, trees: int | None, max_depth: int | None) -> None:
        split = prepare(rows)
        turn = columns_in_turn(split, rows)
        self._columns, self._owner = split.train.T[turn], split.owner[turn]
        self._in_turn, self._rows = np.argsort(rows.tie_order), rows
        self._trees, self._max_depth = trees, max_depth

    def play(self, playing: Mask, rng: Rng) -> tuple[Floats, float]:
        """Return each feature's importance, as a Z score, and the best shadow's."""
        from selbench_plugins.classifiers._forest import Growth, RankedRows
        from selbench_plugins.classifiers._permutation import permutation_losses

        rows, width = self._rows, self._rows.n_features
        own = playing[self._owner]
        columns, owner = self._columns[own], self._owner[own]
        blocks, owners = [columns], [owner]
        # Shadows are drawn in the order for ties, so the order of the columns changes nothing.
        place = np.empty(width, dtype=np.int64)
        place[self._in_turn] = playing[self._in_turn].cumsum() - 1
        count = int(playing.sum())
        for copy in range(1, 1 + ceil(_FEWEST_SHADOWS / count)):
            donors = _shuffled(units_of(rows), count, rng)
            blocks.append(np.take_along_axis(columns, donors[place[owner]], axis=1))
            owners.append(owner + copy * width)
        X = np.concatenate(blocks).T
        features, owner = np.unique(np.concatenate(owners), return_inverse=True)
        # A feature can win only if some trees use it.
        trees = self._trees or min(max(len(features), 100), 500)
        growth = Growth(trees, "sqrt", self._max_depth, 1, True, int(rng.integers(2**31)))
        forest = RankedRows(X, rows.y, np.ones(rows.n_classes)).grow(np.arange(X.shape[1]), growth)
        loss, error = permutation_losses(forest, X, rows.y, owner)
        scores, real = loss / np.where(error > 0, error, 1), features < width
        own_scores = np.zeros(width)
        own_scores[features[real]] = scores[real]
        return own_scores, float(scores[~real].max())


def _shuffled(units: Ints, count: int, rng: Rng) -> Ints:
    """Return `count` permutations of the rows that move a group's rows together, as far as fits.

    Shuffled row by row, a shadow would lose to any feature that merely tells patients apart.
    """
    if units.max() + 1 == len(units):
        return rng.permuted(np.tile(np.arange(len(units)), (count, 1)), axis=1)
    donors = np.empty((count, len(units)), dtype=np.int64)
    donors[:, np.argsort(units)] = np.argsort(rng.random((count, units.max() + 1))[:, units])
    return donors

"""The selector for someone with no opinion: forest elimination, to a size that earns its keep."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from selbench import (
    Dataset,
    Floats,
    Ints,
    Limits,
    Mask,
    Rng,
    Scorer,
    SearchOver,
    Selection,
    Split,
    option,
    prepare,
)
from selbench.toolkit import n_units, remark_on_chance, remark_on_ranking
from selbench_plugins.classifiers.random_forest import RandomForest
from selbench_plugins.protocols.cv import held_out_splits
from selbench_plugins.rankers._columns import columns_in_turn
from selbench_plugins.rankers.information_gain import KERNEL, InformationGain

_TREES, _TREES_IN_A_FOLD = 100, 40
# Above this width, forests are three times as large, and each step drops half the features.
_WIDE = 200
# From this width down, features go one at a time. In between they go a fifth at a time.
_NARROW = 12
# With more rows than this, each tree is steadier, so a forest has fewer: down to a quarter.
_TALL = 2000


class _Path(NamedTuple):
    """How long each feature lasted, and each size's Brier score on any test rows."""

    merit: Floats
    briers: list[float]


@dataclass(frozen=True)
class Auto:
    """Drop a forest's least useful features for as long as that costs little."""

    price: float = option(
        0.01, "the Brier score that halving the features may cost; more gives fewer", at_least=0
    )

    quick = True
    imports = (*RandomForest.imports, *KERNEL)

    def expected_subsets(self, limits: Limits) -> int:
        return len(_sizes(limits))

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        limits = scorer.limits
        merit = _eliminate(rows, Split(np.arange(rows.n_rows), np.arange(0)), limits, rng).merit
        if n_units(rows) < 2:
            return Selection(limits.best(merit, limits.most), ranking=merit)
        paths = {
            rows.row_numbers[split.train].tobytes(): _eliminate(rows, split, limits, rng)
            for split in held_out_splits(scorer, rng)
        }
        sizes, briers = _sizes(limits), np.mean([path.briers for path in paths.values()], axis=0)
        allowed = sizes <= limits.most
        size = _cheapest(sizes[allowed], briers[allowed], self.price)
        # Another classifier may need features that the forest can spare.
        most = size if isinstance(scorer.classifier, RandomForest) else limits.most
        sizes = np.sort(sizes[(sizes >= size) & (sizes <= most)])

        def tops(merit: Floats) -> Mask:
            return np.array([limits.best(merit, size) for size in sizes])

        with suppress(SearchOver):
            fitness = scorer.refitted(
                tops(merit), lambda some: tops(paths[some.row_numbers.tobytes()].merit)
            )
            # A wrong answer adds 2 to the Brier score, and 1 to the error.
            size = _cheapest(sizes, -fitness, self.price / 2)
        mask = limits.best(merit, size)
        remark_on_ranking(rows, merit, mask, limits)
        if briers.min() >= _brier_of_guessing(rows) and not _any_stands_out(rows, rng):
            remark_on_chance()
        return Selection(mask, ranking=merit)


def _cheapest(sizes: Ints, losses: Floats, price: float) -> int:
    cost = np.nan_to_num(losses, nan=np.inf) + price * np.log2(sizes)
    return int(sizes[cost == cost.min()].min())


def _eliminate(rows: Dataset, split: Split, limits: Limits, rng: Rng) -> _Path:
    from selbench_plugins.classifiers._forest import Growth, RankedRows, importances, probabilities

    prepared, weights = prepare(rows, split), _class_weights(rows)
    turn, seed = columns_in_turn(prepared, rows), int(rng.integers(2**31))
    owner, ranked = prepared.owner[turn], RankedRows(prepared.train[:, turn], prepared.y, weights)
    test, truth = np.ascontiguousarray(prepared.test[:, turn]), rows.y[split.test]
    trees = _TREES_IN_A_FOLD if len(truth) else _TREES
    trees = int(trees * np.clip(_TALL / rows.n_rows, 1 / 4, 1))
    merit, briers = np.zeros(rows.n_features), []
    for step, size in enumerate(_sizes(limits)):
        left = np.zeros(rows.n_features, dtype=bool)
        left[limits.ranked(merit)[:size]] = True
        growth = Growth(3 * trees if size > _WIDE else trees, "sqrt", None, 1, True, seed)
        forest = [lot.kept() for lot in ranked.grow(np.flatnonzero(left[owner]), growth)]
        if len(truth):
            errors = probabilities(forest, test, rows.n_classes, out_of_bag=False)
            errors[np.arange(len(truth)), truth] -= 1
            briers.append(np.average((errors**2).sum(axis=1), weights=weights[truth]))
        # Importances are at most 1, so they only order the features of one step.
        merit[left] = 2 * step + np.bincount(owner, importances(forest))[left]
    return _Path(merit, briers)


def _sizes(limits: Limits) -> Ints:
    """Return the sizes that elimination passes, from all features down to the fewest allowed."""
    sizes = [len(limits.keep)]
    while (last := sizes[-1]) > limits.fewest:
        step = last // 2 if last > _WIDE else last // 5 if last > _NARROW else 1
        sizes.append(max(last - step, limits.most if last > limits.most else limits.fewest))
    return np.array(sizes)


def _class_weights(rows: Dataset) -> Floats:
    """A class that has most of the rows would hide what the others need."""
    if not rows.lopsided:
        return np.ones(rows.n_classes)
    return np.asarray(1 / np.maximum(rows.class_counts, 1))


def _brier_of_guessing(rows: Dataset) -> float:
    weights = _class_weights(rows)
    shares = rows.class_counts * weights / (rows.class_counts @ weights)
    return float(1 - shares @ shares)


def _any_stands_out(rows: Dataset, rng: Rng) -> bool:
    """Test each feature by itself, which takes independent rows."""
    ranker = InformationGain()
    return rows.groups is None and ranker.stands_out(rows, ranker.rank(rows, rng))

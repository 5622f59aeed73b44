"""Training on the past, and testing on what follows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Floats, Ints, Rng, Split, Unfit, option
from selbench.toolkit import Outer, units_of


@dataclass(frozen=True)
class _Forward:
    folds: int = option(5, "periods to test on, one after another", at_least=1)
    train: float = option(0.5, "share of the rows before the first test", above=0, below=1)

    def splits(self, rows: Dataset, rng: Rng) -> Iterator[Split]:
        periods, units = self._periods(rows), units_of(rows)
        first_seen = np.full(units.max() + 1, periods.max())
        np.minimum.at(first_seen, units, periods)
        if _follow_one_another(units, _times(rows)):
            # A period then starts where a group does, and no row goes untested.
            periods = first_seen[units]
        # A patient who was seen before a period is among its training rows, so is not tested in it.
        is_new = first_seen[units] == periods
        tested = np.unique(periods[is_new & (periods > periods.min())])
        if not len(tested):
            raise Unfit(
                f"protocol=temporal finds no later rows to test in {rows.name}: all have one date, "
                "or are of groups seen before; lower protocol.train, or use protocol=cv"
            )
        for period in tested:
            past, present = periods < period, is_new & (periods == period)
            yield Split(np.flatnonzero(past), np.flatnonzero(present))

    def _periods(self, rows: Dataset) -> Ints:
        """Number each row's period from 0. Rows with the same date share one."""
        times = _times(rows)
        shares = np.linspace(self.train, 1, self.folds, endpoint=False)
        starts = np.sort(times)[(shares * rows.n_rows + 1e-9).astype(int)]
        return np.searchsorted(starts, times, side="right")


@dataclass(frozen=True)
class Temporal(Outer, _Forward):
    """Train on the past and test on what follows: by the rows' dates, or else by their order."""


def _times(rows: Dataset) -> Floats:
    return np.arange(rows.n_rows, dtype=float) if rows.times is None else rows.times


def _follow_one_another(units: Ints, times: Floats) -> bool:
    """Say whether each group ends before the next begins, as stretches of time do."""
    starts, ends = np.full((2, units.max() + 1), [[np.inf], [-np.inf]])
    np.minimum.at(starts, units, times)
    np.maximum.at(ends, units, times)
    order = np.lexsort((ends, starts))
    return bool((ends[order][:-1] < starts[order][1:]).all())

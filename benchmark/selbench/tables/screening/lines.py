"""Whether a row lies on the line between two others, as far as rounding lets one tell."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from selbench.api.arrays import Floats, Ints, Mask
from selbench.tables.screening.likeness import smooth_cloud, squared_distances

_BLOCK, _MOST_DIGITS, _STRAYS = 2000, 7, 4


@dataclass(frozen=True, eq=False)
class Points:
    """Some `rows` and `columns` of `X`, with each column's rounding, and scaled for distances."""

    X: Floats
    rows: Ints
    columns: Ints
    step: Floats
    scaled: NDArray[Any]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Ints) -> Self:
        return replace(self, rows=self.rows[places], scaled=self.scaled.take(places, axis=0))

    def steps(self, places: Ints) -> Floats:
        """Return the values of points, counted in steps of rounding."""
        return np.asarray(self.X[self.rows[places][..., None], self.columns] / self.step)


@dataclass(frozen=True, eq=False)
class Axes:
    """The finest numeric columns that no others add up to, with their rounding and spread."""

    columns: Ints
    step: Floats
    centre: Floats
    scale: Floats

    @classmethod
    def of(cls, X: Floats, nominal: Collection[int], most: int) -> Self:
        numeric = [j for j in range(min(X.shape[1], 100 + len(nominal))) if j not in nominal]
        sample = X[:: 1 + len(X) // 2000, numeric]
        steps = np.array([_step(column) for column in sample.T])
        usable = np.flatnonzero(np.isfinite(steps))
        sample, steps = sample[:, usable], steps[usable]
        centre = np.nanmean(sample, axis=0)
        rest = np.nan_to_num(sample - centre) / steps
        fineness, chosen = rest.std(axis=0), list[int]()
        finest = np.argsort(-fineness)[: 2 * most]
        # A coarse column may hold codes of categories, which are copied instead of interpolated.
        coarse = min(20, fineness[finest[2]] / 3) if len(finest) > 2 else 0
        if len(finest) > 2 and fineness[finest[1]] > 1000:
            coarse = 20
        for at in finest[fineness[finest] >= coarse].tolist():
            if len(chosen) < most and rest[:, at].std() > max(0.7, 0.01 * fineness[at]):
                chosen.append(at)
                axis = rest[:, at] / np.linalg.norm(rest[:, at])
                rest -= np.outer(axis, axis @ rest)
        columns = np.array(numeric, dtype=np.int64)[usable[chosen]]
        # In a coarse column, rounding would otherwise outweigh the direction of a line.
        scale = np.maximum(fineness[chosen], 10) * steps[chosen]
        return cls(columns, steps[chosen], centre[chosen], scale)

    def points(self, X: Floats) -> Points:
        return self._placed(X, self.columns)

    def smoothed(self, points: Points) -> Points:
        """Return as many points, as correlated and as rounded, with no finer structure."""
        cloud = smooth_cloud(points.scaled.astype(np.float64)) * self.scale + self.centre
        return self._placed((cloud / self.step).round() * self.step, np.arange(len(self.step)))

    def _placed(self, X: Floats, columns: Ints) -> Points:
        scaled = np.empty((len(X), len(columns)), dtype=np.float32)
        # Blocks that fit the processor's cache are several times quicker.
        for start in range(0, len(X), _BLOCK):
            block = X[start : start + _BLOCK, columns]
            block -= self.centre
            block /= self.scale
            scaled[start : start + _BLOCK] = block.clip(-1e6, 1e6, out=block)
        scaled[np.isnan(scaled)] = 0
        return Points(X, np.arange(len(X)), columns, self.step, scaled)


def lines_through(points: Points, rows: Ints, anchors: int, tries: int) -> tuple[Ints, Ints]:
    """Return each row's `anchors` nearest neighbours, and for each the best row on the far side.

    That is the best of the `tries` rows that are most nearly opposite.
    """
    scaled = points.scaled
    anchors, tries = min(anchors, len(points) - 1), min(tries, len(points) - 1)
    first, second = np.empty((2, len(rows), anchors), dtype=np.int64)
    for block in np.array_split(np.arange(len(rows)), 1 + len(rows) * len(points) // 2_000_000):
        own, each = rows[block], np.arange(len(block))
        distances = squared_distances(scaled[own], scaled)
        distances[each, own] = np.inf
        nearness = 1 / np.sqrt(distances + 1e-6)
        for anchor in range(anchors):
            first[block, anchor] = nearest = distances.argmin(axis=1)
            distances[each, nearest] = np.inf
            toward = scaled[nearest] - scaled[own]
            cosines = toward @ scaled.T
            cosines -= (toward * scaled[own]).sum(axis=1, keepdims=True)
            cosines *= nearness
            cosines[each, own] = np.inf
            if tries == 1:
                second[block, anchor] = cosines.argmin(axis=1)
            else:
                opposite = np.argpartition(cosines, tries - 1, axis=1)[:, :tries]
                bits = evidence(points, nearest[:, None], own, opposite, at_ends=True)
                second[block, anchor] = opposite[each, bits.argmax(axis=1)]
    return first, second


def evidence(
    points: Points, first: Ints, rows: Ints, second: Ints, slack: float = 1, at_ends: bool = False
) -> Floats:
    """Return the bits of luck that it takes for rows to lie on their lines, or 0 if they do not.

    `slack` is how many steps of rounding a row may be off. A row at an end, as a near copy is, lies
    on any line from there, so it only counts with `at_ends`.
    """
    part, length = _offsets(points, first, rows, second)
    on_line = _fits(part, length, slack)
    if not at_ends:
        on_line &= (abs(part).max(axis=-1) > 1.5) & (abs(length - part).max(axis=-1) > 1.5)
    bits = np.log2(np.maximum(length / 2, 1))
    # The finest column only fixes the place.
    return np.where(on_line, bits.sum(axis=-1) - bits.max(axis=-1), 0.0)


def lie_between(points: Points, first: Ints, rows: Ints, second: Ints) -> Mask:
    """Whether rows lie on their lines within rounding, by luck or not."""
    return _fits(*_offsets(points, first, rows, second), slack=1)


def _offsets(points: Points, first: Ints, rows: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Return the steps from the first end to the row, and to the second end, which are above 0."""
    start = points.steps(first)
    length, part = points.steps(second) - start, points.steps(rows[:, None]) - start
    known = ~np.isnan(length + part)
    part = np.where(known, np.where(length < 0, -part, part), 0)
    return part, np.where(known, abs(length), 0) + 1e-9


def _fits(part: Floats, length: Floats, slack: float) -> Mask:
    """Each column allows a range of places along the line, and one place must suit them all."""
    earliest = np.maximum(((part - slack) / length).max(axis=-1), 0)
    latest = np.minimum(((part + slack) / length).min(axis=-1), 1)
    return np.asarray(earliest <= latest)


def _step(column: Floats) -> float:
    """Return how far rounding may have moved a column's values, or infinity if it has few."""
    values = np.unique(column[~np.isnan(column)])
    if len(values) < 5 or not 1e-100 < abs(values).max() < 1e100:
        return np.inf
    sizes = np.sort(abs(values[values != 0]))
    powers = 10.0 ** np.floor(np.log10(sizes))
    # With a fixed count of digits, the largest values are the coarsest.
    of_largest = _units(sizes[-max(5, len(values) // 20) :], powers[-1]).min()
    # But those may all be real, and the made ones finer. A few fine values are filled-in means.
    of_finest = np.sort(_units(sizes, powers) / powers)[: _STRAYS + 1][-1] * powers[-1]
    # Values that were scaled after rounding still lie on a grid, whose step recurs.
    gaps = np.sort(np.diff(values))
    grid = gaps[0] if gaps[2] < 1.01 * gaps[0] else 0
    return float(max(2e-7 * sizes[-1], grid, min(of_largest, of_finest)))


def _units(sizes: Floats, powers: Floats) -> Floats:
    """Return the place of each value's last digit, going down from `powers`; 0 if it has many."""
    units = np.multiply.outer(powers, 0.1 ** np.arange(_MOST_DIGITS))
    multiples = sizes[:, None] / units
    fits = abs(multiples - multiples.round()) < 1e-7 * multiples + 1e-9
    return np.asarray(np.where(fits, units, 0).max(axis=1))

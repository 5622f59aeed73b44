"""Rows that SMOTE or a relative made: each lies on the line through two others."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask
from selbench.api.errors import UserError
from selbench.tables.screening.copies import equal_rows
from selbench.tables.screening.curves import are_real, has_many_lines
from selbench.tables.screening.decimals import too_finely_written
from selbench.tables.screening.groups import first_rows
from selbench.tables.screening.lines import Axes, Points, evidence, lines_through

MOST_ROWS_OF_A_CLASS = 20_000
_MOST_COLUMNS, _COLUMNS_OF_LARGE_TABLES, _FEWEST_ROWS = 24, 12, 8
_ANCHORS, _TRIES, _MOST_PASSES = 6, 32, 12
# How unlikely a row's place on its line must be, in bits: the least that real rows allow is used.
_BITS, _UNLIKELY, _BEYOND_LUCK = (2, 4, 6, 8, 10, 13, 16, 20, 40), 13, 20


class _Probed(NamedTuple):
    # Each row, between the two others that fit it best.
    lines: Ints
    exact: Floats
    rough: Floats


def interpolated_rows(X: Floats, y: Ints, nominal: Collection[int]) -> Mask:
    """Mark the rows that were made from other rows."""
    made = too_finely_written(X, y, nominal)
    if not made.any():
        return _rows_on_lines(X, y, nominal)
    made[~made] = _rows_on_lines(X[~made], y[~made], nominal)
    return made


def _rows_on_lines(X: Floats, y: Ints, nominal: Collection[int]) -> Mask:
    """Mark the rows that lie between two others, in each class that has too many such rows.

    Real rows lie on lines too, where columns are few or coarse. A class that oversampling left
    alone shows how often, and so does a smooth cloud of the class's shape. It must exceed both.
    """
    made, large = np.zeros(len(y), dtype=bool), len(y) > MOST_ROWS_OF_A_CLASS
    axes = Axes.of(X, nominal, _COLUMNS_OF_LARGE_TABLES if large else _MOST_COLUMNS)
    classes = [np.flatnonzero(y == c) for c in np.flatnonzero(np.bincount(y) >= _FEWEST_ROWS)]
    if len(axes.columns) < 2:
        return made
    points = axes.points(X)
    # A glance at a few rows clears most tables.
    count, anchors = int(np.clip(200_000 // len(y), 8, 100)), 2 if large else _ANCHORS
    glances = (_probe(points.take(rows), count, anchors, 1).exact for rows in classes)
    if all(np.count_nonzero(bits >= _BITS[0]) < 2 for bits in glances):
        return made
    count = int(np.clip(1_000_000 // len(y), 30, 200))
    probes = [_probe(points.take(rows), count, anchors, 1 if large else 8) for rows in classes]
    for rows, (lines, exact, rough) in zip(classes, probes, strict=True):
        others = [
            probe.exact
            for other, probe in zip(classes, probes, strict=True)
            if other is not rows and 3 * len(other) >= len(rows)
        ]
        if np.count_nonzero(exact >= _BITS[0]) < 3:
            continue
        smooth = _probe(axes.smoothed(points.take(rows)), count, anchors, 1 if large else 8).exact
        evened = sum(len(other) == len(rows) for other in classes) > 1
        bits = _bits_needed(exact, rough, others, smooth, evened)
        telling = exact >= (bits or _BEYOND_LUCK)
        if not bits and telling.sum() < 3:
            continue
        if are_real(points.take(rows), lines[telling], exact[telling]):
            continue
        if len(rows) <= MOST_ROWS_OF_A_CLASS:
            made[rows] = _made_in_class(points, rows, bits)
        elif bits or has_many_lines(points.take(rows), lines[telling, 1]):
            raise UserError(
                f"a class of {len(rows):,} rows holds rows made by interpolation, as SMOTE makes "
                f"them, and they can be picked out of {MOST_ROWS_OF_A_CLASS:,} at most; give the "
                "table as it was before, or dataset.grouping=false if they are real"
            )
    return made


def _probe(points: Points, count: int, anchors: int, tries: int) -> _Probed:
    """Return the evidence that each of some rows lies between two others: exactly, and roughly."""
    rows = np.random.default_rng(0).choice(len(points), min(len(points), count), replace=False)
    first, second = lines_through(points, rows, anchors, tries)
    exact, rough = (evidence(points, first, rows, second, slack) for slack in (1, 4))
    best = np.arange(len(rows)), exact.argmax(axis=1)
    lines = np.column_stack([first[best], rows, second[best]])
    return _Probed(lines, exact[best], rough.max(axis=1))


def _bits_needed(
    exact: Floats, rough: Floats, others: list[Floats], smooth: Floats, evened: bool
) -> int | None:
    """Return the evidence that marks a made row, if far more rows have it than luck explains.

    `evened` says that the class is exactly as large as another, as oversampling leaves it.
    """

    def share(found: Floats, bits: int) -> float:
        return float((np.sum(found >= bits) + 0.2) / len(found))

    def luck(bits: int) -> float:
        return max(share(smooth, bits), min((share(b, bits) for b in others), default=1.0))

    def is_sharp(bits: int) -> bool:
        # By luck, near misses outnumber hits.
        hits = np.count_nonzero(exact >= bits)
        enough = bits >= _UNLIKELY and hits >= (3 if bits >= _BEYOND_LUCK else 8)
        return bool(enough and hits >= 0.8 * np.sum(rough >= bits))

    telling = [bits for bits in _BITS[1:] if share(exact, bits) >= 8 * luck(bits)]
    if any(is_sharp(b) or np.sum(exact >= b) >= max(20, 0.3 * len(exact)) for b in telling):
        return telling[0]
    if evened:
        for bits in _BITS:
            excess = share(exact, bits) - luck(bits)
            if excess >= max(0.25, 3.5 / len(exact) ** 0.5, luck(bits) / 2):
                return bits
    return None


def _made_in_class(points: Points, rows: Ints, bits: int | None) -> Mask:
    """Mark a class's made rows. Without `bits`, no other class has shown what is real."""
    copies = equal_rows(points.steps(rows))
    distinct = rows[first_rows(copies)]
    peeling = _Peeling(points, distinct)
    peeling.run(distinct, bits or _BEYOND_LUCK, tries=1)
    # The lines may be pieces of a smooth curve. SMOTE's lines branch.
    if bits is None and peeling.hub.sum() < max(3, 0.2 * peeling.left.sum()):
        return np.zeros(len(rows), dtype=bool)
    peeling.run(distinct, bits or _BEYOND_LUCK, tries=_TRIES, at_ends=True)
    if len(points) <= MOST_ROWS_OF_A_CLASS:
        # Borderline SMOTE also draws lines to rows of other classes.
        foreign = np.setdiff1d(np.arange(len(points)), rows)
        peeling.run(np.r_[distinct, foreign], (bits or _BEYOND_LUCK) + 6, tries=4)
    return np.asarray(~peeling.left[distinct][copies])


class _Peeling:
    """Removes made rows from among `rows`, pass by pass. Lines meet in a `hub`, a real row."""

    def __init__(self, points: Points, rows: Ints) -> None:
        self._points, self._heading = points, np.zeros_like(points.scaled)
        self._own = np.isin(np.arange(len(points)), rows)
        self.left, self.hub = self._own.copy(), np.zeros(len(points), dtype=bool)

    def run(self, ends: Ints, bits: int, tries: int, at_ends: bool = False) -> None:
        """Remove rows that lie between two of `ends`, until none does."""
        for _ in range(_MOST_PASSES):
            pool = ends[self.left[ends] | ~self._own[ends]]
            if len(pool) < 3:
                return
            points, rows = self._points.take(pool), np.flatnonzero(self.left[pool])
            first, second = lines_through(points, rows, _ANCHORS, tries)
            at, anchor = np.nonzero(evidence(points, first, rows, second, 1, at_ends) >= bits)
            triples = pool[np.column_stack([first[at, anchor], rows[at], second[at, anchor]])]
            self._mark_hubs(triples)
            before = self.left.sum()
            self._remove(triples, at_ends)
            if self.left.sum() >= before * (1 - 1e-3):
                return

    def _mark_hubs(self, triples: Ints) -> None:
        # Rounding blurs the heading of a short line, and which rows are on a line near its end.
        lengths = np.nan_to_num(abs(np.diff(self._points.steps(triples), axis=1))).max(axis=2)
        triples, scaled = triples[lengths.min(axis=1) > 20], self._points.scaled
        along = scaled[triples[:, 2]] - scaled[triples[:, 0]]
        along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-12)
        for rows in triples.T:
            new = ~self._heading[rows].any(axis=1)
            self._heading[rows[new]] = along[new]
            self.hub[rows[abs((self._heading[rows] * along).sum(axis=1)) < 0.95]] = True

    def _remove(self, triples: Ints, at_ends: bool) -> None:
        """Remove each line's middle row, or else the end that was thrown out past a hub."""
        gone: set[int] = set()
        for first, middle, second in triples.tolist():
            # Of two rows that rounding makes each other's middle, one must stay.
            if not gone.isdisjoint((first, middle, second)):
                continue
            if not self.hub[middle]:
                gone.add(middle)
            elif not self.hub[first]:
                gone.add(first)
            elif self.hub[second]:
                # A made row right beside a hub passes for one.
                gone.add(middle)
            elif not at_ends:
                gone.add(second)
        self.left[list(gone)] = False

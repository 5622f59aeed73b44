"""Rows that are alike because they are near in time."""

from collections.abc import Collection

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.tables.screening.likeness import Profile, class_indicators, within_classes

_FEWEST_STRETCHES, _MOST_STRETCHES, _FEWEST_ROWS = 10, 50, 30
_PAIRS = 1500
# A stretch is at least this many times as long as the likeness lasts, where ten stretches allow.
_LENGTH = 40


def count_stretches(
    X: Floats, y: Ints, nominal: Collection[int], times: Floats, groups: Ints
) -> int:
    """Return into how many stretches to cut the time, or 0 if rows near in time are not alike."""
    if len(times) < _FEWEST_ROWS or np.ptp(times) == 0:
        return 0
    rng = np.random.default_rng(0)
    # Rows of one date are shuffled, since a file's order is not time.
    shuffled = rng.permutation(len(times))
    order = shuffled[np.argsort(times[shuffled], kind="stable")]

    def alike(lag: int) -> bool:
        starts = np.flatnonzero(groups[order[:-lag]] != groups[order[lag:]])
        if len(starts) < _FEWEST_ROWS - 1:
            return False
        starts = rng.choice(starts, min(len(starts), _PAIRS), replace=False)
        profile = Profile.of(X, y, nominal, order[np.r_[starts, starts + lag]])
        # Pairs that join the same two patients are one piece of evidence.
        pairs = np.sort(groups[profile.rows].reshape(2, -1), axis=0)
        evidence = min(np.unique(pairs, axis=1).shape[1], len(np.unique(pairs)))
        return _pairs_are_alike(profile, np.r_[starts, starts + lag], evidence)

    if not alike(1):
        return 0
    for count in (_MOST_STRETCHES, 2 * _FEWEST_STRETCHES):
        if (lag := len(times) // (count * _LENGTH)) > 1 and not alike(lag):
            return count
    return _FEWEST_STRETCHES


def smoothest(readings: list[Floats], profile: Profile) -> Floats:
    """Return the order of time in which a row is most like the next, and so could flatter most."""

    def roughness(times: Floats) -> float:
        in_order = profile.ranks[np.argsort(times[profile.rows], kind="stable")]
        return float((np.diff(in_order, axis=0) ** 2).sum())

    return min(readings, key=roughness)


def stretches(times: Floats, groups: Ints, count: int, y: Ints | None = None) -> Ints:
    """Cut the time into stretches of about equally many rows. A group goes by its mean date."""
    middles = (np.bincount(groups, times) / np.maximum(np.bincount(groups), 1))[groups]
    order, cuts = np.argsort(middles, kind="stable"), np.arange(1, count) * len(times) // count
    if y is not None:
        cuts = _uninformative(cuts, y[order])
    return np.searchsorted(middles[order[cuts]], middles, side="right")


def _uninformative(cuts: Ints, y: Ints) -> Ints:
    """Move the first cuts later, until the class carries across a cut as often as by chance.

    A row at the edge of a stretch resembles the rows just beyond it. If the class comes in spells,
    cuts inside spells raise the score, and cuts between spells lower it.
    """
    chance = ((np.bincount(y) / len(y)) ** 2).sum()
    changes = np.r_[np.flatnonzero(np.diff(y)) + 1, len(y)]
    if len(changes) > (1 - chance) * len(y) / 2:
        return cuts
    cuts, reach = cuts.copy(), cuts[0] * 3 // 4
    for at, cut in enumerate(cuts.tolist()):
        surplus = np.count_nonzero(y[cuts] == y[cuts - 1]) - chance * len(cuts)
        inside, spell_end = y[cut] == y[cut - 1], changes[changes > cut][0]
        if surplus >= 1 and inside and spell_end - cut <= reach:
            cuts[at] = spell_end
        elif surplus <= -1 and not inside:
            cuts[at] += min((spell_end - cut) // 2, reach)
    return cuts


def _pairs_are_alike(profile: Profile, places: Ints, evidence: int) -> bool:
    """Compare the first half of the profile's rows with the second. `places` are ranks in time."""
    columns = _correlations(within_classes(profile.ranks, profile.y))
    spells = _correlations(class_indicators(profile.y)).max()
    error = evidence**-0.5
    # An age follows a date of birth, and a year a date, without making the rows alike.
    centred = places - places.mean()
    trend = abs(centred @ profile.ranks)
    is_clock = trend > 0.97 * np.linalg.norm(centred) * np.linalg.norm(profile.ranks, axis=0)
    drifting = (columns > max(0.25, 4 * error)) & ~is_clock
    if spells > max(0.15, 3 * error):
        return bool(drifting.any() or (is_clock.any() and spells > 0.5))
    return bool(drifting.sum() >= max(2, len(columns) / 2))


def _correlations(columns: Floats) -> Floats:
    first, second = np.split(columns - columns.mean(axis=0), 2)
    return np.asarray((first * second).mean(axis=0) / np.maximum(columns.var(axis=0), 1e-12))

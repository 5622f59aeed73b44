"""Finding the column that names the patient, or whatever else the rows are repeats of."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.tables.screening.giveaways import giveaways
from selbench.tables.screening.groups import first_rows, groups_of, parted
from selbench.tables.screening.likeness import (
    Likeness,
    Profile,
    likeness,
    squared_distances,
    within_classes,
)

_FEWEST_UNITS = 8
_MANY_UNITS, _FEW_VISITS, _HANDFUL = 25, 12, 5
_SHORTLIST, _OUTERMOST, _CELLS_MEASURED = 30, 10, 100_000
_SERIAL = re.compile(r"\d{3}")


class Look(IntEnum):
    """How much a column looks like an ID, before its rows are compared."""

    MEASURE = 0
    PLAIN = 1
    CODE = 2
    ID = 3


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column that may name units. `feature` is its place among the features, if it is one."""

    title: str
    values: Floats
    look: Look
    ordered: bool
    feature: int | None = None
    part: str = "value"

    @cached_property
    def groups(self) -> Ints:
        return groups_of(self.values)


@dataclass(frozen=True)
class Units:
    """Columns that name units, from the finest up; their other spellings; and doubtful ones."""

    naming: list[Candidate]
    aliases: list[Candidate]
    doubtful: list[Candidate]


def look_of_numbers(values: Floats) -> Look:
    values = np.unique(values[~np.isnan(values)])
    if not len(values) or (values != values.round()).any() or values[0] < 0:
        return Look.MEASURE
    if values[0] >= 1000 and values[-1] > 2100:
        return Look.CODE
    # Ages, heights and pulses: small, with gaps, and not counted from the start.
    with_gaps = len(values) < 0.9 * (np.ptp(values) + 1)
    return Look.MEASURE if with_gaps and values[0] >= 10 and values[-1] <= 250 else Look.PLAIN


def look_of_text(names: list[str] | tuple[str, ...]) -> Look:
    return Look.CODE if all(map(_SERIAL.search, names[:100])) else Look.PLAIN


def shortlist(X: Floats, profile: Profile) -> list[int]:
    """Return the features worth measuring: of many, those in which the closest rows agree."""
    width, rows = X.shape[1], profile.rows
    if width <= _SHORTLIST + 2 * _OUTERMOST or len(rows) < 3:
        return list(range(width))
    head = X[rows[:20]]
    whole = np.flatnonzero(((head == head.round()) | np.isnan(head)).all(axis=0))
    if len(whole) * max(len(rows), 500) > _CELLS_MEASURED:
        whole = whole[:0]
    probes = np.arange(min(len(rows) - 1, 1000))
    distances = squared_distances(profile.ranks[probes], profile.ranks)
    distances[probes, probes] = np.inf
    closest = np.argsort(distances.min(axis=1))[:50]
    some, mates = X[rows[closest]], X[rows[distances[closest].argmin(axis=1)]]
    agreement = (some == mates).sum(axis=0) - 2 * (some == X[rows[closest + 1]]).sum(axis=0)
    best = np.argsort(-agreement, kind="stable")[:_SHORTLIST].tolist()
    return sorted({*best, *whole.tolist(), *range(_OUTERMOST), *range(width - _OUTERMOST, width)})


def find_units(candidates: list[Candidate], profile: Profile) -> Units:
    """Choose the column that names the units, and then any that names units of those units.

    A patient's age repeats as the ID does. With one row for each patient, it no longer does.
    """
    measured = {c: found for c in candidates if (found := _measure(c, profile))}
    passing = [c for c in candidates if _names_units(c, measured.get(c))]
    if not passing:
        return Units([], [], [c for c, found in measured.items() if _is_doubtful(c, found)])
    groups = {c: groups_of(c.values[profile.rows]) for c in passing}

    def holds(outer: Candidate, inner: Candidate) -> bool:
        return not parted(groups[inner], groups[outer])

    def merit(c: Candidate) -> tuple[bool, bool, bool, Look, float]:
        found = measured.get(c)
        alike = found is not None and _is_alike(c, found)
        pure = found is not None and found.purity >= 0.9
        return alike, c.look > Look.MEASURE, pure, c.look, found.same if found else 0.0

    first = max(passing, key=merit)
    finer = [c for c in passing if holds(first, c) and merit(c)[:2] >= merit(first)[:2]]
    first = max(finer, key=lambda c: (groups[c].max(), merit(c)))
    naming, aliases = [first], []
    for c in sorted(passing, key=lambda c: -groups[c].max()):
        last = naming[-1]
        if c is last or not holds(c, last):
            continue
        if holds(last, c):
            if c.look >= Look.CODE or not c.ordered:
                aliases.append(c)
            continue
        thinned = profile.take(first_rows(groups[last]))
        found = _measure(c, thinned)
        # Patients of one ward are somewhat alike, and the ward is still a feature.
        if found and _is_alike(c, found) and (found.purity >= 0.5 or found.own >= 0.5):
            naming.append(c)
    return Units(naming, aliases, [])


def handed_out_by_class(candidate: Candidate, profile: Profile) -> bool:
    """Whether a column is a serial number whose size tells the class, and nothing else."""
    if not candidate.ordered or candidate.look not in (Look.PLAIN, Look.CODE):
        return False
    values = candidate.values[profile.rows]
    known = np.flatnonzero(~np.isnan(values))
    values, y = values[known], profile.y[known]
    distinct = np.unique(values)
    share, fewest = (0.85, 20) if candidate.look == Look.CODE else (0.95, 50)
    if len(distinct) < max(share * len(known), fewest):
        return False
    if distinct[0] >= 10_000 and np.ptp(distinct) < distinct[0] / 4:
        # Long numbers with the same first digits: it is enough that the classes' ranges differ.
        places = values.argsort().argsort()[:, None].astype(float)
        explained = 1 - within_classes(places, y).var() / places.var()
        serial = explained * len(y) > 6 + 2 * len(np.unique(y))
    else:
        # Serial numbers are spread evenly, and a measurement thins out towards its ends. Among
        # evenly spread numbers the median gap is ln 2 of the mean.
        gaps = np.sort(np.diff(distinct))[: -len(np.unique(y))]
        even = len(gaps) > 0 and np.median(gaps) >= (0.69 - 2.5 / len(y) ** 0.5) * gaps.mean()
        serial = even and giveaways(values[:, None], y, np.zeros(1, dtype=np.int64))[0]
    return bool(serial) and not _goes_with_others(candidate, profile.take(known))


def is_measurement(candidate: Candidate, profile: Profile) -> bool:
    """Whether a column that names units is a real feature too, as the size of a car's engine is."""
    if candidate.look != Look.PLAIN or not candidate.ordered:
        return candidate.look == Look.MEASURE
    found = _measure(candidate, profile)
    # Where each value has one class, the numbers may have been handed out by class.
    if found is None or found.purity >= 0.9:
        return False
    values = candidate.values[profile.rows]
    known = np.flatnonzero(~np.isnan(values))
    one_of_each = known[first_rows(groups_of(values[known]))]
    return _goes_with_others(candidate, profile.take(one_of_each))


def _goes_with_others(candidate: Candidate, profile: Profile) -> bool:
    """Whether a column goes with another within the classes too, as a measurement does."""
    places = candidate.values[profile.rows].argsort().argsort()[:, None].astype(float)
    own = within_classes(places, profile.y)[:, 0]
    others = within_classes(_others(candidate, profile).ranks, profile.y)
    lengths = np.linalg.norm(others, axis=0) * np.linalg.norm(own)
    return bool((abs(own @ others) > max(0.5, 4 / len(own) ** 0.5) * lengths).any())


def _others(candidate: Candidate, profile: Profile) -> Profile:
    return profile if candidate.feature is None else profile.without([candidate.feature])


def _measure(candidate: Candidate, profile: Profile) -> Likeness | None:
    values = candidate.values[profile.rows]
    distinct = len(np.unique(values))
    if distinct < (3 if candidate.look >= Look.CODE else _FEWEST_UNITS):
        return None
    if candidate.look == Look.MEASURE and distinct > 0.75 * len(values):
        return None
    return likeness(values, candidate.ordered, _others(candidate, profile))


def _names_units(candidate: Candidate, found: Likeness | None) -> bool:
    if found is not None and _is_alike(candidate, found):
        return True
    # What is plainly an ID needs no likeness: keeping its rows together costs nothing.
    if candidate.part == "stem":
        if found is None:
            return False
        return found.purity > 0.999 and found.values >= 10 and found.rows_a_value >= 2
    if candidate.look != Look.ID:
        return False
    # One value that two rows share is a namesake.
    return bool(10 <= candidate.groups.max() + 1 < len(candidate.groups) - 1)


def _is_alike(candidate: Candidate, found: Likeness) -> bool:
    """Whether rows of one value are alike as a patient's are, and not as a category's are.

    The more the column looks like an ID, and the more it would flatter, the less it takes.
    """
    pure, tied = found.purity >= 0.95, found.purity >= 0.5
    # No category has a mere handful of rows, all of one class, time after time.
    handfuls = found.values >= _MANY_UNITS and 1.3 <= found.rows_a_value <= _HANDFUL
    erratic = found.near_purity < 0.5 and found.commonest < 0.25
    if pure and handfuls and erratic and candidate.look > Look.MEASURE and found.own > found.error:
        return True
    if found.near > found.same / 2 and found.own < 0.3:
        return False
    # A count that is mostly 0 has one value unlike its neighbours, and is no ID for that.
    if found.commonest > 0.4 and found.own < 0.2 and candidate.look < Look.ID:
        return False
    if candidate.look == Look.MEASURE:
        needed = 0.25 if pure else 0.5
    elif _has_many_small_units(found):
        needed = 0.03 if tied else 0.25
    elif found.values < _FEWEST_UNITS:
        needed = 0.3 if pure else 0.6
    elif pure:
        needed = 0.06
    elif found.is_scale:
        return False
    elif candidate.look >= Look.CODE:
        needed = 0.2 if tied else 0.35
    else:
        needed = 0.35 if tied else 0.5
    return found.own >= max(needed, (3 if pure else 5) * found.error)


def _has_many_small_units(found: Likeness) -> bool:
    return found.values >= _MANY_UNITS and found.rows_a_value <= _FEW_VISITS


def _is_doubtful(candidate: Candidate, found: Likeness) -> bool:
    """Whether a feature's many values each have one class, while nothing else marks them as IDs."""
    many_small = _has_many_small_units(found)
    labels_only = not candidate.ordered or candidate.look == Look.CODE
    return many_small and labels_only and found.repeated >= 0.5 and found.purity >= 0.95

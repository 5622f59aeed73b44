"""The steps of screening in their order, and what each tells the user."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.api.errors import listing
from selbench.tables.screening.candidates import candidates_of
from selbench.tables.screening.clumps import comes_in_clumps
from selbench.tables.screening.giveaways import giveaways, joint_giveaway
from selbench.tables.screening.groups import first_rows, joined, parted
from selbench.tables.screening.interpolation import interpolated_rows
from selbench.tables.screening.likeness import Profile
from selbench.tables.screening.stretches import count_stretches, smoothest, stretches
from selbench.tables.screening.table import TypedTable
from selbench.tables.screening.units import (
    Candidate,
    Look,
    find_units,
    handed_out_by_class,
    is_measurement,
)


@dataclass(eq=False)
class Screen:
    """A table as the steps so far have left it. `keep` are columns that must stay features."""

    table: TypedTable
    keep: Collection[int]
    groups: Ints | None = None
    notes: list[str] = field(default_factory=list)
    # The columns, and the parts of their values, that the groups were found by.
    units: list[Candidate] = field(default_factory=list)
    # The profile that the units were found by, less the IDs: making one takes a while.
    _profile: Profile | None = None

    def leave_out_interpolated_rows(self) -> None:
        # A test file is looked at too: a row made from a test row would carry it into training.
        table = self.table
        made = interpolated_rows(table.X, table.y, table.categories)
        if made.any() and not made[: table.n_train].all():
            self.table = table.take(~made)
            self.notes.append(
                f"Left out {made.sum():,} of the {len(made):,} rows: they seem to have been "
                "made from other rows, as SMOTE makes them. If they are real, give "
                "dataset.grouping=false."
            )

    def find_units(self, ids: Collection[int], aside: list[int], given: Candidate | None) -> None:
        """Group by the columns that name units, and take IDs out of the features."""
        table = self.table
        candidates = candidates_of(table, ids, aside)
        units = find_units([given, *candidates] if given else candidates, table.profile)
        found = [c for c in (*units.naming, *units.aliases) if not is_measurement(c, table.profile)]
        alike = self._removable(found)
        by_class = self._removable(
            [c for c in candidates if c not in found and handed_out_by_class(c, table.profile)]
        )
        for left_out, reason in (
            (alike, "Rows that share a value are alike in the other columns too"),
            (by_class, "Its numbers seem to have been handed out class by class"),
        ):
            if left_out:
                names = [table.names[at] for at in left_out]
                self.notes.append(
                    f"Left out of the features (an ID): {listing(names)}. {reason}. If it is a "
                    "real feature, name it in dataset.keep."
                )
        self.table = table.without([*alike, *by_class])
        self._profile = table.profile.without([*alike, *by_class])
        if not table.options.grouping:
            return
        if given is None:
            self._group_by(units.naming)
        elif self.groups is not None:
            self.notes += _parted_by_given(units.naming, self.groups, table.n_train)
        self.notes += (
            f'Warning: each value of "{c.title}" has a few rows, all of one class. It is kept as '
            f"a feature; if it names patients, give dataset.groups={c.title}."
            for c in units.doubtful
            if c.feature is not None and given is None
        )

    def keep_copies_together(self) -> None:
        if (copies := self.table.copies) is not None:
            self.groups = joined(self.groups, copies)
            self.notes.append(
                f"Only {copies.max() + 1:,} of the {len(copies):,} rows are distinct, fewer "
                "than chance explains, so duplicates stay in one fold."
            )

    def keep_stretches_together(self, title: str, readings: list[Floats]) -> bool:
        """Make stretches of time the groups, if rows near in time are alike. Return if they are."""
        table, n = self.table, self.table.n_train
        times = readings[0] if len(readings) == 1 else smoothest(readings, table.profile)
        units = np.arange(len(times)) if self.groups is None else self.groups
        count = count_stretches(*table.training, table.categories, times[:n], units[:n])
        if not count:
            return False
        parts = stretches(times[:n], units[:n], count, table.y[:n])
        if _overlap_in_time(parts, stretches(times[:n], np.arange(n), count)):
            self.notes.append(
                f'Warning: rows near in "{title}" are alike, and the groups overlap in time, so '
                "the score may flatter; use protocol=temporal."
            )
            return True
        if n < len(times):
            parts = np.r_[parts, count + stretches(times[n:], units[n:], count)]
        # A patient who is in a test file too keeps one group, so that the overlap shows.
        self.groups = joined(units, parts)
        self.notes.append(
            f'Rows near in "{title}" are alike, so stretches of time stay in one fold: '
            f"{self.groups.max() + 1:,} groups. protocol=temporal tests on later rows only; "
            "dataset.grouping=false splits row by row."
        )
        return True

    def warn_of_clumps(self) -> None:
        profile = self._profile or self.table.profile
        if self.groups is not None:
            profile = profile.take(np.sort(first_rows(self.groups[profile.rows])))
        if comes_in_clumps(profile):
            self.notes.append(
                "Warning: the rows come in tight clumps, and no column names them. If a clump is "
                "one patient's rows, the score flatters: add a column that names the patients. If "
                "all rows are independent, it stands."
            )

    def warn_of_giveaways(self) -> None:
        table = self.table
        X, y = table.training
        levels = np.zeros(X.shape[1], dtype=np.int64)
        for at in table.categories:
            levels[at] = np.nanmax(X[:, at], initial=-1) + 1
        alone = giveaways(X, y, levels)
        if alone.any():
            names = listing((table.names[at] for at in np.flatnonzero(alone)), 8)
            self.notes.append(
                f"Warning: {names} alone gives away the target. If it is not known before the "
                "outcome, leave it out with dataset.drop."
            )
        if together := [table.names[at] for at in joint_giveaway(X, y, levels, alone)]:
            self.notes.append(
                f"Warning: {', '.join(together[:-1])} and {together[-1]} together spell the "
                "class. If it was made from them, leave them out with dataset.drop."
            )

    def _removable(self, candidates: list[Candidate]) -> list[int]:
        features = (c.feature for c in candidates if c.feature is not None)
        return [at for at in features if self.table.columns[at] not in self.keep]

    def _group_by(self, naming: list[Candidate]) -> None:
        self.units = naming
        for unit in naming:
            self.groups = joined(self.groups, unit.groups)
            said = (
                f'Rows that share a {unit.part} of "{unit.title}" stay in one fold: '
                f"{self.groups.max() + 1:,} groups."
            )
            if unit.look < Look.ID and unit.part == "value":
                said += " If they are independent, give dataset.grouping=false."
            self.notes.append(said)


def _overlap_in_time(parts: Ints, by_date: Ints) -> bool:
    """Whether keeping the groups whole leaves most rows outside the stretch of their own date."""
    counts = np.zeros((parts.max() + 1, by_date.max() + 1))
    np.add.at(counts, (parts, by_date), 1)
    return bool(counts.max(axis=0).sum() < len(parts) / 2)


def _parted_by_given(naming: list[Candidate], given: Ints, n_train: int) -> Iterator[str]:
    for unit in naming:
        if count := parted(unit.groups[:n_train], given[:n_train]):
            yield (
                f'Warning: rows that share a {unit.part} of "{unit.title}" belong together, and '
                f"dataset.groups parts {count:,} such sets; without it they stay in one fold."
            )

"""What an experiment is, in plain data: enough to report it from the store alone."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class DataSummary:
    """`classes` maps each label to its count, in the order of the class codes."""

    fingerprint: str
    features: list[str]
    classes: dict[str, int]
    positive: str
    relevant: list[str]
    notes: list[str]
    credit: str

    @property
    def rows(self) -> int:
        return sum(self.classes.values())


@dataclass(frozen=True)
class Manifest:
    """`folds` are store keys: all splits of the first run, then of the second, and so on.

    `repeats` gives each split's pass of the protocol, and `splits` is a hash of all their rows.
    `changed` are the options off their defaults. `final` is the key of the selection on all rows.
    `source` is the choice of `dataset=` that gave the data. `version` is a hash of the data, the
    options and the code. `own_test_rows` counts the rows of the user's own test set, if that is
    what was tested; `final` is then the selection on the other rows.
    """

    dataset: str
    source: str
    selector: str
    classifier: str
    protocol: str
    options: dict[str, Any]
    changed: list[str]
    metric: str
    optimistic: bool
    balanced: bool
    objectives: list[str]
    data: DataSummary
    folds: list[str]
    repeats: list[int]
    splits: str
    final: str | None
    version: str
    libraries: dict[str, str]
    own_test_rows: int

    @property
    def seed(self) -> int:
        return int(self.options["seed"])

    @property
    def runs(self) -> int:
        return len(self.folds) // len(self.repeats)

"""How figures are written in tables."""

import math
from collections.abc import Sequence

from selbench.analysis.intervals import Estimate
from selbench.analysis.literature import is_share
from selbench.analysis.outcome import Failure
from selbench.api.blocks import Block, Cell, Table
from selbench.plan.experiment import Skipped

EMPTY = Cell("")
OPTIMISTIC = (
    "* Optimistic: scored on rows that shaped the data, the features, the model or the split."
)
_TITLES = {
    "roc_auc": "ROC AUC",
    "pr_auc": "PR AUC",
    "mcc": "MCC",
    "f1": "F1",
    "npv": "NPV",
    "brier": "Brier score",
}
NO_BASELINE = "No test: give baseline=NAME to mark the significant differences."


def star(optimistic: bool) -> str:
    return "*" if optimistic else ""


def starred_title(title: str, optimistic: bool = True) -> str:
    return f"{title} (* optimistic)" if optimistic else title


def star_notes(optimistic: bool) -> list[str]:
    """Return the note that explains the star, if there is one to explain."""
    return [OPTIMISTIC] if optimistic else []


def metric_name(metric: str) -> str:
    return _TITLES.get(metric, metric.replace("_", " "))


def metric_title(metric: str) -> str:
    return metric_name(metric) + (", %" if is_share(metric) else "")


def scale(metric: str) -> int:
    return 100 if is_share(metric) else 1


def score_text(metric: str, value: float) -> str:
    return f"{100 * value:.1f}" if is_share(metric) else f"{value:.3f}"


def score_cell(metric: str, value: float | None, *, bold: bool = False, mark: str = "") -> Cell:
    if value is None or math.isnan(value):
        return EMPTY
    return Cell(score_text(metric, value) + mark, value, bold)


def interval_cell(metric: str, estimate: Estimate) -> Cell:
    if math.isnan(estimate.low):
        return EMPTY
    low, high = (score_text(metric, end) for end in (estimate.low, estimate.high))
    return Cell(f"{low} to {high}" if estimate.low < 0 else f"{low}-{high}", estimate.low)


def number_cell(value: float | None, decimals: int = 0) -> Cell:
    return EMPTY if value is None or math.isnan(value) else Cell(f"{value:.{decimals}f}", value)


def count_cell(value: float) -> Cell:
    """Write a count, or with a decimal a mean of counts."""
    return number_cell(value, 0 if value == int(value) else 1)


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds:.1f} s"


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def p_cell(p: float | None) -> Cell:
    return EMPTY if p is None or math.isnan(p) else Cell(p_text(p), p)


def overflow_notes(count: int, shown: int) -> list[str]:
    """Return the note on the rows that a table leaves out, if there are any."""
    return [f"{count - shown:,} more; format=csv lists all."] if count > shown else []


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def trouble(failures: Sequence[Failure], skipped: Sequence[Skipped]) -> list[Block]:
    """Return the tables of what failed and what was skipped, where there is any."""
    failed = [[Cell(failure.experiment), Cell(failure.error)] for failure in failures]
    left = [[Cell(entry.experiment), Cell(entry.reason)] for entry in skipped]
    tables = (
        Table("Skipped", ["experiment", "reason"], left),
        Table("Failed", ["experiment", "error"], failed, ["The store's log has the tracebacks."]),
    )
    return [table for table in tables if table.rows]

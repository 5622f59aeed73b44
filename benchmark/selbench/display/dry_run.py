"""The report of a dry run."""

from collections.abc import Iterator
from typing import Any

from selbench.api.blocks import Block, Cell, Report, Table
from selbench.display.formatting import counted, duration, number_cell, trouble
from selbench.execution.forecast import Forecast
from selbench.store.codec import to_json


def forecast_report(forecast: Forecast) -> Report:
    def document() -> dict[str, Any]:
        return {
            "jobs": to_json(forecast.jobs),
            "seconds": forecast.seconds,
            "workers": forecast.workers,
            "failures": [failure.document() for failure in forecast.failures],
            "skipped": to_json(forecast.skipped),
        }

    return Report("Dry run", lambda: _blocks(forecast), document, lambda: to_json(forecast.jobs))


def _blocks(forecast: Forecast) -> Iterator[Block]:
    rows = [
        [
            Cell(job.experiment),
            number_cell(job.folds),
            number_cell(job.stored),
            Cell("unknown") if job.seconds is None else Cell(duration(job.seconds), job.seconds),
        ]
        for job in forecast.jobs
    ]
    missing = sum(job.folds - job.stored for job in forecast.jobs)
    bound = "at least" if any(job.seconds is None for job in forecast.jobs) else "roughly"
    note = (
        f"{counted(missing, 'fold')} to compute: {bound} {duration(forecast.seconds)} on "
        f"{counted(forecast.workers, 'worker')}."
    )
    yield Table("Dry run", ["experiment", "folds", "stored", "time on one core"], rows, [note])
    yield from trouble(forecast.failures, forecast.skipped)

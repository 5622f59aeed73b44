"""`run` and `sweep`."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from selbench.commands.keywords import execution_of, nested, with_data
from selbench.config.schema import experiment_part
from selbench.errors import ExperimentFailed, UserError
from selbench.experiments.experiment import experiments_from
from selbench.results.outcome import Outcome
from selbench.results.result import Result
from selbench.running.forecast import Forecast, forecast
from selbench.running.runner import run_experiments


def run(X: Any = None, y: Any = None, /, **settings: Any) -> Result:
    """Run one experiment, on `X` and `y` or on `dataset=`, and return its result.

    The keywords are the command line's: `selector="ga", selector__population=20`. A component may
    also be an object, and a classifier or selector any scikit-learn one. `X` is an array or a data
    frame; `y` is the labels, or the name of a column.
    """
    outcome = _outcome([with_data(X, y, settings)])
    if outcome.failures:
        failure = outcome.failures[0]
        raise ExperimentFailed(f"{failure.experiment}: {failure.error}\n\n{failure.details}")
    return outcome.results[0]


def sweep(X: Any = None, y: Any = None, /, **settings: Any) -> Outcome:
    """As `run`, for every combination of the keywords that are lists or ranges.

    Give a tuple to an option that takes several values. Failures are returned, not raised.
    """
    return _outcome(_combinations(with_data(X, y, settings)))


def dry_run(X: Any = None, y: Any = None, /, **settings: Any) -> Forecast:
    """Return the jobs that `sweep` would run, what is stored of them, and the time to expect."""
    jobs = list(map(nested, _combinations(with_data(X, y, settings))))
    experiments, _ = experiments_from(map(experiment_part, jobs))
    return forecast(experiments, execution_of(jobs[0]))


def _combinations(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    axes = [value if isinstance(value, list | range) else [value] for value in settings.values()]
    if not all(map(len, axes)):
        raise UserError("a list to sweep over is empty")
    return [dict(zip(settings, values, strict=True)) for values in product(*axes)]


def _outcome(keywords: list[dict[str, Any]]) -> Outcome:
    jobs = list(map(nested, keywords))
    execution = execution_of(jobs[0])
    if execution.dry_run:
        raise UserError("for a dry run from Python, call selbench.dry_run")
    experiments, _ = experiments_from(map(experiment_part, jobs))
    return run_experiments(experiments, execution)

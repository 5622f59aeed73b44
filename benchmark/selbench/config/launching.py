"""Running a sweep's jobs through one of Hydra's stock launchers, such as joblib or submitit."""

import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import replace
from importlib import import_module
from typing import Any

from hydra.core.plugins import Plugins
from hydra.core.utils import JobReturn, JobStatus
from omegaconf import DictConfig

from selbench.analysis.outcome import Failure
from selbench.api.errors import ExperimentFailed
from selbench.config.composer import as_plain
from selbench.config.jobs import own_words
from selbench.config.schema import experiment_part, part
from selbench.execution.engines import Execution, Launched, Local, execution_from
from selbench.execution.runner import missing_keys, run_experiments
from selbench.execution.stock import Stock
from selbench.execution.task import error_line
from selbench.plan.experiment import experiment_from
from selbench.plan.job import Job
from selbench.store.store import Store


class Launcher:
    """Launches each job that has work left. `words` are the overrides of all the sweep's jobs."""

    def __init__(
        self, context: Any, config: DictConfig, words: Sequence[list[str]], execution: Execution
    ) -> None:
        self._context, self._config, self._words = context, config, words
        self._store = Store(execution.store)
        self.launched: set[int] = set()

    def __call__(self, jobs: list[Job]) -> dict[Job, Failure]:
        self.launched = {job.experiment.index for job in jobs}
        failures = {}
        for job, returned in zip(jobs, self._launch(jobs), strict=True):
            # Asked the public way, Hydra prints an account of its own.
            value = returned._return_value
            if isinstance(value, ExperimentFailed):
                failures[job] = Failure(str(job.experiment), *value.args)
            elif isinstance(value, Exception) and missing_keys(job, Stock(self._store)):
                failures[job] = self._unfinished(job, value)
        return failures

    def _launch(self, jobs: list[Job]) -> Sequence[JobReturn]:
        launcher = Plugins.instance().instantiate_launcher(self._context, _launched, self._config)
        words = [own_words(self._words[job.experiment.index], job.experiment) for job in jobs]
        is_submitit = "submitit" in type(launcher).__module__
        try:
            with _waiting_for_every_job() if is_submitit else nullcontext():
                return launcher.launch(words, initial_job_idx=0)
        except Exception as error:
            return [_failed(error)] * len(jobs)

    def _unfinished(self, job: Job, error: Exception) -> Failure:
        details = "".join(traceback.format_exception(error))
        self._store.log(f"FAILED {job.experiment}\n{details}")
        # submitit tells a time-out only in words, and at times deep within the job's log.
        if re.search(r"timed-out|TIMEOUT", str(error)):
            cause = "ran out of time (hydra.launcher.timeout_min)"
        else:
            cause = f"did not finish ({error_line(error)})"
        message = f"the launcher's job {cause}; the same command goes on from its finished folds"
        return Failure(str(job.experiment), message, details)


@contextmanager
def _waiting_for_every_job() -> Iterator[None]:
    """The submitit launcher raises for the first job that has no result, and drops all the rest."""
    job: Any = import_module("submitit").Job
    results = job.results

    def results_or_failure(self: Any) -> Any:
        try:
            return results(self)
        except Exception as error:
            return [_failed(error)]

    job.results = results_or_failure
    try:
        yield
    finally:
        job.results = results


def _failed(error: Exception) -> JobReturn:
    return JobReturn(status=JobStatus.FAILED, _return_value=error)


def _launched(config: DictConfig) -> float:
    """Compute one job into the store. The launcher's process finds the plugins for itself."""
    values = as_plain(config)
    execution = execution_from(part(values, Execution))
    engine = Launched() if isinstance(execution.engine, Local) else execution.engine
    # The launcher already runs jobs side by side.
    execution = replace(execution, workers=execution.workers or 1, engine=engine)
    with redirect_stdout(sys.stderr):
        outcome = run_experiments([experiment_from(experiment_part(values))], execution)
    if outcome.failures:
        raise ExperimentFailed(outcome.failures[0].error, outcome.failures[0].details)
    return float(outcome.results[0].score.mean)

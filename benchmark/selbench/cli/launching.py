"""Running a sweep's jobs through one of Hydra's stock launchers, such as joblib or submitit."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

from hydra.core.plugins import Plugins
from omegaconf import DictConfig

from selbench.config.composer import as_plain
from selbench.config.schema import experiment_part, part
from selbench.config.words import split_word
from selbench.experiments.experiment import Experiment, experiment_from
from selbench.experiments.job import Job
from selbench.experiments.settings import GROUPS
from selbench.results.outcome import Failure
from selbench.running.execution import Execution, execution_from
from selbench.running.runner import run_experiments
from selbench.running.task import error_line


def launch_with_hydra(
    context: Any, config: DictConfig, words: Sequence[list[str]], jobs: list[Job]
) -> dict[Job, Failure]:
    """Launch each job that has work left. `words` are the overrides of all the sweep's jobs."""
    launcher = Plugins.instance().instantiate_launcher(context, _launched, config)
    overrides = [_applicable(words[job.experiment.index], job.experiment) for job in jobs]
    failures = {}
    for job, returned in zip(jobs, launcher.launch(overrides, initial_job_idx=0), strict=True):
        try:
            failure = returned.return_value
        except Exception as error:
            failure = Failure(str(job.experiment), error_line(error))
        if failure is not None:
            failures[job] = failure
    return failures


def _applicable(words: list[str], experiment: Experiment) -> list[str]:
    """Drop the options that are meant for the sweep's other choices."""
    own = experiment.options()

    def applies(word: str) -> bool:
        group, *path = split_word(word)[1].split(".")
        return not path or group not in GROUPS or f"{group}.{path[0]}" in own

    return list(filter(applies, words))


def _launched(config: DictConfig) -> Failure | None:
    """Compute one job into the store. The launcher's process finds the plugins for itself."""
    values = as_plain(config)
    execution = execution_from(part(values, Execution))
    # The launcher already runs jobs side by side.
    execution = replace(execution, workers=execution.workers or 1)
    with redirect_stdout(sys.stderr):
        outcome = run_experiments([experiment_from(experiment_part(values))], execution)
    return next(iter(outcome.failures), None)

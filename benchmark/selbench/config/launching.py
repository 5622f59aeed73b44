"""Running a sweep's jobs through one of Hydra's stock launchers, such as joblib or submitit."""

import json
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

from hydra.core.plugins import Plugins
from omegaconf import DictConfig

from selbench.analysis.outcome import Failure
from selbench.config.composer import as_plain
from selbench.config.schema import experiment_part, is_component, part
from selbench.config.words import split_word
from selbench.execution.engines import Execution, execution_from
from selbench.execution.runner import run_experiments
from selbench.execution.task import error_line
from selbench.plan.experiment import Experiment, experiment_from
from selbench.plan.job import Job
from selbench.plan.settings import GROUPS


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
        key = split_word(word)[1]
        owner, _, name = key.rpartition(".")
        # Only a component's own options can be meant for another. A mapping's keys are not.
        while owner and owner not in GROUPS and not is_component(owner):
            owner, _, name = owner.rpartition(".")
        return not owner or (owner if name == "name" else f"{owner}.{name}") in own

    # The grid too is cut down to this classifier's options.
    kept = [word for word in filter(applies, words) if split_word(word)[1].split(".")[0] != "tune"]
    grid = re.sub(r'"(\w[\w.]*)": ', r"\1:", json.dumps(own["tune"], ensure_ascii=False))
    return [*kept, "++tune=null", f"++tune={grid}"]


def _launched(config: DictConfig) -> Failure | None:
    """Compute one job into the store. The launcher's process finds the plugins for itself."""
    values = as_plain(config)
    execution = execution_from(part(values, Execution))
    # The launcher already runs jobs side by side.
    execution = replace(execution, workers=execution.workers or 1)
    with redirect_stdout(sys.stderr):
        outcome = run_experiments([experiment_from(experiment_part(values))], execution)
    return next(iter(outcome.failures), None)

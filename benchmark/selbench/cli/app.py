"""The Hydra task function: one job, or a whole sweep that the sweeper hands over."""

import sys
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from selbench.cli.launching import launch_with_hydra
from selbench.cli.progress import progress_display
from selbench.cli.terminal import USERS_ERRORS, complain, show
from selbench.config.composer import Composer, as_plain
from selbench.config.schema import experiment_part, part
from selbench.contracts.options import configure
from selbench.errors import UserError, suggest
from selbench.experiments.experiment import Experiment, experiments_from, input_files
from selbench.reports.forecast import forecast_report
from selbench.reports.outcome import outcome_report
from selbench.reports.view import View
from selbench.reports.writing import Output
from selbench.running.execution import Execution, execution_from
from selbench.running.forecast import forecast
from selbench.running.runner import Launch, run_experiments


class App:
    """`status` is the exit status so far."""

    def __init__(self, stdout: Any) -> None:
        self._stdout: Any = stdout
        self.status = 0

    def __getstate__(self) -> dict[str, Any]:
        # A stock launcher under a stock sweeper sends this object to other processes.
        return {"_stdout": None, "status": 0}

    def __call__(self, config: DictConfig) -> float | None:
        """Run one job. The score is returned for sweepers that optimise."""
        try:
            return self._run([as_plain(config)])
        except USERS_ERRORS as error:
            # Passed on to Hydra, it would come with Hydra's own account of the job.
            self.status = max(self.status, complain(error))
            return None

    def sweep(self, context: Any, config: DictConfig, params: list[str], words: list[str]) -> None:
        HydraConfig.instance().set_config(config)
        composer = Composer(context.config_loader, config.hydra.job.config_name)
        words = [*composer.normalised(params, sweeping=True), *words]
        words = list({word.lstrip("+~").partition("=")[0]: word for word in words}.values())
        searchpath = [word for word in config.hydra.overrides.hydra if "searchpath" in word]
        jobs = composer.expand(words)
        values = [composer.compose([*searchpath, *job]) for job in jobs]
        launch = None
        if not config.hydra.launcher._target_.endswith(".BasicLauncher"):
            if values[0]["store"] is None:
                raise UserError(
                    "a launcher's jobs hand their results over by the store; give store=DIR"
                )
            launch = partial(launch_with_hydra, context, config, jobs)
        self._run(values, composer.globbed(words), launch)

    def _run(
        self,
        jobs: Sequence[Mapping[str, Any]],
        globbed: Collection[str] = (),
        launch: Launch | None = None,
    ) -> float | None:
        experiments, skipped = experiments_from(map(experiment_part, jobs), globbed)
        execution = execution_from(part(jobs[0], Execution))
        output, view = (
            configure(Output, part(jobs[0], Output)),
            configure(View, part(jobs[0], View)),
        )
        output.check([*input_files(experiments), *view.literature])
        _check_view(view, experiments)
        stdout = self._stdout or sys.stdout
        if execution.dry_run:
            show(forecast_report(forecast(experiments, execution, skipped)), output, stdout)
            return None
        with progress_display() as progress:
            outcome = run_experiments(experiments, execution, skipped, progress, launch=launch)
        self.status = max(self.status, int(bool(outcome.failures)))
        show(outcome_report(outcome, view), output, stdout)
        return outcome.results[0].score.mean if outcome.results else None


def _check_view(view: View, experiments: Sequence[Experiment]) -> None:
    """Find a misspelt baseline, row or column now, and not when the sweep is over."""
    if not (view.baseline or view.rows or view.columns):
        return
    keys = dict.fromkeys(key for e in experiments for key in (*e.choices, *e.options()))
    names = dict.fromkeys(
        e.choices[g].name for e in experiments for g in ("selector", "classifier")
    )
    key, is_option, _ = (view.baseline or "").partition("=")
    if key and not is_option and key not in names:
        raise UserError(f'no job matches baseline "{key}"; {suggest(key, names)}')
    for name in (*view.rows, *view.columns, *[key] * bool(is_option)):
        if name not in keys:
            raise UserError(f'no job has the option "{name}"; {suggest(name, keys)}')

"""The task that Hydra runs: one job, or a whole sweep that the sweeper hands over."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from selbench.api.errors import UserError
from selbench.config.composer import as_plain
from selbench.config.jobs import Jobs
from selbench.config.schema import part
from selbench.execution.engines import Execution, execution_from

if TYPE_CHECKING:
    from selbench.config.launching import Launcher
    from selbench.execution.runner import Launch


class Runner(Protocol):
    """What the command line does with composed jobs. A stock launcher may pickle it."""

    def run(
        self, jobs: Sequence[Mapping[str, Any]], globbed: Collection[str], launch: "Launch | None"
    ) -> Any:
        """Run the jobs, and return their `Outcome`, or the `Forecast` of a dry run."""

    def complaining(self) -> AbstractContextManager[None]:
        """Report a user's error, and swallow it."""


@dataclass(frozen=True)
class HydraTask:
    runner: Runner

    def __call__(self, config: DictConfig) -> float | None:
        """Run one job. The score is returned for callbacks."""
        # Passed on to Hydra, an error would come with Hydra's own account of the job.
        with self.runner.complaining():
            results = getattr(self.runner.run([as_plain(config)], (), None), "results", None)
            return float(results[0].score.mean) if results else None
        return None

    def sweep(self, context: Any, config: DictConfig, params: list[str], words: list[str]) -> None:
        HydraConfig.instance().set_config(config)
        jobs = Jobs.of(context.config_loader, config, params, words)
        execution = execution_from(part(jobs.values[0], Execution))
        launcher = _launcher(context, config, jobs, execution)
        run = partial(self.runner.run, jobs.values, jobs.globbed, launcher)
        if execution.dry_run or not config.hydra.callbacks:
            run()
            return
        from selbench.config.callbacks import JobCallbacks

        callbacks = JobCallbacks(context, config, jobs.words, self)
        if launcher is None:
            callbacks.start(jobs.experiments())
        try:
            outcome = run()
        except Exception as error:
            callbacks.fail(error)
            raise
        if launcher is not None:
            # It has called back for its own jobs, but not for those that were stored.
            callbacks.start(e for e in jobs.experiments() if e.index not in launcher.launched)
        callbacks.end(outcome)


def _launcher(
    context: Any, config: DictConfig, jobs: Jobs, execution: Execution
) -> "Launcher | None":
    if config.hydra.launcher._target_.endswith(".BasicLauncher"):
        return None
    from selbench.config.launching import Launcher

    if execution.store is None:
        raise UserError("a launcher's jobs hand their results over by the store; give store=DIR")
    return Launcher(context, config, jobs.words, execution)

"""The task that Hydra runs: one job, or a whole sweep that the sweeper hands over."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from selbench.api.errors import UserError
from selbench.config.composer import Composer, as_plain

if TYPE_CHECKING:
    from selbench.execution.runner import Launch


class Runner(Protocol):
    """What the command line does with composed jobs. A stock launcher may pickle it."""

    def run(
        self, jobs: Sequence[Mapping[str, Any]], globbed: Collection[str], launch: "Launch | None"
    ) -> float | None:
        """Run the jobs, and return the first one's score."""

    def complaining(self) -> AbstractContextManager[None]:
        """Report a user's error, and swallow it."""


@dataclass(frozen=True)
class HydraTask:
    runner: Runner

    def __call__(self, config: DictConfig) -> float | None:
        """Run one job. The score is returned for sweepers that optimise."""
        # Passed on to Hydra, an error would come with Hydra's own account of the job.
        with self.runner.complaining():
            return self.runner.run([as_plain(config)], (), None)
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
            from selbench.config.launching import launch_with_hydra

            if values[0]["store"] is None:
                raise UserError(
                    "a launcher's jobs hand their results over by the store; give store=DIR"
                )
            launch = partial(launch_with_hydra, context, config, jobs)
        self.runner.run(values, composer.globbed(words), launch)

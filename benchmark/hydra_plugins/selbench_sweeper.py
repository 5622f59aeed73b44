"""The sweeper behind `selbench -m`. Hydra loads sweepers only from this namespace.

Every Hydra app in the environment imports this file, so it imports nothing of selbench.
"""

from typing import Any

from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig


class SelbenchSweeper(Sweeper):
    """Hands the whole sweep to the task function, which runs all its folds in one pool."""

    def __init__(self, params: dict[str, str] | None = None) -> None:
        self._params = [f"{key}={value}" for key, value in (params or {}).items()]

    def setup(
        self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig
    ) -> None:
        self.hydra_context, self.config = hydra_context, config
        self._task: Any = task_function

    def sweep(self, arguments: list[str]) -> Any:
        return self._task.sweep(self.hydra_context, self.config, self._params, arguments)

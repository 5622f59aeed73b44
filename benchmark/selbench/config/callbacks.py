"""Hydra's job callbacks, for the jobs of a sweep that no launcher runs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.core.utils import JobReturn, JobStatus
from omegaconf import DictConfig, OmegaConf, open_dict, read_write

from selbench.analysis.outcome import Outcome
from selbench.api.errors import ExperimentFailed
from selbench.config.jobs import own_words
from selbench.plan.experiment import Experiment


class JobCallbacks:
    """`words` are the overrides of all the sweep's jobs."""

    def __init__(
        self, context: Any, config: DictConfig, words: Sequence[list[str]], task: Any
    ) -> None:
        self._context, self._config, self._words, self._task = context, config, words, task
        self._started: list[tuple[Experiment, DictConfig]] = []

    def start(self, experiments: Iterable[Experiment]) -> None:
        for experiment in experiments:
            config = self._job_config(experiment)
            HydraConfig.instance().set_config(config)
            self._context.callbacks.on_job_start(config=config, task_function=self._task)
            self._started.append((experiment, config))

    def end(self, outcome: Outcome) -> None:
        """A job returns its score, or None if it was skipped."""
        scores = {str(result.experiment): float(result.score.mean) for result in outcome.results}
        errors = {each.experiment: ExperimentFailed(each.error) for each in outcome.failures}
        for experiment, config in self._started:
            self._end(config, (scores | errors).get(str(experiment)))

    def fail(self, error: Exception) -> None:
        for _, config in self._started:
            self._end(config, error)

    def _end(self, config: DictConfig, value: float | Exception | None) -> None:
        HydraConfig.instance().set_config(config)
        returned = JobReturn(
            overrides=list(config.hydra.overrides.task),
            cfg=OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"]),
            hydra_cfg=OmegaConf.masked_copy(config, "hydra"),
            working_dir=str(Path.cwd()),
            task_name=config.hydra.job.name,
            status=JobStatus.FAILED if isinstance(value, Exception) else JobStatus.COMPLETED,
        )
        returned.return_value = value
        self._context.callbacks.on_job_end(config=config, job_return=returned)

    def _job_config(self, experiment: Experiment) -> DictConfig:
        words = own_words(self._words[experiment.index], experiment)
        config: DictConfig = self._context.config_loader.load_sweep_config(self._config, words)
        hydra = config.hydra
        with read_write(hydra), open_dict(hydra):
            hydra.job.id = hydra.job.num = experiment.index
            # The sweep's folder is in the store, if there is one.
            root = "." if hydra.sweep.dir == "None/launcher" else hydra.sweep.dir
            folder = Path(root, str(hydra.sweep.subdir)).resolve()
            hydra.runtime.output_dir = str(folder)
        folder.mkdir(parents=True, exist_ok=True)
        return config

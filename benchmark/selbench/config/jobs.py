"""The jobs of a sweep: the words of each, and its settings."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from omegaconf import DictConfig, OmegaConf

from selbench.api.errors import UserError
from selbench.config.composer import Composer
from selbench.config.schema import experiment_part, is_component, is_run_wide
from selbench.config.words import split_word
from selbench.plan.experiment import Experiment, experiments_from
from selbench.plan.settings import GROUPS


@dataclass(frozen=True)
class Jobs:
    """`globbed` are the groups whose choices came from `glob()`."""

    words: list[list[str]]
    values: list[dict[str, Any]]
    globbed: set[str]

    @classmethod
    def of(cls, loader: Any, config: DictConfig, params: Sequence[str], words: list[str]) -> Self:
        """`params` are the sweeper's own words, and give way to those of the command line."""
        composer = Composer(loader, config.hydra.job.config_name)
        words = [*composer.normalised(params, sweeping=True), *words]
        words = list({word.lstrip("+~").partition("=")[0]: word for word in words}.values())
        searchpath = [word for word in config.hydra.overrides.hydra if "searchpath" in word]
        expanded = composer.expand(words)
        values = [composer.compose([*searchpath, *job]) for job in expanded]
        _check_run_wide(values)
        OmegaConf.set_cache(config, composer.resolved)
        return cls(expanded, values, composer.globbed(words))

    def experiments(self) -> list[Experiment]:
        """Return each distinct experiment. Its `index` is its place among the jobs."""
        return experiments_from(map(experiment_part, self.values), self.globbed)[0]


def own_words(words: list[str], experiment: Experiment) -> list[str]:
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


def _check_run_wide(values: Sequence[Mapping[str, Any]]) -> None:
    """An interpolation, or a swept config file, can vary what a word may not."""
    for key in filter(is_run_wide, values[0]):
        first = values[0][key]
        for job in values:
            if job.get(key) != first:
                raise UserError(
                    f"{key} differs between jobs ({first} and {job.get(key)}), but a sweep has "
                    f"one {key}; give it a value that does not depend on what is swept"
                )

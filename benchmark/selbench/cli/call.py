"""What a command is called with. Hydra is imported only once it is needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from selbench.config.schema import experiment_part, part
from selbench.contracts.options import configure
from selbench.errors import UserError
from selbench.experiments.experiment import experiment_from, input_files
from selbench.reports.writing import Output
from selbench.running.execution import Execution, execution_from

if TYPE_CHECKING:
    from selbench.config.composer import Composer


@dataclass(frozen=True)
class Call:
    """The words after a command's name, and where its configs are."""

    words: list[str]
    stdout: Any
    config_name: str = "config"
    config_dir: str | None = None
    config_path: str | None = None

    @property
    def names(self) -> list[str]:
        return [word for word in self.words if "=" not in word]

    @cached_property
    def composer(self) -> "Composer":
        from selbench.config.composer import Composer

        return Composer.for_folders(self.config_dir, self.config_path, self.config_name)

    def values(self) -> dict[str, Any]:
        """Return what the KEY=VALUE words say, without composing an experiment."""
        words = [word for word in self.words if "=" in word]
        return self.composer.values(words) if words else {}

    def composed(self, extra: Sequence[type] = ()) -> dict[str, Any]:
        """Return the settings of the one experiment that the words describe."""
        return self.composer.compose(self.composer.single(self.words, extra))

    def output_for(self, values: dict[str, Any], extra: Sequence[type] = ()) -> Output:
        output = configure(Output, part(values, Output))
        output.check(input_files([experiment_from(experiment_part(values, extra))]))
        return output

    def execution_for(self, values: dict[str, Any]) -> Execution:
        execution = execution_from(part(values, Execution))
        if execution.dry_run:
            raise UserError("dry_run is for runs, sweeps and studies")
        return execution

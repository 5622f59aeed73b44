"""The commands that have a name. Each one's docstring is its `--help`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selbench.cli.app import input_files
from selbench.cli.terminal import progress_display, say, show
from selbench.commands.describing import description_of
from selbench.commands.keywords import nested
from selbench.commands.reporting import report
from selbench.commands.reproducing import reproduce_papers
from selbench.config.composer import Composer
from selbench.config.schema import check_keys, experiment_part, part
from selbench.contracts.options import configure, options_of
from selbench.errors import UserError
from selbench.experiments.experiment import experiment_from
from selbench.reports.outcome import View, outcome_report
from selbench.reports.writing import Output
from selbench.running.execution import Execution, execution_from


@dataclass(frozen=True)
class Call:
    """The words after a command's name."""

    words: list[str]
    composer: Composer
    stdout: Any

    @property
    def names(self) -> list[str]:
        return [word for word in self.words if "=" not in word]

    def values(self, extra: Sequence[type] = ()) -> dict[str, Any]:
        """Return what the KEY=VALUE words say, without composing an experiment."""
        return self.composer.values([word for word in self.words if "=" in word], extra)

    def composed(self, extra: Sequence[type] = ()) -> dict[str, Any]:
        """Return the settings of the one experiment that the words describe."""
        values = self.composer.compose(self.composer.single(self.words, extra))
        del values["hydra"]
        return values


def _describe(call: Call) -> int:
    """describe dataset=NAME [dataset.OPTION=VALUE ...] [format=...]

    Show how a data set is read: columns, kinds, missing cells, classes, and what was left out.
    """
    values = call.composed()
    output = _output_for(values)
    show(description_of(values).report(), output, call.stdout)
    return 0


def _output_for(values: dict[str, Any], extra: Sequence[type] = ()) -> Output:
    output = configure(Output, part(values, Output))
    output.check(input_files([experiment_from(experiment_part(values, extra))]))
    return output


def _reproduce(call: Call) -> int:
    """reproduce [PAPER or FILE ...] [out=DIR] [format=...] [dataset.path=FILE]

    Recompute papers' tables, each figure beside the printed one. A folder also gets the charts.
    """
    values = nested(call.values())
    check_keys(values, ["dataset", "literature"], [Execution, Output])
    output, execution = configure(Output, part(values, Output)), _real_run(values)
    literature = configure(View, part(values, View)).literature
    output.check([*map(Path, call.names), *literature])
    with progress_display() as progress:
        found = reproduce_papers(call.names, execution, literature, progress, values.get("dataset"))
    show(found.report(), output, call.stdout, folder_by_default=True)
    for entry in found.skipped:
        say(f"Skipped {entry.experiment}: {entry.reason}")
    return int(bool(found.failures))


def _report(call: Call) -> int:
    """report [KEY=VALUE[,VALUE] ...] [store=DIR] [columns=selector] [baseline=NAME] [format=...]

    Show the stored results that match. Nothing is computed.
    """
    if call.names:
        raise UserError(f'report takes KEY=VALUE, got "{call.names[0]}"')
    values = call.values()
    output, view = configure(Output, part(values, Output)), configure(View, part(values, View))
    output.check(view.literature)
    own = {name for cls in (Execution, Output, View) for name in options_of(cls)}
    filters = {key: value for key, value in values.items() if key not in own}
    root = execution_from(part(values, Execution)).store
    if root is None:
        raise UserError("report reads a store; give store=DIR")
    show(outcome_report(report(root, **filters), view), output, call.stdout)
    return 0


def _real_run(values: dict[str, Any]) -> Execution:
    execution = execution_from(part(values, Execution))
    if execution.dry_run:
        raise UserError("dry_run is for runs, sweeps and studies")
    return execution


COMMANDS: dict[str, Callable[[Call], int]] = {
    "reproduce": _reproduce,
    "report": _report,
    "describe": _describe,
}

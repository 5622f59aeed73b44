"""The commands that have a name. Each one's docstring is its `--help`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selbench.authoring.checks import check_plugin
from selbench.authoring.listing import plugins
from selbench.authoring.scaffold import new_plugin
from selbench.cli.app import input_files
from selbench.cli.terminal import progress_display, say, show
from selbench.commands.auditing import Claim, audit_claim
from selbench.commands.describing import description_of
from selbench.commands.exporting import splits_for
from selbench.commands.keywords import nested
from selbench.commands.reporting import report
from selbench.commands.reproducing import reproduce_papers
from selbench.config.composer import Composer
from selbench.config.schema import check_keys, experiment_part, is_run_wide, part
from selbench.config.study import load_study
from selbench.config.words import split_word
from selbench.contracts.options import configure, options_of
from selbench.errors import UserError, suggest
from selbench.experiments.experiment import experiment_from
from selbench.registry.catalogue import KINDS
from selbench.reports.forecast import forecast_report
from selbench.reports.outcome import View, outcome_report
from selbench.reports.study import Study
from selbench.reports.writing import Output, write_file
from selbench.running.execution import Execution, execution_from
from selbench.running.forecast import forecast
from selbench.running.runner import run_experiments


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


def _audit(call: Call) -> int:
    """audit claim=0.841 [the method, as for a run] [test_rows=N] [tries=N]

    Run the method as described many times, and say where the claim falls and what could give it.
    """
    values = call.composed([Claim])
    output, stated = _output_for(values, [Claim]), [split_word(word)[1] for word in call.words]
    with progress_display() as progress:
        found = audit_claim(values, stated, _real_run(values), progress)
    show(found.report(), output, call.stdout)
    return 0


def _study(call: Call) -> int:
    """study FILE [out=DIR] [format=...] [overrides for every cell]

    Run named methods x data sets. A folder gets the paper's tables, figures and references.
    """
    if len(call.names) != 1:
        raise UserError("study takes one file: selbench study FILE [out=DIR]")
    path = Path(call.names[0]).expanduser()
    words = [word for word in call.words if word not in call.names]
    plan = load_study(path, call.composer, [word for word in words if not is_run_wide(word)])
    values = plan.run_wide | nested(call.composer.values(list(filter(is_run_wide, words)), ()))
    execution = execution_from(part(values, Execution))
    output, view = configure(Output, part(values, Output)), configure(View, part(values, View))
    output.check([path, *input_files(plan.experiments), *view.literature])
    labels = dict.fromkeys(str(experiment.method_label) for experiment in plan.experiments)
    if view.baseline is not None and view.baseline not in labels:
        raise UserError(
            f'the baseline "{view.baseline}" is no method; {suggest(view.baseline, labels)}'
        )
    if execution.dry_run:
        show(
            forecast_report(forecast(plan.experiments, execution)),
            Output(output.format),
            call.stdout,
        )
        return 0
    with progress_display() as progress:
        outcome = run_experiments(plan.experiments, execution, progress=progress)
    report = Study(plan.title, plan.experiments, outcome, view).report()
    show(report, output, call.stdout, folder_by_default=True)
    return int(bool(outcome.failures))


def _splits(call: Call) -> int:
    """splits dataset=NAME [protocol=...] [seed=N] out=FILE.csv or out=DIR

    Export the splits. A folder gets splits.csv, and data.csv with the table as it was read.
    """
    values = call.composed()
    output, report = _output_for(values), splits_for(values).report()
    if output.out and output.is_folder(by_default=True):
        for name, content in report.files().items():
            write_file(output.out / name, content)
        say(f"Wrote {output.out}")
        output = Output(output.format)
    show(report, output, call.stdout)
    return 0


def _plugins(call: Call) -> int:
    """plugins list [KIND or NAME] | new NAME [kind=selector] | check NAME [OPTION=VALUE ...]

    List the components, write a plugin package to start from, or test a component.
    """
    action, *names = call.names or ["list"]
    values = nested(call.values())
    output, kind = configure(Output, part(values, Output)), values.pop("kind", None)
    if action == "list":
        check_keys(values, (), [Output])
        show(plugins(*names, *filter(None, [kind])).report(), output, call.stdout)
        return 0
    if action not in ("new", "check") or len(names) != 1:
        raise UserError("use: selbench plugins list, plugins new NAME or plugins check NAME")
    if action == "new":
        check_keys(values, ["out"], ())
        root = new_plugin(names[0], kind or "selector", output.out)
        say(f"Wrote {root}. Next: pip install -e ./{root} && selbench plugins check {names[0]}")
        return 0
    options = {key: value for key, value in values.items() if key not in options_of(Output)}
    for group in options.keys() & KINDS.keys():
        if isinstance(options[group], dict):
            kind, options = group, options.pop(group) | options
    checked = check_plugin(names[0], kind, **options)
    show(checked.report(), output, call.stdout)
    return int(not checked.passed)


def _real_run(values: dict[str, Any]) -> Execution:
    execution = execution_from(part(values, Execution))
    if execution.dry_run:
        raise UserError("dry_run is for runs, sweeps and studies")
    return execution


COMMANDS: dict[str, Callable[[Call], int]] = {
    "reproduce": _reproduce,
    "report": _report,
    "describe": _describe,
    "audit": _audit,
    "study": _study,
    "splits": _splits,
    "plugins": _plugins,
}

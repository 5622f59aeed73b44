"""study FILE [out=DIR] [format=...] [overrides for every cell]

Run named methods x data sets. A folder gets the paper's tables, figures and references.
"""

from pathlib import Path

from selbench.cli.call import Call
from selbench.cli.progress import progress_display
from selbench.cli.terminal import show
from selbench.commands.keywords import nested
from selbench.config.schema import is_run_wide, part
from selbench.config.study import load_study
from selbench.contracts.options import configure
from selbench.errors import UserError, suggest
from selbench.experiments.experiment import input_files
from selbench.reports.forecast import forecast_report
from selbench.reports.study import Study
from selbench.reports.view import View
from selbench.reports.writing import Output
from selbench.running.execution import Execution, execution_from
from selbench.running.forecast import forecast
from selbench.running.runner import run_experiments


def run(call: Call) -> int:
    if len(call.names) != 1:
        raise UserError("study takes one file: selbench study FILE [out=DIR]")
    path = Path(call.names[0]).expanduser()
    words = [word for word in call.words if word not in call.names]
    plan = load_study(path, call.composer, [word for word in words if not is_run_wide(word)])
    values = plan.run_wide | nested(call.composer.values(list(filter(is_run_wide, words))))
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

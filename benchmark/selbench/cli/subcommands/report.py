"""report [KEY=VALUE[,VALUE] ...] [store=DIR] [columns=selector] [baseline=NAME] [format=...]

Show the stored results that match. Nothing is computed.
"""

from selbench.cli.call import Call
from selbench.cli.terminal import show
from selbench.commands.reporting import report
from selbench.config.schema import part
from selbench.contracts.options import configure, options_of
from selbench.errors import UserError
from selbench.reports.outcome import outcome_report
from selbench.reports.view import View
from selbench.reports.writing import Output
from selbench.running.execution import Execution, execution_from


def run(call: Call) -> int:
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

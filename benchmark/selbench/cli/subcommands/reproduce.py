"""reproduce [PAPER or FILE ...] [out=DIR] [format=...] [dataset.path=FILE]

Recompute papers' tables, each figure beside the printed one. A folder also gets the charts.
"""

from pathlib import Path

from selbench.cli.call import Call
from selbench.cli.progress import progress_display
from selbench.cli.terminal import say, show
from selbench.commands.keywords import nested
from selbench.commands.reproducing import reproduce_papers
from selbench.config.schema import check_keys, part
from selbench.contracts.options import configure
from selbench.reports.view import View
from selbench.reports.writing import Output
from selbench.running.execution import Execution


def run(call: Call) -> int:
    values = nested(call.values())
    check_keys(values, ["dataset", "literature"], [Execution, Output])
    output, execution = configure(Output, part(values, Output)), call.execution_for(values)
    literature = configure(View, part(values, View)).literature
    output.check([*map(Path, call.names), *literature])
    with progress_display() as progress:
        found = reproduce_papers(call.names, execution, literature, progress, values.get("dataset"))
    show(found.report(), output, call.stdout, folder_by_default=True)
    for entry in found.skipped:
        say(f"Skipped {entry.experiment}: {entry.reason}")
    return int(bool(found.failures))

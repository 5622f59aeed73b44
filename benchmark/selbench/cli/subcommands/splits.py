"""splits dataset=NAME [protocol=...] [seed=N] out=FILE.csv or out=DIR

Export the splits. A folder gets splits.csv, and data.csv with the table as it was read.
"""

from selbench.cli.call import Call
from selbench.cli.terminal import say, show
from selbench.commands.exporting import splits_for
from selbench.reports.writing import Output, write_file


def run(call: Call) -> int:
    values = call.composed()
    output, report = call.output_for(values), splits_for(values).report()
    if output.out and output.is_folder(by_default=True):
        for name, content in report.files().items():
            write_file(output.out / name, content)
        say(f"Wrote {output.out}")
        output = Output(output.format)
    show(report, output, call.stdout)
    return 0

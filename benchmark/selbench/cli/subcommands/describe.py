"""describe dataset=NAME [dataset.OPTION=VALUE ...] [format=...]

Show how a data set is read: columns, kinds, missing cells, classes, and what was left out.
"""

from selbench.cli.call import Call
from selbench.cli.terminal import show
from selbench.commands.describing import description_of


def run(call: Call) -> int:
    values = call.composed()
    output = call.output_for(values)
    show(description_of(values).report(), output, call.stdout)
    return 0

"""audit claim=0.841 [the method, as for a run] [test_rows=N] [tries=N]

Run the method as described many times, and say where the claim falls and what could give it.
"""

from selbench.cli.call import Call
from selbench.cli.progress import progress_display
from selbench.cli.terminal import show
from selbench.commands.auditing import Claim, audit_claim
from selbench.config.words import split_word


def run(call: Call) -> int:
    values = call.composed([Claim])
    output, stated = call.output_for(values, [Claim]), [split_word(word)[1] for word in call.words]
    with progress_display() as progress:
        found = audit_claim(values, stated, call.execution_for(values), progress)
    show(found.report(), output, call.stdout)
    return 0

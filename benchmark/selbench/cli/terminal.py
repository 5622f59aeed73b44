"""Messages on standard error; results on standard output."""

import logging
import os
import sys
from typing import Any

from selbench.contracts.report import Report, printable
from selbench.errors import ExperimentFailed, StoreError, UserError
from selbench.reports.writing import Output, deliver

USERS_ERRORS = (UserError, StoreError, ExperimentFailed, BrokenPipeError)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def complain(error: Exception) -> int:
    """Show one of `USERS_ERRORS`, and return the exit status that goes with it."""
    if isinstance(error, BrokenPipeError):
        # The reader of our output has had enough. Python must not try to flush it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 0
    say(f"selbench: {error}")
    return 2 if isinstance(error, UserError) else 1


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def show(report: Report, output: Output, stdout: Any, folder_by_default: bool = False) -> None:
    if deliver(report, output, folder_by_default):
        stdout.write(output.chosen().render(report, stdout.isatty()))
        stdout.flush()
    for path in filter(None, (output.out, output.figures)):
        say(f"Wrote {path}")

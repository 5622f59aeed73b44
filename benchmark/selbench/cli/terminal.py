"""Messages on standard error, results on standard output, and the exit status."""

import logging
import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from selbench.api.blocks import Report, printable
from selbench.api.errors import ExperimentFailed, StoreError, UserError
from selbench.commands.request import Request
from selbench.display.writing import Output

if TYPE_CHECKING:
    from selbench.execution.runner import Launch, Progress


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class Terminal:
    """A request's `Console`, and the `Runner` of Hydra's jobs. `status` is the exit status."""

    def __init__(self, stdout: Any) -> None:
        self.stdout, self.status = stdout, 0

    def __getstate__(self) -> dict[str, Any]:
        # A stock launcher under a stock sweeper sends this object to other processes.
        return {"stdout": None, "status": 0}

    def show(self, report: Report, output: Output) -> None:
        stdout = self.stdout or sys.stdout
        stdout.write(output.chosen().render(report, stdout.isatty()))
        stdout.flush()

    def say(self, message: str) -> None:
        say(message)

    def progress(self) -> AbstractContextManager["Progress"]:
        from selbench.cli.progress import progress_display

        return progress_display()

    def run(
        self, jobs: Sequence[Mapping[str, Any]], globbed: Collection[str], launch: "Launch | None"
    ) -> float | None:
        from selbench.commands.run import perform

        answer = perform(Request(console=self), jobs, globbed, launch)
        self.note_failures(answer)
        results = getattr(answer, "results", None)
        return float(results[0].score.mean) if results else None

    def note_failures(self, answer: Any) -> None:
        if getattr(answer, "failures", None):
            self.status = max(self.status, 1)

    @contextmanager
    def complaining(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            # The reader of our output has had enough. Python must not try to flush it at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        except (UserError, StoreError, ExperimentFailed) as error:
            say(f"selbench: {error}")
            self.status = max(self.status, 2 if isinstance(error, UserError) else 1)

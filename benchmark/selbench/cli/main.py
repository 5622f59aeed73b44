"""The entry point: read the arguments, run a command, and turn errors into exit statuses."""

import atexit
import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any

from selbench.cli.call import Call
from selbench.cli.subcommands import NAMES
from selbench.cli.terminal import USERS_ERRORS, MessageHandler, complain, say
from selbench.errors import UserError, suggest


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0, or 1 if an experiment failed, or 2 for bad input."""
    stdout, log, handler = sys.stdout, logging.getLogger("selbench"), MessageHandler()
    if argv is None:
        _own_the_process()
    log.addHandler(handler)
    try:
        # What a plugin prints must not end up among the results.
        with redirect_stdout(sys.stderr):
            return _dispatch(sys.argv[1:] if argv is None else list(argv), stdout)
    except USERS_ERRORS as error:
        return complain(error)
    except KeyboardInterrupt:
        say("selbench: interrupted. The same command goes on from the finished folds.")
        return 130
    finally:
        log.removeHandler(handler)


def _own_the_process() -> None:
    # Imports make many objects and no garbage. Searching them for it is a tenth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Helper processes must not import from the current folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    # A batch system ends a job with SIGTERM. It should stop the workers as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stream: Any = sys.stdout
    stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _dispatch(argv: list[str], stdout: Any) -> int:
    if argv and argv[0] in NAMES and not any(word.startswith("-") for word in argv):
        return _named(argv[0], Call(argv[1:], stdout), False)
    from selbench.cli.hydra_flags import dispatch

    return dispatch(argv, stdout, _named)


def _named(name: str, call: Call, only_help: bool) -> int:
    if name not in NAMES:
        raise UserError(f'there is no command "{name}"; {suggest(name, NAMES)}')
    command = import_module(f"selbench.cli.subcommands.{name}")
    if only_help:
        print(f"selbench {command.__doc__}", file=call.stdout)
        return 0
    return int(command.run(call))

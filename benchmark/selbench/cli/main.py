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

from selbench.api.errors import UserError, suggest
from selbench.cli.terminal import MessageHandler, Terminal, say
from selbench.commands import NAMES
from selbench.commands.request import Request
from selbench.config.schema import Folders


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0, or 1 if an experiment failed, or 2 for bad input."""
    terminal, log, handler = Terminal(sys.stdout), logging.getLogger("selbench"), MessageHandler()
    if argv is None:
        _own_the_process()
    log.addHandler(handler)
    try:
        # What a plugin prints must not end up among the results.
        with redirect_stdout(sys.stderr), terminal.complaining():
            _dispatch(sys.argv[1:] if argv is None else list(argv), terminal)
        return terminal.status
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


def _dispatch(argv: list[str], terminal: Terminal) -> None:
    if argv and argv[0] in NAMES and not any(word.startswith("-") for word in argv):
        _perform(argv[0], argv[1:], terminal, Folders())
        return
    from selbench.config.flags import CommandLine

    line = CommandLine(argv, terminal.stdout)
    if line.command is None:
        line.run(terminal)
    elif line.wants_help:
        print(f"selbench {_command(line.command).__doc__}", file=terminal.stdout)
    else:
        _perform(line.command, line.words, terminal, line.folders)


def _perform(name: str, arguments: list[str], terminal: Terminal, folders: Folders) -> None:
    names = [word for word in arguments if "=" not in word]
    words = [word for word in arguments if "=" in word]
    request = Request(names, words, console=terminal, folders=folders)
    terminal.note_failures(_command(name).perform(request))


def _command(name: str) -> Any:
    if name not in NAMES:
        raise UserError(f'there is no command "{name}"; {suggest(name, NAMES)}')
    return import_module(f"selbench.commands.{name}")

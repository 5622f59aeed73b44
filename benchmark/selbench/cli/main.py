"""The entry point. It imports next to nothing before it is ready for Ctrl-C."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import Any

from selbench.cli.interrupts import STATUS, Interrupts

# How many new objects the garbage collector waits for.
_OBJECTS_AT_START, _OBJECTS_LATER = 200_000, 50_000


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0, or 1 if an experiment failed, or 2 for bad input, or 130 if interrupted."""
    interrupts = Interrupts()
    try:
        if argv is None:
            interrupts.take_over()
            _own_the_process()
        from selbench.cli.dispatch import dispatch

        status = dispatch(sys.argv[1:] if argv is None else list(argv))
        if not interrupts.seen:
            return status
    except BaseException as error:
        if not (interrupts.seen or isinstance(error, KeyboardInterrupt)):
            raise
    finally:
        interrupts.hand_back()
    interrupts.announce()
    return STATUS


def _own_the_process() -> None:
    # Imports make many objects and no garbage. Searching them for it is a tenth of a short run.
    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_LATER))
    atexit.register(gc.freeze)
    # Helper processes must not import from the current folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    stream: Any = sys.stdout
    if stream is not None:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")

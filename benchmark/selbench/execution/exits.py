"""Outside code in the main process must not end it as if all had gone well."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from selbench.api.errors import ExperimentFailed

_EXIT = os._exit


@contextmanager
def no_silent_exit() -> Iterator[None]:
    """Turn `os._exit` and a successful `sys.exit` into errors, and C's `exit` into status 1."""
    before, process = os._exit, os.getpid()

    def refuse(status: int) -> NoReturn:
        # This is how a fork properly ends.
        if os.getpid() != process:
            _EXIT(status)
        raise ExperimentFailed(f"a plugin or a library called os._exit({status})")

    os._exit = refuse
    try:
        with _failing_c_exit(process):
            yield
    except SystemExit as ending:
        if ending.code or os.getpid() != process:
            raise
        raise ExperimentFailed("a plugin or a library called sys.exit()") from ending
    finally:
        os._exit = before


@contextmanager
def _failing_c_exit(process: int) -> Iterator[None]:
    """Fortran's STOP ends this way too. Only glibc is known to let a handler be taken back."""
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    if libc is None or not hasattr(libc, "gnu_get_libc_version"):
        yield
        return
    is_armed = True

    def on_exit(_: object) -> None:
        if is_armed and os.getpid() == process:
            os.write(2, b"selbench: compiled code of a plugin or a library ended the process\n")
            _EXIT(1)

    handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(on_exit)
    owner = ctypes.c_void_p(id(handler))
    libc["__cxa_atexit"](handler, None, owner)
    try:
        yield
    finally:
        is_armed = False
        libc["__cxa_finalize"](owner)

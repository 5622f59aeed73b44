"""Ctrl-C and SIGTERM end a command with one line, wherever they strike."""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn

STATUS = 130
_MESSAGE = "selbench: interrupted. The same command goes on from the finished folds.\n"
_SHOW_CURSOR = "\x1b[?25h"
_GRACE_SECONDS = 5
# While plugins run, `os._exit` is replaced.
_EXIT = os._exit


class Interrupts:
    """`seen` says that one came: a library may swallow `KeyboardInterrupt`, or replace it."""

    def __init__(self) -> None:
        self.seen = self._announced = False
        self._signals: list[int] = []

    def take_over(self) -> None:
        # A batch system ends a job with SIGTERM. A shell shields a background job from Ctrl-C.
        numbers = (signal.SIGINT, signal.SIGTERM)
        self._signals = [n for n in numbers if signal.getsignal(n) != signal.SIG_IGN]
        for number in self._signals:
            signal.signal(number, self._on_signal)
        sys.unraisablehook = self._on_unraisable

    def hand_back(self) -> None:
        """While Python shuts down, a signal should just end it."""
        for number in self._signals:
            signal.signal(number, signal.SIG_DFL)

    def announce(self) -> None:
        if not self._announced:
            self._announced = True
            # A signal may come in the middle of a print, which then holds the stream's lock.
            with suppress(OSError, RuntimeError):
                sys.stderr.write(_MESSAGE)
                sys.stderr.flush()

    def _on_signal(self, *_: object) -> None:
        if self.seen:
            self._leave()
        self.seen = True
        deadline = threading.Timer(_GRACE_SECONDS, self._leave)
        deadline.daemon = True
        deadline.start()
        raise KeyboardInterrupt

    def _on_unraisable(self, event: Any) -> None:
        """In a finaliser or a callback from C, the exception has nowhere to go."""
        if self.seen:
            self._leave()
        sys.__unraisablehook__(event)

    def _leave(self) -> NoReturn:
        """The store is safe at any moment, and the workers follow."""
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR.encode())
        self.announce()
        _EXIT(STATUS)

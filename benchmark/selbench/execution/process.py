"""A child process that answers calls over its pipes, and ends when they close.

Process pools will not do here. Their children print a traceback if they are interrupted or
orphaned while they start, and do not notice that their parent has gone.
"""

import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import cloudpickle

_IDLE_SECONDS = 60
_ENVIRONMENT = {
    # Folds are what runs in parallel, so the libraries inside a fold get one thread each.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
    # Keeps the current folder off the import path.
    "PYTHONSAFEPATH": "1",
}
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Whatever the child prints before this line is no answer.
_READY = b"selbench worker ready\n"


class Died(Exception):
    """The process ended before it answered. The message says how."""


class Process:
    """Only `kill` and `close` may be called from another thread than the one that calls it."""

    def __init__(self) -> None:
        with _deaf_to_ctrl_c():
            self._child: Any = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ENVIRONMENT,
                # On Windows, this is what keeps Ctrl-C away.
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        self._is_ready = self._is_late = False

    @property
    def is_alive(self) -> bool:
        return not self._is_late and self._child.poll() is None

    def call(
        self, function: Callable[..., Any], *arguments: Any, seconds: float | None = None
    ) -> Any:
        """Return what the function returns. Raise `Died`, `TimeoutError` or `RuntimeError`."""
        message = cloudpickle.dumps((function, arguments))
        timer = threading.Timer(seconds or 0, self._time_out)
        if seconds is not None:
            timer.start()
        try:
            value, error = pickle.loads(self._exchange(message))
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
        if error is not None:
            raise error
        return value

    def kill(self) -> None:
        """End the process, and the programs that it has started."""
        import psutil

        family = []
        if self._child.poll() is None:
            with suppress(psutil.Error):
                family = psutil.Process(self._child.pid).children(recursive=True)
        self._child.kill()
        for member in family:
            with suppress(psutil.Error):
                member.kill()

    def close(self) -> None:
        self.kill()
        self._child.wait()
        for pipe in (self._child.stdin, self._child.stdout):
            with suppress(OSError):
                pipe.close()

    def _exchange(self, message: bytes) -> bytes:
        try:
            while not self._is_ready:
                self._is_ready = next(self._child.stdout).endswith(_READY)
            _send(self._child.stdin, message)
            return _receive(self._child.stdout)
        except (OSError, EOFError, StopIteration):
            self.close()
        if self._is_late:
            raise TimeoutError("it gave no answer in time")
        status = self._child.returncode
        raise Died(f"exit status {status}" if status >= 0 else signal.strsignal(-status))

    def _time_out(self) -> None:
        self._is_late = True
        self.kill()


def serve() -> None:
    """Be the child: answer calls until the parent goes, or none comes for a while."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.enable()
    del sys.argv[1:]
    requests, answers = _private_pipes()
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    with suppress(OSError, queue.Empty):
        answers.write(_READY)
        answers.flush()
        while True:
            _send(answers, _answer(waiting.get(timeout=_IDLE_SECONDS)))
    os._exit(0)


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes out of a plugin's way: it reads nothing, and what it prints is a message."""
    requests, answers = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        # A fork that kept the pipe open would hide this process's death from the parent.
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, answers))
    return os.fdopen(requests, "rb"), os.fdopen(answers, "wb")


def _listen(requests: IO[bytes], waiting: queue.SimpleQueue[bytes]) -> None:
    """Every system closes a dead parent's pipe, so this also ends an orphan in mid-call."""
    try:
        while True:
            waiting.put(_receive(requests))
    finally:
        os._exit(1)


def _answer(message: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(message)
        return bytes(cloudpickle.dumps((function(*arguments), None)))
    except BaseException as error:
        return pickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    if not message or len(message) < size:
        raise EOFError
    return message


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C is the parent's to handle. A child inherits the mask, so it holds from the start."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

"""One worker process for each calling thread, so that a crash or a time-out names one task."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any

from selbench.execution.task import Answer, compute_pickled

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


class Workers:
    """Each thread that calls `compute` gets a process of its own, replaced when it dies."""

    def __init__(self) -> None:
        self._executors: dict[int, Any] = {}
        self._lock = threading.Lock()
        self._closed = False

    def compute(self, payload: bytes, time_limit: float | None) -> Answer:
        """Do a pickled task. If the process dies, try once more: it may have been killed."""
        for _ in range(2):
            try:
                return self._attempt(payload, time_limit)
            except TimeoutError:
                self._discard(threading.get_ident())
                return Answer(error=f"a fold took over the time_limit of {time_limit:g} s")
            except BrokenExecutor as error:
                self._discard(threading.get_ident())
                details = str(error)
        return Answer(error="the worker died twice: a crash, or too little memory", details=details)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.stop_all()

    def stop_all(self) -> None:
        for thread in list(self._executors):
            self._discard(thread)

    def _attempt(self, payload: bytes, time_limit: float | None) -> Answer:
        if time_limit is not None:
            self.submit(compute_pickled, payload, True).result()
        answer: Answer = self.submit(compute_pickled, payload).result(time_limit)
        return answer

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Start a call in the calling thread's process, and return its future."""
        thread = threading.get_ident()
        with self._lock:
            # Under the lock: two threads that import loky at once can meet it half made.
            from loky import ProcessPoolExecutor
            from loky.backend.context import LokyContext

            if self._closed:
                raise RuntimeError("the run has ended")
            if thread not in self._executors:
                self._executors[thread] = ProcessPoolExecutor(
                    max_workers=1,
                    # By name, it could get the context of the copy of loky inside joblib.
                    context=LokyContext(),
                    timeout=_IDLE_SECONDS,
                    initializer=_start,
                    initargs=(os.getpid(),),
                    env=_ENVIRONMENT,
                )
            return self._executors[thread].submit(function, *arguments)

    def _discard(self, thread: int) -> None:
        if (executor := self._executors.pop(thread, None)) is not None:
            executor.shutdown(kill_workers=True)


ON_CLUSTER = Workers()


def compute_on_cluster(payload: bytes, time_limit: float | None) -> Answer:
    """Do a task on a Dask worker, in a child process that can crash or be stopped alone."""
    # Dask marks its workers as daemons, which may not have children. Ours follow their parent.
    multiprocessing.current_process().daemon = False
    return ON_CLUSTER.compute(payload, time_limit)


def _start(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Standard output is for results; what a plugin prints is a message.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)

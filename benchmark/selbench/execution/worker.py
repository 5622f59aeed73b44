"""One worker process for each calling thread, so that a crash or a time-out names one task."""

import threading
from dataclasses import dataclass

from selbench.execution.parcels import Cargo, hold
from selbench.execution.process import Died, Process
from selbench.execution.task import Answer, compute_pickled


@dataclass
class _Worker:
    """`token` is that of the data set which the process holds."""

    process: Process
    token: str | None = None

    def compute(self, payload: bytes, cargo: Cargo, time_limit: float | None) -> Answer:
        if self.token != cargo.token:
            self.token = None
            self.process.call(hold, cargo)
            self.token = cargo.token
        if time_limit is not None:
            self.process.call(compute_pickled, payload, True)
        answer: Answer = self.process.call(compute_pickled, payload, seconds=time_limit)
        return answer


class Workers:
    """Each thread that calls `compute` gets a process of its own, replaced when it dies."""

    def __init__(self) -> None:
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def compute(self, payload: bytes, cargo: Cargo, time_limit: float | None) -> Answer:
        """Do a packed task. If the process dies, try once more: it may have been killed."""
        for _ in range(2):
            try:
                return self._own_worker().compute(payload, cargo, time_limit)
            except TimeoutError:
                return Answer(error=f"a fold took over the time_limit of {time_limit:g} s")
            except Died as death:
                how = str(death)
        return Answer(error=f"the worker died twice ({how}): a crash, or too little memory")

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.stop_all()

    def stop_all(self) -> None:
        with self._lock:
            while self._workers:
                self._workers.popitem()[1].process.close()

    def _own_worker(self) -> _Worker:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise RuntimeError("the run has ended")
            if thread in self._workers and not self._workers[thread].process.is_alive:
                self._workers.pop(thread).process.close()
            if thread not in self._workers:
                self._workers[thread] = _Worker(Process())
            return self._workers[thread]


ON_CLUSTER = Workers()


def compute_on_cluster(payload: bytes, cargo: Cargo, time_limit: float | None) -> Answer:
    """Do a task on a Dask worker, in a child process that can crash or be stopped alone."""
    return ON_CLUSTER.compute(payload, cargo, time_limit)

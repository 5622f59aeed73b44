"""A pool whose tasks run on a Dask cluster."""

import logging
import threading
import time
import warnings
from collections import Counter
from concurrent.futures import Future, InvalidStateError
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from typing import Any

from selbench.api.errors import UserError
from selbench.execution.engines import Dask
from selbench.execution.parcels import Cargo, Packer
from selbench.execution.task import Answer, Task, error_line
from selbench.execution.worker import ON_CLUSTER, compute_on_cluster

log = logging.getLogger("selbench")

_SECONDS_BETWEEN_COUNTS = 1.0


class DaskPool:
    """`size` is that of a new cluster, which is made if the engine has no address."""

    def __init__(self, engine: Dask, size: int, time_limit: float | None) -> None:
        self._engine, self._time_limit = engine, time_limit
        with ExitStack() as stack:
            self._client = _connect(engine.address, size, stack)
            self._threads = self._count_threads()
            self._open = stack.pop_all()
        self._packer, self._uploaded = Packer(), lru_cache(maxsize=2)(self._upload)
        # Each task's worker, and Dask's own future: it forgets a task that nothing refers to.
        self._pending: dict[Future[Answer], tuple[str | None, Any]] = {}
        self._given_up: Answer | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def capacity(self) -> int:
        # Tasks go out even with no worker there: an adaptive cluster starts its workers for them.
        return 2 * sum(self._threads.values()) + 2

    def submit(self, task: Task, remaining: int) -> Future[Answer]:
        future: Future[Answer] = Future()
        if self._given_up:
            future.set_result(self._given_up)
            return future
        payload, cargo = self._packer.pack(task)
        arguments, worker = (payload, self._uploaded(cargo), self._time_limit), self._least_busy()
        # Left to itself, Dask would queue the tasks at the one worker that has their data.
        wish = {"workers": worker, "allow_other_workers": True} if worker else {}
        sent = self._client.submit(compute_on_cluster, *arguments, pure=False, **wish)
        self._pending[future] = worker, sent
        sent.add_done_callback(partial(self._collect, future))
        return future

    def close(self) -> None:
        self._closed.set()
        self._open.close()

    def _least_busy(self) -> str | None:
        threads = self._threads
        tasks = Counter(worker for worker, _ in self._pending.copy().values())
        return min(threads, key=lambda worker: tasks[worker] / threads[worker], default=None)

    def _upload(self, cargo: Cargo) -> Any:
        """As a task's result, unlike scattered data, it needs no worker yet and outlives any."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(Cargo, cargo.token, cargo.pickled, key=f"data-{cargo.token}")

    def _collect(self, future: Future[Answer], sent: Any) -> None:
        try:
            answer = sent.result()
        except Exception as error:
            answer = Answer(error=f"the cluster lost a fold: {error_line(error)}")
        self._settle(future, answer)

    def _settle(self, future: Future[Answer], answer: Answer) -> None:
        self._pending.pop(future, None)
        with suppress(InvalidStateError):
            future.set_result(answer)

    def _count_threads(self) -> dict[str, int]:
        try:
            return dict(self._client.nthreads())
        except Exception:
            # A scheduler that has gone offers no workers either.
            return {}

    def _watch(self) -> None:
        """Count the workers, which come and go, and give up once there has long been none."""
        place, wait = self._engine.address or "loopback", self._engine.wait
        last_seen, said = time.monotonic(), False
        while not self._closed.wait(_SECONDS_BETWEEN_COUNTS):
            self._threads = self._count_threads()
            if self._threads or self._closed.is_set():
                last_seen, said = time.monotonic(), False
            elif time.monotonic() - last_seen >= wait:
                self._given_up = Answer(
                    error=f"the Dask cluster at {place} had no workers for {wait:g} s; "
                    "start some, or give a longer engine.wait"
                )
                for future in list(self._pending):
                    self._settle(future, self._given_up)
            elif not said:
                log.warning("The Dask cluster at %s has no workers. Waiting %g s.", place, wait)
                said = True


def _connect(address: str | None, size: int, stack: ExitStack) -> Any:
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise UserError('engine=dask needs the dask extra: pip install ".[dask]"') from None
    cluster = address
    if address is None:
        stack.callback(ON_CLUSTER.stop_all)
        cluster = stack.enter_context(
            LocalCluster(
                n_workers=size,
                threads_per_worker=1,
                # Each worker hands its tasks to a child process anyway.
                processes=False,
                protocol="tcp://",
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
        )
    try:
        return stack.enter_context(Client(cluster, set_as_default=False, timeout=10))
    except (OSError, ValueError) as error:
        raise UserError(f"no Dask scheduler answers at engine.address={address}") from error

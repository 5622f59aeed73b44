"""Where tasks run."""

import logging
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import Any, Protocol

from selbench.api.components import offers, trait
from selbench.api.errors import UserError
from selbench.execution.engines import Dask, Execution
from selbench.execution.task import Answer, Task, compute, warm_up
from selbench.execution.worker import ON_CLUSTER, Workers, compute_on_cluster

# Starting workers takes about a second, so less work than this is done without them.
_WORTH_A_POOL_SECONDS = 1.5
_SMALL_CELLS = 500_000


class Pool(Protocol):
    @property
    def capacity(self) -> int:
        """How many tasks should be under way at once."""

    def submit(self, task: Task, remaining: int) -> Future[Answer]:
        """Start a task, one of `remaining` that have not been started."""

    def close(self) -> None:
        """Stop every worker."""


def open_pool(execution: Execution) -> Pool:
    if isinstance(execution.engine, Dask):
        return _DaskPool(execution.engine.address, execution.workers, execution.time_limit)
    return _LocalPool(execution.workers, execution.time_limit)


def usable_cores() -> int:
    """Count the cores that affinity and a container's CPU limit leave to this process."""
    from loky import cpu_count

    return int(cpu_count())


class _LocalPool:
    def __init__(self, workers: int | None, time_limit: float | None) -> None:
        self._size, self._time_limit = workers, time_limit
        self._workers = Workers()
        self._threads: ThreadPoolExecutor | None = None
        self._done_here, self._seconds_here = 0, 0.0
        self.capacity = 1

    def submit(self, task: Task, remaining: int) -> Future[Answer]:
        if self._threads is None and not self._stays_here(task, remaining):
            size = self._size or usable_cores()
            # One task waits behind each worker, so none idles while a result is stored.
            self._threads, self.capacity = ThreadPoolExecutor(size), 2 * size
        if self._threads is not None:
            return self._threads.submit(self._workers.compute, _pickled(task), self._time_limit)
        answer = _compute_here(task)
        self._done_here += 1
        self._seconds_here += answer.seconds
        future: Future[Answer] = Future()
        future.set_result(answer)
        return future

    def close(self) -> None:
        self._workers.close()
        if self._threads is not None:
            self._threads.shutdown(cancel_futures=True)

    def _stays_here(self, task: Task, remaining: int) -> bool:
        if self._time_limit is not None:
            return False
        if self._size == 1 or remaining == 1:
            return True
        pace = self._seconds_here / max(self._done_here, 1)
        if _is_quick(task) and pace * remaining < _WORTH_A_POOL_SECONDS:
            return True
        self._size = self._size or usable_cores()
        return self._size == 1


class _DaskPool:
    def __init__(self, address: str | None, workers: int | None, time_limit: float | None) -> None:
        try:
            from distributed import Client, LocalCluster
        except ImportError:
            raise UserError('engine=dask needs the dask extra: pip install ".[dask]"') from None
        self._time_limit = time_limit
        self._open = ExitStack()
        cluster = address
        if address is None:
            self._open.callback(ON_CLUSTER.stop_all)
            cluster = self._open.enter_context(
                LocalCluster(
                    n_workers=workers or usable_cores(),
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
            self._client = self._open.enter_context(
                Client(cluster, set_as_default=False, timeout=10)
            )
        except (OSError, ValueError) as error:
            raise UserError(f"no Dask scheduler answers at engine.address={address}") from error
        self._executor = self._client.get_executor(pure=False)
        self._counted, self._threads = 0.0, 0

    @property
    def capacity(self) -> int:
        # Workers of a batch system come and go, so they are counted again now and then.
        if time.monotonic() > self._counted + 2:
            self._counted, self._threads = time.monotonic(), sum(self._client.nthreads().values())
        return 2 * self._threads + 2

    def submit(self, task: Task, remaining: int) -> Future[Answer]:
        future: Future[Answer] = self._executor.submit(
            compute_on_cluster, _pickled(task), self._time_limit
        )
        return future

    def close(self) -> None:
        self._open.close()


def _is_quick(task: Task) -> bool:
    method = task.method
    searches = method.searches and task.search is None
    cells = task.dataset.X.size * (task.dataset.n_features if searches else 1)
    return (
        all(trait(component, "quick") for component in method.components)
        and (not searches or offers(method.searcher.classifier, "batch"))
        and not method.grid
        and cells <= _SMALL_CELLS
    )


def _compute_here(task: Task) -> Answer:
    # Only loaded libraries can be limited. If loading fails, compute() reports it.
    with suppress(Exception):
        warm_up(task.method)
    with _thread_pools(len(sys.modules)).limit(limits=1):
        return compute(task)


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _pickled(task: Task) -> bytes:
    import cloudpickle

    return bytes(cloudpickle.dumps(task))

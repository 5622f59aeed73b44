"""numba kernels that compile once, say so, and are cached where the install allows."""

import logging
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger("selbench")

_SILENT_SECONDS, _WAIT_SECONDS = 3.0, 20.0
_STUCK_LOCKS: set[Path] = set()


def kernel(function: F) -> F:
    """Compile a function that Python calls. A read-only install uses the user's cache folder."""
    from numba import njit

    from selbench.api.kernel_cache import LoadOnlyCache

    # numba notices an edit to the function's own file, but not to the steps that it imports.
    function.__qualname__ += f"_{_steps_digest(function)}"
    compiled = njit(nogil=True, error_model="numpy")(function)
    # With no writable folder at all, each process compiles for itself.
    with suppress(RuntimeError):
        if function.__module__.startswith("selbench_plugins."):
            compiled._cache = LoadOnlyCache(function)
        else:
            compiled.enable_caching()
    return cast(F, compiled)


def kernel_step(function: F) -> F:
    """Compile a part of a kernel. It may not allocate, which spares it all reference counting."""
    from numba import njit

    options = {
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "_nrt": False,
        "forceinline": True,
    }
    return cast(F, njit(error_model="numpy", **options)(function))


@contextmanager
def first_use(name: str, compiled: Any) -> Iterator[None]:
    """Wrap a kernel's first call: one process compiles and announces it, and the others wait."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                log.warning("Compiling %s. This takes some seconds, once.", name)
            self.said = True

        def on_end(self, _: object) -> None:
            pass

    with ExitStack() as stack:
        if compiled.stats.cache_path and not _is_cached(compiled):
            # One for each module, so that workers can compile different kernels at once.
            lock = f"{compiled.py_func.__module__}.lock"
            _take_turn(name, Path(compiled.stats.cache_path, lock), stack)
        stack.enter_context(event.install_listener("numba:compile", Announcer()))
        yield


def _take_turn(name: str, path: Path, stack: ExitStack) -> None:
    """Hold the lock until `stack` closes, if it can be had. It only spares compiling twice."""
    from filelock import FileLock, Timeout

    if path in _STUCK_LOCKS:
        return
    lock = FileLock(path)
    try:
        try:
            stack.enter_context(lock.acquire(timeout=_SILENT_SECONDS))
        except Timeout:
            log.warning(
                "Waiting up to %g s for another process to compile %s.", _WAIT_SECONDS, name
            )
            stack.enter_context(lock.acquire(timeout=_WAIT_SECONDS))
    except (OSError, NotImplementedError):
        # Time ran out, or the file system has no locks.
        _STUCK_LOCKS.add(path)


def _steps_digest(function: Callable[..., Any]) -> str:
    package = function.__module__.partition(".")[0]
    own: set[str] = set()
    waiting = [function.__globals__]
    while waiting:
        for value in waiting.pop().values():
            name = str(getattr(value, "__module__", ""))
            if name.startswith(f"{package}.") and name in sys.modules and name not in own:
                own.add(name)
                waiting.append(vars(sys.modules[name]))
    own.discard(function.__module__)
    sources = b"".join(Path(str(sys.modules[name].__file__)).read_bytes() for name in sorted(own))
    return f"{zlib.crc32(sources):08x}"


def _is_cached(compiled: Any) -> bool:
    source = Path(compiled.py_func.__code__.co_filename)
    indexes = Path(compiled.stats.cache_path).glob(
        f"{source.stem}.{compiled.py_func.__qualname__}-*.nbc"
    )
    return any(index.stat().st_mtime >= source.stat().st_mtime for index in indexes)

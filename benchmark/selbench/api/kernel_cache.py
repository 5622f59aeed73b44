"""Loading a compiled kernel without making the compiler ready."""

from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class LoadOnlyCache(FunctionCache):  # type: ignore[misc]
    """numba would first load all that it can compile, which is a third of a short command.

    Only its runtime is started here. That does for a kernel of numbers and arrays, and not for one
    that hashes or runs in parallel. Compiling, if it comes to that, loads the rest.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

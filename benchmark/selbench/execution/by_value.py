"""Sending the user's code itself to a worker, instead of its name."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, lru_cache
from typing import Any

from selbench.pipeline.method import Method
from selbench.plan.keys.code import Code


def pickled_as_loaded(method: Method, code: Code) -> bytes:
    """Pickle a method with the user's modules by value, or return nothing if they cannot be."""
    import cloudpickle

    names = code.own.intersection(sys.modules) - cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack, suppress(Exception):
        for name in names:
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        return bytes(cloudpickle.dumps(method))
    return b""


def allow_cached_functions() -> None:
    """cloudpickle sends a `functools.cache` by name, even from a module that no worker has."""
    import cloudpickle

    cloudpickle.Pickler.dispatch_table[type(cache(print))] = _reduced


def _reduced(cached: Any) -> Any:
    import cloudpickle

    if cached.__module__ not in {"__main__", *cloudpickle.list_registry_pickle_by_value()}:
        return cached.__reduce__()
    return _cached, (cached.__wrapped__, cached.cache_parameters())


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)

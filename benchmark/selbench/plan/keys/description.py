"""A hash of live objects that differs whenever they could behave differently.

It follows every reference, as pickle would, but goes on into the user's own classes and functions:
their bytecode, closures, defaults and the globals that they use. Installed code is only named.
"""

import copyreg
import dataclasses
import hashlib
import inspect
import os
import random
import sys
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from selbench.api.components import trait
from selbench.api.options import values_of
from selbench.plan.keys.bytecode import Import, read_code
from selbench.plan.keys.origins import Origin, origin_of, package_of
from selbench.plan.versions import digest

# What Python and pickle note on a class or a module, and what only documents it.
_BOOKKEEPING = frozenset(
    """__doc__ __module__ __dict__ __weakref__ __slotnames__ __firstlineno__ __static_attributes__
    __annotations__ __annotate_func__ __annotations_cache__ __dataclass_fields__
    __dataclass_params__ __orig_bases__ __parameters__ __abstractmethods__ _abc_impl __builtins__
    __cached__ __file__ __loader__ __name__ __package__ __path__ __spec__
    __warningregistry__""".split()  # noqa: SIM905
)
# The flag of a type that cannot be changed, which only C code can make.
_BUILT_IN_C = 1 << 8
_ANY_GLOBAL = frozenset({"globals", "eval", "exec"})
# Their state decides nothing: the generators are seeded for each fold.
_STATELESS = (type(threading.Lock()), type(threading.RLock()), type(os.environ))
_GLOBAL_GENERATORS = (random.random.__self__, np.random.random.__self__)  # type: ignore[attr-defined]


@dataclass
class References:
    """What a description only names.

    `installed` are modules of selbench or of an installed plugin, and `own` those of the user.
    `functions` are the user's, by module and name; `names` are the globals and attributes that
    they use. `paths` come from options. `texts` are all strings, which may name a file, a module
    or a variable of the environment. `kernels` are numba's. `opaque` are types whose state cannot
    be read.
    """

    installed: set[str] = field(default_factory=set)
    libraries: set[str] = field(default_factory=set)
    own: set[str] = field(default_factory=set)
    functions: set[tuple[str, str]] = field(default_factory=set)
    imports: set[Import] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    paths: list[Path] = field(default_factory=list)
    kernels: list[Any] = field(default_factory=list)
    opaque: set[str] = field(default_factory=set)


class Describer:
    """Call it with any value, for JSON data. `found` gathers the references of all calls."""

    def __init__(self) -> None:
        self.found = References()
        self._seen: dict[int, tuple[Any, str]] = {}
        self._depth = 0
        self._in_code = False

    def __call__(self, value: Any) -> Any:
        cls = type(value)
        if value is None or cls in (bool, int, float):
            return value
        if cls is str:
            self.found.texts.add(value)
            return [value]
        if cls in (tuple, list):
            return [cls.__name__, *map(self, value)]
        if isinstance(value, Path):
            return self._path(value)
        if id(value) not in self._seen:
            # Holding the value keeps its id from being given to another.
            self._seen[id(value)] = value, f"the object {self._depth} deep"
            self._depth += 1
            try:
                described = digest(self._parts(value))
            except Exception:
                self.found.opaque.add(cls.__qualname__)
                described = "opaque"
            self._depth -= 1
            self._seen[id(value)] = value, described
        return self._seen[id(value)][1]

    def code(self, value: Any) -> Any:
        """Describe what code refers to. A path there is a constant, and not a declared input."""
        before, self._in_code = self._in_code, True
        try:
            return self(value)
        finally:
            self._in_code = before

    def _path(self, path: Path) -> Any:
        if self._in_code:
            return ["path", self(str(path))]
        self.found.paths.append(path)
        return ["path", len(self.found.paths)]

    def _parts(self, value: Any) -> Any:
        cls: type = type(value)
        if cls in (bytes, bytearray):
            return hashlib.sha256(value).hexdigest()
        if cls is np.ndarray and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        if cls in (dict, MappingProxyType):
            return ["dict", *([self(key), self(item)] for key, item in value.items())]
        if cls in (set, frozenset):
            return ["set", *sorted(digest(self(item)) for item in sorted(value, key=str))]
        if isinstance(value, ModuleType):
            return self._module(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):
            return read_code(value).digest
        return [self(cls), self._state(value)]

    def _meet(self, module: str) -> Origin:
        origin = origin_of(module)
        if origin is Origin.OWN:
            self.found.own.add(module)
        elif origin is Origin.LIBRARY:
            self.found.libraries.add(package_of(module))
        elif origin is Origin.SELBENCH and module != "selbench":
            self.found.installed.add(module)
        return origin

    def _namespace(self, members: Mapping[str, Any]) -> Any:
        names = sorted(members.keys() - _BOOKKEEPING)
        return [[name, self.code(members[name])] for name in names]

    def _module(self, module: ModuleType) -> Any:
        if self._meet(module.__name__) is not Origin.OWN:
            return module.__name__
        members = dict(vars(module))
        for name, member in vars(module).items():
            # A package gains its submodules only as something imports them.
            if isinstance(member, ModuleType) and member.__name__ == f"{module.__name__}.{name}":
                self.found.imports.add((member.__name__, ""))
                del members[name]
        return self._namespace(members)

    def _class(self, cls: type) -> Any:
        if cls.__flags__ & _BUILT_IN_C and not _has_file(cls.__module__):
            # Cython's own types, for one, name no real module.
            return cls.__qualname__
        if self._meet(cls.__module__) is not Origin.OWN:
            return [cls.__module__, cls.__qualname__]
        return [cls.__qualname__, self(type(cls)), self(cls.__bases__), self._namespace(vars(cls))]

    def _function(self, function: FunctionType) -> Any:
        name, scope = function.__qualname__, function.__globals__
        home = function.__module__ or "builtins"
        is_public = _taken(sys.modules.get(home), name.split(".")) is function
        if self._meet(home) is not Origin.OWN and is_public:
            return [home, name]
        # A decorator's wrapper goes by the name of what it wraps, but has its own module's globals.
        module, reading = scope.get("__name__", home), read_code(function.__code__)
        cells = [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
        held = [*cells, function.__defaults__, function.__kwdefaults__]
        parts = [name, reading.digest, self.code(held), self._namespace(vars(function))]
        if self._meet(module) is not Origin.OWN:
            return parts
        self.found.functions.add((module, function.__code__.co_qualname.partition(".<")[0]))
        self.found.imports.update(reading.imports(scope.get("__package__")))
        self.found.names |= reading.names
        self.found.texts |= reading.texts
        used = [self._global(scope, *chain) for chain in reading.chains if chain[0] in scope]
        if _ANY_GLOBAL.intersection(chain[0] for chain in reading.chains):
            used.append(self._namespace(scope))
        return [parts, used]

    def _global(self, scope: Mapping[str, Any], name: str, *attributes: str) -> Any:
        value = scope[name]
        if name in ("__file__", "__name__", "__doc__"):
            # The module's own file is no input, or a comment in it would count.
            return value if name == "__file__" else None
        for attribute in attributes:
            if not isinstance(value, ModuleType) or self._meet(value.__name__) is Origin.PYTHON:
                break
            if origin_of(value.__name__) is Origin.LIBRARY or not hasattr(value, attribute):
                break
            value = getattr(value, attribute)
        return self.code(value)

    def _state(self, value: Any) -> Any:
        cls: type = type(value)
        if isinstance(value, _STATELESS) or any(value is shared for shared in _GLOBAL_GENERATORS):
            return None
        if cls in (staticmethod, classmethod):
            return self(value.__func__)
        if inspect.isgetsetdescriptor(value):
            return value.__name__
        if cls is property:
            return self([value.fget, value.fset])
        if cls is cached_property:
            return self(value.func)
        if package_of(cls.__module__) == "numba" and hasattr(value, "__wrapped__"):
            return self._kernel(value)
        if dataclasses.is_dataclass(cls) and origin_of(cls.__module__) is Origin.SELBENCH:
            return self._built_in(value)
        self.found.imports.update((module, "") for module in _declared_imports(value))
        if dataclasses.is_dataclass(cls) and origin_of(cls.__module__) is Origin.LIBRARY:
            self.found.installed.add(cls.__module__)
        return self._reduced(value)

    def _built_in(self, component: Any) -> Any:
        """Its options say all, unless they name outside code: then what it made of them counts."""
        state = dict(vars(component)) if trait(component, "runs_code") else values_of(component)
        if isinstance(state.get("params"), dict):
            state["params"] = dict(sorted(state["params"].items()))
        for module in trait(component, "imports"):
            self._meet(module)
        return [[name, self(state[name])] for name in sorted(state)]

    def _kernel(self, kernel: Any) -> Any:
        options = sorted(getattr(kernel, "targetoptions", {}).items())
        self.found.kernels.append(kernel)
        return [self(kernel.__wrapped__), self(options)]

    def _reduced(self, value: Any) -> Any:
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(reduced, str):
            module = getattr(value, "__module__", None) or "builtins"
            wrapped = getattr(value, "__wrapped__", None)
            return [reduced, self(wrapped) if self._meet(module) is Origin.OWN else module]
        make, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
        if type(state) is dict and all(isinstance(name, str) for name in state):
            state = dict(sorted(state.items()))
        return self([make, arguments, state, list(items or ()), list(pairs or ())])


def _has_file(module: Any) -> bool:
    return hasattr(sys.modules.get(module), "__file__")


def _declared_imports(value: Any) -> Iterable[str]:
    declared = trait(value, "imports") if hasattr(type(value), "imports") else ()
    return declared if isinstance(declared, tuple | list) else ()


def _taken(holder: Any, names: Iterable[str]) -> Any:
    for name in names:
        holder = getattr(holder, name, None)
    return holder

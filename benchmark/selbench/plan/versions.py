"""Which code decides a component's results: its source files, and the libraries they import."""

import ast
import dataclasses
import hashlib
import json
import sys
import time
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

import numpy as np

from selbench.api.components import trait
from selbench.api.options import values_of
from selbench.extend.discovery import LOOSE_PREFIX

_STARTED = time.time()
_LIBRARY = "library "


def digest(value: Any) -> str:
    """Return a hash of JSON-able data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


class Versions:
    """Describes components for a key, and gathers the code that they stand on in `code`.

    Files are read once, so make one of these for each run.
    """

    def __init__(self) -> None:
        self._closures: dict[tuple[str, str], tuple[str, dict[str, str]]] = {}
        self._unsettled = cache(_unsettled)
        self.code: dict[str, str] = {}

    def of_module(self, module: str, own: str = "") -> str:
        """Hash a module and what it imports. Outside the package `own`, libraries go by version."""
        if (module, own) not in self._closures:
            found = _closure(module, own)
            code = {name: v for name, v in found.items() if not _travels_by_value(name)}
            # A loose file is known by its text, so that it may move.
            parts = sorted(name + v if name in code else v for name, v in found.items())
            self._closures[module, own] = digest(parts), code
        version, code = self._closures[module, own]
        self.code |= code
        return version

    def describe(self, value: Any) -> Any:
        """Return data that differs whenever `value` could behave differently."""
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, np.ndarray | np.generic):
            return self.describe(value.tolist())
        if isinstance(value, Mapping):
            return [[str(key), self.describe(item)] for key, item in value.items()]
        if isinstance(value, list | tuple):
            return [self.describe(item) for item in value]
        if isinstance(value, Path):
            return _file_digest(value) if value.is_file() else str(value)
        return self._describe_object(value)

    def _describe_object(self, value: Any) -> Any:
        cls: type = type(value)
        module, package = cls.__module__, cls.__module__.partition(".")[0]
        own = "" if hasattr(value, "get_params") else package
        code = [self.of_module(name, own) for name in (module, *trait(value, "imports"))]
        if hasattr(value, "get_params"):
            state = self.describe(value.get_params(deep=False))
        elif dataclasses.is_dataclass(cls):
            state = self.describe(values_of(value))
        elif not callable(value) and getattr(value, "__dict__", None) == {}:
            state = None
        else:
            state = _pickled_digest(value)
        return [cls.__qualname__, code, state, self._unsettled(cls)]


def check_same_code(code: Mapping[str, str]) -> None:
    """Raise if this process would run other code than a task's key stands for."""
    for name, wanted in code.items():
        if (found := _loaded_version(name)) != wanted:
            detail = f" ({found} here, {wanted} there)" if name.startswith(_LIBRARY) else ""
            raise RuntimeError(
                f"{name} differs between this worker and the command that started the run{detail}; "
                "install the same versions on both, and do not edit code during a run"
            )


def library_versions(code: Mapping[str, str]) -> dict[str, str]:
    return {n.removeprefix(_LIBRARY): v for n, v in sorted(code.items()) if n.startswith(_LIBRARY)}


@cache
def _loaded_version(name: str) -> str:
    if name.startswith(_LIBRARY):
        return _library_version(name.removeprefix(_LIBRARY))
    path = _source_file(name)
    return _file_digest(path) if path else "missing"


def _closure(start: str, own: str) -> dict[str, str]:
    found: dict[str, str] = {}
    waiting = [start]
    while waiting:
        module = waiting.pop()
        package = module.partition(".")[0]
        if module in found or package in sys.stdlib_module_names:
            continue
        if package == "selbench" and own != package:
            continue
        if package != own and _is_library(package):
            found[_LIBRARY + package] = _library_version(package)
        elif path := _source_file(module):
            found[module] = _file_digest(path)
            parent = module if path.stem == "__init__" else module.rpartition(".")[0]
            waiting.extend(_imports(path, found[module], parent))
    return found


@cache
def _imports(path: Path, version: str, package: str) -> list[str]:
    return list(_imported_names(ast.parse(path.read_bytes()).body, package))


def _imported_names(statements: list[Any], package: str) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _imported_names(getattr(node, block, []), package)


def _source_file(module: str) -> Path | None:
    """Find a module's file without importing it."""
    package, *parts = module.split(".")
    origin, folders = _location(package)
    if not parts:
        return origin if origin and origin.suffix == ".py" and origin.is_file() else None
    stems = [Path(folder, *parts) for folder in folders]
    paths = (p for stem in stems for p in (stem.with_suffix(".py"), stem / "__init__.py"))
    return next(filter(Path.is_file, paths), None)


def _location(package: str) -> tuple[Path | None, list[str]]:
    if (module := sys.modules.get(package)) is not None:
        origin, folders = getattr(module, "__file__", None), getattr(module, "__path__", [])
    elif (spec := find_spec(package)) is not None:
        origin, folders = spec.origin, spec.submodule_search_locations or []
    else:
        return None, []
    return Path(origin) if origin else None, list(folders)


@cache
def _is_library(package: str) -> bool:
    origin, folders = _location(package)
    parts = {part for place in (origin, *folders) if place for part in Path(place).parts}
    return bool(parts & {"site-packages", "dist-packages"}) and not _travels_by_value(package)


@cache
def _library_version(package: str) -> str:
    try:
        return metadata.version("scikit-learn" if package == "sklearn" else package)
    except metadata.PackageNotFoundError:
        names = metadata.packages_distributions().get(package, [])
        return " ".join(map(metadata.version, sorted(set(names)))) or "missing"


def _travels_by_value(module: str) -> bool:
    return module == "__main__" or module.startswith(LOOSE_PREFIX)


def _unsettled(cls: type) -> str | None:
    """Return a token of this process if the files may not tell what code `cls` runs."""
    if cls.__module__ == "__main__" or "<locals>" in cls.__qualname__:
        return _pickled_digest(cls)
    path = _source_file(cls.__module__)
    if path and not _travels_by_value(cls.__module__):
        # Edited while Python ran: the class may be from before the edit or after it.
        edited = _STARTED < path.stat().st_mtime <= time.time()
        return f"{_STARTED} {id(cls)}" if edited else None
    return None


def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:32]


def _pickled_digest(value: Any) -> str:
    import cloudpickle

    return hashlib.sha256(cloudpickle.dumps(value)).hexdigest()[:32]

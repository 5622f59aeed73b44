"""Every component that the plugins offer, by kind and name."""

import inspect
import logging
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import Field, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import pluggy

from selbench.api.components import offers
from selbench.api.errors import UserError, suggest
from selbench.api.options import configure, options_of
from selbench.extend.discovery import loose_stamps, sources
from selbench.extend.hooks import API_VERSION, Hooks

log = logging.getLogger("selbench")

# Each kind of component, and the methods of which it must have one.
KINDS = {
    "dataset": ("load",),
    "reader": ("read",),
    "classifier": ("build", "batch"),
    "selector": ("select",),
    "ranker": ("rank",),
    "resampler": ("resample",),
    "protocol": ("splits",),
    "inner": ("splits",),
    "metric": ("score",),
    "format": ("render",),
}
_BUILT_IN = "selbench"
_FILE_HOOKS = ("literature", "papers")


@dataclass(frozen=True)
class Entry:
    kind: str
    name: str
    cls: type
    origin: str

    @property
    def is_built_in(self) -> bool:
        return self.origin == _BUILT_IN

    @property
    def summary(self) -> str:
        return inspect.cleandoc(self.cls.__doc__ or "").partition("\n")[0]


class Catalogue:
    """The loaded plugins. One that fails to load is noted in `broken` and left out.

    An outside component takes the place of a built-in one of the same name, which is `shadowed`.
    """

    def __init__(self, files: list[Path]) -> None:
        self._manager = pluggy.PluginManager("selbench")
        self._manager.add_hookspecs(Hooks)
        self.entries: list[Entry] = []
        self.files: dict[str, list[Path]] = {hook: [] for hook in _FILE_HOOKS}
        self.built_in_files: set[Path] = set()
        self.broken: dict[str, str] = {}
        for origin, load in sources(files):
            try:
                self._add(origin, load)
            except (Exception, SystemExit) as error:
                if self._manager.has_plugin(origin):
                    self._manager.unregister(name=origin)
                self.broken[origin] = f"{type(error).__name__}: {error}"
                log.warning("plugin %s was not loaded: %s", origin, self.broken[origin])
        outside = {(e.kind, e.name): e.origin for e in self.entries if not e.is_built_in}
        built_in = {(e.kind, e.name) for e in self.entries if e.is_built_in}
        self.shadowed = {key: origin for key, origin in outside.items() if key in built_in}
        self.entries = [
            e for e in self.entries if not e.is_built_in or (e.kind, e.name) not in outside
        ]
        self.built_in = {e.cls for e in self.entries if e.is_built_in}
        self._unsaid = dict(self.shadowed)

    def of_kind(self, kind: str) -> dict[str, type]:
        """Return the classes of one kind by name."""
        return {entry.name: entry.cls for entry in self.entries if entry.kind == kind}

    def find(self, kind: str, name: str) -> type:
        """Return the one class with this name."""
        found = [entry for entry in self.entries if (entry.kind, entry.name) == (kind, name)]
        if not found:
            raise UserError(f'there is no {kind} "{name}"; {suggest(name, self.of_kind(kind))}')
        if len(found) > 1:
            origins = " and ".join(entry.origin for entry in found)
            raise UserError(f'the {kind} "{name}" is defined by {origins}; rename or remove one')
        if origin := self._unsaid.pop((kind, name), None):
            log.warning('The %s "%s" is the one from %s, not the built-in one.', kind, name, origin)
        return found[0].cls

    def name_of(self, kind: str, cls: type) -> str:
        """Return the name that a class is registered under, or else its own."""
        names = (name for name, known in self.of_kind(kind).items() if known is cls)
        return next(names, cls.__name__)

    def build(self, kind: str, name: str, values: Mapping[str, Any] | None = None) -> Any:
        """Return the component `name`, with option values that name no other component."""
        return configure(self.find(kind, name), values or {}, f"{kind}.", f"{kind}={name}")

    def announce(self, event: str, **details: Any) -> None:
        """Tell each tracker about an event. One that fails must not cost the run its results."""
        for hook in getattr(self._manager.hook, f"selbench_{event}").get_hookimpls():
            try:
                hook.function(*(details[name] for name in hook.argnames))
            except Exception as error:
                log.warning("plugin %s failed in %s: %r", hook.plugin_name, event, error)

    def _add(self, origin: str, load: Callable[[], object]) -> None:
        plugin = load()
        if (wanted := getattr(plugin, "SELBENCH_API", 0)) > API_VERSION:
            raise UserError(
                f"it needs plugin API {wanted}, this is {API_VERSION}; upgrade selbench"
            )
        self._manager.register(plugin, origin)
        self._manager.check_pending()
        for name in filter(re.compile("selbench_").match, dir(plugin)):
            if hasattr(Hooks, name) and not self._manager.parse_hookimpl_opts(plugin, name):
                raise UserError(f"put @selbench.hookimpl above {name}")
        entries = [
            _entry(kind, name, cls, origin)
            for kind in KINDS
            for components in self._answers(plugin, f"{kind}s")
            for name, cls in components.items()
        ]
        files = {
            hook: [Path(path) for paths in self._answers(plugin, hook) for path in paths]
            for hook in _FILE_HOOKS
        }
        self.entries += entries
        for hook, paths in files.items():
            self.files[hook] += paths
            if origin == _BUILT_IN:
                self.built_in_files.update(paths)

    def _answers(self, plugin: object, hook: str) -> Iterator[Any]:
        for implementation in getattr(self._manager.hook, f"selbench_{hook}").get_hookimpls():
            if implementation.plugin is plugin:
                yield implementation.function()


def catalogue() -> Catalogue:
    """Return the plugins in force. Loose files are read again once they change."""
    return _catalogue(tuple(loose_stamps().items()))


@lru_cache(maxsize=1)
def _catalogue(stamps: tuple[tuple[str, int], ...]) -> Catalogue:
    return Catalogue([Path(file) for file, _ in stamps])


def _entry(kind: str, name: str, cls: type, origin: str) -> Entry:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]*", name):
        raise UserError(f'"{name}" cannot name a {kind}; use letters, digits, _ and -')
    if not isinstance(cls, type) or not any(offers(cls, method) for method in KINDS[kind]):
        raise UserError(f'the {kind} "{name}" must be a class with {" or ".join(KINDS[kind])}()')
    if any(isinstance(value, Field) for value in vars(cls).values()):
        raise UserError(f"put @dataclass(frozen=True) above {cls.__name__}, as it has options")
    if "name" in options_of(cls):
        raise UserError(f'the {kind} "{name}" has an option called "name", which is reserved')
    return Entry(kind, name, cls, origin)

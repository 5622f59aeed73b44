"""`plugins list`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from selbench.api.blocks import Block, Cell, Report, Shown, Table
from selbench.api.errors import UserError, suggest
from selbench.api.options import REQUIRED, options_of, plain, value_text
from selbench.extend.catalogue import KINDS, Entry, catalogue


@dataclass(frozen=True)
class PluginList(Shown):
    """Components, and the error of each plugin that could not be loaded.

    `asked` has the kinds and names that were asked for; with none, `entries` has everything.
    """

    entries: list[Entry]
    broken: dict[str, str]
    asked: tuple[str, ...]

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "kind": entry.kind,
                "name": entry.name,
                "summary": entry.summary,
                "origin": entry.origin,
                "options": {name: plain(o.default) for name, o in options_of(entry.cls).items()},
            }
            for entry in self.entries
        ]

    def report(self) -> Report:
        def document() -> dict[str, Any]:
            return {"plugins": self.records(), "broken": self.broken}

        return Report("Components", self._blocks, document, self.records)

    def _blocks(self) -> Iterator[Block]:
        if not self.asked:
            yield from _overview(self.entries)
        for kind in (kind for kind in KINDS if kind in self.asked):
            yield _summaries(kind, [entry for entry in self.entries if entry.kind == kind])
        for entry in (entry for entry in self.entries if entry.name in self.asked):
            title = f"{entry.kind}={entry.name}, from {_origin(entry)}: {entry.summary}"
            yield options_table(title, entry.cls)
        if self.broken:
            rows = [[Cell(origin), Cell(error)] for origin, error in self.broken.items()]
            yield Table("Not loaded", ["plugin", "error"], rows)


def list_plugins(*names: str) -> PluginList:
    """Return all components, or those of some kinds or names."""
    found = catalogue()
    known = dict.fromkeys([*KINDS, *(entry.name for entry in found.entries)])
    for name in names:
        if name not in known:
            raise UserError(f'there is no kind or component "{name}"; {suggest(name, known)}')
    entries = [e for e in found.entries if not names or e.kind in names or e.name in names]
    entries.sort(key=lambda entry: list(KINDS).index(entry.kind))
    return PluginList(entries, found.broken, names)


def options_table(title: str, cls: type) -> Table:
    rows = []
    for name, spec in options_of(cls).items():
        allowed = [spec.allows]
        allowed += [f"{word} {bound:,}" for word, bound in spec.bounds.items()]
        rows.append(
            [
                Cell(name),
                Cell(_default_text(spec.default)),
                Cell(", ".join(allowed)),
                Cell(spec.help),
            ]
        )
    return Table(
        title, ["option", "default", "takes", "meaning"], rows or [[Cell("none"), *[Cell("")] * 3]]
    )


def _origin(entry: Entry) -> str:
    shadows = (entry.kind, entry.name) in catalogue().shadowed
    return f"{entry.origin}, in place of the built-in one" if shadows else entry.origin


def _overview(entries: list[Entry]) -> Iterator[Table]:
    """Yield the names of each kind, and then what came from the user's own plugins."""
    rows = [
        [Cell(kind), Cell(", ".join(sorted(e.name for e in entries if e.kind == kind)))]
        for kind in KINDS
    ]
    note = "selbench plugins list KIND says what each is, and NAME explains one's options."
    yield Table("Components", ["kind", "names"], rows, [note])
    if added := [entry for entry in entries if not entry.is_built_in]:
        rows = [[Cell(e.kind), Cell(e.name), Cell(_origin(e)), Cell(e.summary)] for e in added]
        yield Table("From plugins", ["kind", "name", "origin", "what it is"], rows)


def _summaries(kind: str, entries: list[Entry]) -> Table:
    rows = []
    for entry in sorted(entries, key=lambda entry: entry.name):
        origin = "" if entry.is_built_in else f" From {_origin(entry)}."
        rows.append([Cell(entry.name), Cell(f"{entry.summary}{origin}".strip())])
    note = "selbench plugins list NAME explains one's options."
    return Table(kind, ["name", "what it is"], rows, [note])


def _default_text(default: Any) -> str:
    return "(required)" if default == REQUIRED else value_text(plain(default))

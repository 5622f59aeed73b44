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
    """Components, and the error of each plugin that could not be loaded."""

    entries: list[Entry]
    broken: dict[str, str]
    in_full: bool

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
        if self.in_full:
            for entry in self.entries:
                title = f"{entry.kind}={entry.name}, from {_origin(entry)}: {entry.summary}"
                yield options_table(title, entry.cls)
        else:
            for kind in dict.fromkeys(entry.kind for entry in self.entries):
                rows = [
                    [
                        Cell(entry.name),
                        Cell(_origin(entry)),
                        Cell(f"{entry.summary} {_defaults(entry.cls)}".strip()),
                    ]
                    for entry in self.entries
                    if entry.kind == kind
                ]
                yield Table(kind, ["name", "origin", "what it is; options and defaults"], rows)
        if self.broken:
            rows = [[Cell(origin), Cell(error)] for origin, error in self.broken.items()]
            yield Table("Not loaded", ["plugin", "error"], rows)


def list_plugins(*names: str) -> PluginList:
    """Return all components in brief, or those of some kinds or names in full."""
    found = catalogue()
    known = dict.fromkeys([*KINDS, *(entry.name for entry in found.entries)])
    for name in names:
        if name not in known:
            raise UserError(f'there is no kind or component "{name}"; {suggest(name, known)}')
    entries = [e for e in found.entries if not names or e.kind in names or e.name in names]
    entries.sort(key=lambda entry: list(KINDS).index(entry.kind))
    return PluginList(entries, found.broken, bool(names))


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


def _defaults(cls: type) -> str:
    return " ".join(f"{name}={_default_text(o.default)}" for name, o in options_of(cls).items())


def _default_text(default: Any) -> str:
    return "(required)" if default == REQUIRED else value_text(plain(default))

"""Published figures: the shipped ones, plugins' and the user's."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from selbench.analysis.calibration import INTERCEPT, SLOPE
from selbench.analysis.claims import Printed, read_printed, read_spread
from selbench.analysis.naming import classifiers_in, protocol_in
from selbench.api.components import trait
from selbench.api.options import REQUIRED, option, options_of
from selbench.extend.catalogue import catalogue
from selbench.plan.manifest import Manifest
from selbench.plan.plain_yaml import located, read_yaml, record
from selbench.tables.files import read_cells
from selbench.tables.numbers import read_number
from selbench.tables.table_options import ReadOptions


@dataclass(frozen=True, eq=False)
class Published:
    citation: str = option(REQUIRED, "how a table names the source, such as Hussein 2018")
    dataset: str = option(REQUIRED, "a built-in name, or your file's name")
    method: str = option(REQUIRED, "the method, in a few words")
    value: str | float = option(REQUIRED, "as printed: 84.1% or 0.841")
    metric: str = option("accuracy", "a metric's name")
    spread: str | float | None = option(None, "the printed sd, in the value's unit")
    n_features: float | None = option(None, "features used", above=0)
    protocol: str | None = option(None, "how it was tested, if the source says")
    classifier: str | None = option(None, "its classifier, where `method` does not name it")
    key: str | None = option(None, "BibTeX key")
    quoted_by: str | None = option(None, "key of the paper that the figure was taken from")
    settings: str | dict[str, Any] = option("", "how an audit runs it, as KEY=VALUE words")
    # The file that it is from, the user's or a plugin's, if it is not shipped.
    file: Path | None = field(default=None, init=False)

    @cached_property
    def printed(self) -> Printed:
        return read_printed(self.value, "value", share=is_share(self.metric))

    @property
    def merit(self) -> float:
        """Its value, turned so that higher is better."""
        return merit_of(self.metric, self.printed.value)

    @cached_property
    def sd(self) -> float | None:
        return None if self.spread is None else read_spread(self.spread, self.printed)

    @property
    def protocol_text(self) -> str:
        return self.protocol or "not stated"

    @property
    def classifiers(self) -> list[str]:
        """Those of our classifiers that it names."""
        return classifiers_in(self.classifier or self.method)

    def likeness(self, manifest: Manifest) -> int:
        """Say how like an experiment it is: 2 for the classifier, and 1 more for the protocol."""
        protocol = protocol_in(self.protocol or "") or {}
        points = 2 if manifest.classifier in self.classifiers else 0
        return points + 1 if protocol.get("name") == manifest.protocol else points


@dataclass(frozen=True)
class _File:
    figures: tuple[Any, ...] = option(REQUIRED, "a list of published figures")
    common: dict[str, Any] = option({}, "fields that all figures share")
    references: dict[str, dict[str, str]] = option({}, "BibTeX fields, by key")


@dataclass(frozen=True)
class Literature:
    figures: list[Published] = field(default_factory=list)
    references: dict[str, Mapping[str, str]] = field(default_factory=dict)

    def on(self, manifest: Manifest, label: str = "") -> list[Published]:
        """Return the figures for an experiment's data, the best first."""
        path = Path(str(manifest.options.get("dataset.path") or manifest.dataset))
        # A user's heart.csv need not be the heart data of the literature.
        names = {name.casefold() for name in (manifest.dataset, label, path.name)}
        wanted = (names - set(catalogue().of_kind("dataset"))) | {manifest.source.casefold()}
        found = [figure for figure in self.figures if figure.dataset.casefold() in wanted]
        return sorted(found, key=lambda figure: (figure.metric, -figure.merit))


def nearest(
    figures: Sequence[Published], manifests: Sequence[Manifest], most: int
) -> list[Published]:
    """Return at most `most`: those not shipped, the best, and then the most like our results."""
    ordered = sorted(figures, key=lambda figure: -figure.merit)
    tiers: dict[tuple[bool, bool, int], list[Published]] = {}
    for figure in ordered:
        rank = (figure.file is not None, figure is ordered[0], max(map(figure.likeness, manifests)))
        tiers.setdefault(rank, []).append(figure)
    found: list[Published] = []
    for rank in sorted(tiers, reverse=True):
        tier = tiers[rank]
        # From all over a tier that does not fit: its best alone would misrepresent it.
        room = min(len(tier), most - len(found))
        found += [tier[(2 * i + 1) * len(tier) // (2 * room)] for i in range(room)]
    return found


def merit_of(metric: str, value: float) -> float:
    return value if trait(catalogue().of_kind("metric").get(metric), "higher_is_better") else -value


def is_share(metric: str) -> bool:
    """Say whether a metric runs from 0 to 1, and so is shown in percent."""
    if metric in (SLOPE, INTERCEPT):
        return False
    return bool(trait(catalogue().of_kind("metric").get(metric), "bounds") == (0.0, 1.0))


def load_literature(extra: Sequence[Path] = ()) -> Literature:
    """Read and check the plugins' files, and `extra` ones."""
    figures: dict[Hashable, Published] = {}
    references: dict[str, Mapping[str, str]] = {}
    shipped = catalogue().built_in_files - set(extra)
    for path in dict.fromkeys([*catalogue().files["literature"], *extra]):
        found = _shipped(path) if path in shipped else _read(path, path)
        references.update(found.references)
        for figure in found.figures:
            # The user's copy of a shipped figure takes its place.
            names = (figure.citation, figure.dataset, figure.method, figure.metric)
            figures[*names, figure.protocol, figure.printed, str(figure.settings)] = figure
    return Literature(list(figures.values()), references)


@cache
def _shipped(path: Path) -> Literature:
    return _read(path, None)


def _read(path: Path, own_file: Path | None) -> Literature:
    figures = []
    with located(path):
        is_yaml = path.suffix.lower() in (".yaml", ".yml")
        content = record(_File, read_yaml(path)) if is_yaml else _from_table(path)
        for number, entry in enumerate(content.figures, 1):
            with located(f"figure {number}"):
                merged = content.common | entry if isinstance(entry, dict) else entry
                figures.append(_checked(merged, own_file))
    return Literature(figures, dict(content.references))


def _from_table(path: Path) -> _File:
    """Read a figure from each row. The header names the fields."""
    cells = read_cells(path, ReadOptions(header=True))
    names = [name.casefold().replace(" ", "_") for name in cells.titles]
    # A column of remarks is left alone, but not one that looks like a misspelt field.
    fields = [name for name in names if get_close_matches(name, options_of(Published), cutoff=0.8)]
    rows = zip(*map(cells.texts, range(len(names))), strict=True)
    figures: list[dict[str, Any]] = [
        {n: t for n, t in zip(names, row, strict=True) if t and n in fields} for row in rows
    ]
    for figure in figures:
        figure["n_features"] = read_number(count := figure.get("n_features", "")) or count or None
    return _File(figures=tuple(figures))


def _checked(entry: Any, file: Path | None) -> Published:
    figure = record(Published, entry)
    object.__setattr__(figure, "file", file)
    catalogue().find("metric", figure.metric)
    # Reading them finds a faulty number now, while its place is known.
    _ = figure.printed, figure.sd
    return figure

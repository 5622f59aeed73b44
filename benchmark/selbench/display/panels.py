"""A chart with a panel for each data set, in which every method keeps its colour."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.result import Result
from selbench.api.blocks import Chart
from selbench.display.formatting import star, starred_title
from selbench.display.painting import add_legend, legend_columns, line_style, marker, shortened

# With more results than this on a data set, each classifier or protocol gets a panel of its own.
_CROWDED = 16
# With more methods than this, there are several charts, each with the baseline.
_MOST_SERIES = 32
_REMARK_LETTERS = 12
_COLUMNS, _WIDE_INCHES, _TALLEST_INCHES = 4, 7.0, 8.6


@dataclass(frozen=True)
class Series:
    """A result in a chart. `look` is the number of its method's colour and marker."""

    name: str
    look: int
    result: Result
    is_baseline: bool

    @property
    def style(self) -> dict[str, Any]:
        return {**line_style(self.look), "marker": marker(self.look)}


@dataclass(frozen=True)
class Panel:
    """`rows` names every method of the chart, in order. A panel that is `alone` has more room."""

    axes: Any
    series: Sequence[Series]
    rows: Sequence[str]
    alone: bool

    def row(self, series: Series) -> int:
        return self.rows.index(series.name)


@dataclass(frozen=True)
class Kind:
    """A kind of chart, of the results that it `takes`.

    Without a `y` label each method has a row, and with one a place in the legend. `keys` are more
    entries for the legend, as line styles. `extra` is more height for a panel, in inches.
    """

    name: str
    title: str
    draw: Callable[[Panel], None]
    x: str
    y: str | None = None
    takes: Callable[[Result], bool] = lambda result: True
    keys: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    remark: Callable[[Result], str] | None = None
    extra: float = 0.0
    # Whether a method is told by its line as well as by its marker.
    lines: bool = False


class Panels:
    """The results of one league, by panel. `looks` numbers the methods, and is added to."""

    def __init__(self, league: Comparison, looks: dict[str, int]) -> None:
        self.league, self._aside = league, ""
        results, keys, places = league.results, league.series_keys, ["dataset"]
        if max(map(len, grouped(results, lambda result: result.dataset).values())) > _CROWDED:
            keys = league.method_keys
            places += [key for key in league.series_keys if key not in keys and key != "seed"]
            if "seed" in league.keys:
                seed = results[0].manifest.seed
                results = [result for result in results if result.manifest.seed == seed]
                self._aside = f", seed {seed}"
        self.by_title: dict[str, list[Series]] = {}
        for result in results:
            name = league.name(result, keys)
            look = looks.setdefault(name, len(looks))
            name += star(result.manifest.optimistic)
            series = Series(name, look, result, league.is_baseline(result))
            self.by_title.setdefault(league.name(result, places), []).append(series)

    def charts(self, kind: Kind) -> Iterator[Chart]:
        taken = {
            title: found
            for title, series in self.by_title.items()
            if (found := [each for each in series if kind.takes(each.result)])
        }
        parts = [page for part in _by_methods(taken) for page in _pages(kind, part)]
        for number, panels in enumerate(parts, 1):
            name, title = kind.name, kind.title
            if len(taken) == 1:
                (place,) = taken
                name, title = f"{place}-{name}", f"{title}: {place}"
            title += self._aside
            if self.league.optimistic:
                name, title = f"optimistic-{name}", starred_title(title)
            if len(parts) > 1:
                name, title = f"{name}-{number}", f"{title} (part {number} of {len(parts)})"
            alone = len(taken) == 1
            width, height = _size(kind, panels, alone)
            yield Chart(name, title, partial(_draw, kind, panels, alone), height, width)


ByTitle = Mapping[str, Sequence[Series]]


def _methods(panels: ByTitle) -> dict[str, Series]:
    return {series.name: series for own in panels.values() for series in own}


def _by_methods(panels: ByTitle) -> Iterator[ByTitle]:
    names = list(_methods(panels))
    count = math.ceil(len(names) / _MOST_SERIES)
    for part in range(count):
        own = set(names[part * len(names) // count : (part + 1) * len(names) // count])
        kept = {
            t: [s for s in all_ if s.name in own or s.is_baseline] for t, all_ in panels.items()
        }
        yield {title: series for title, series in kept.items() if series}


def _pages(kind: Kind, panels: ByTitle) -> Iterator[ByTitle]:
    room = _TALLEST_INCHES - _legend_inches(kind, panels, _WIDE_INCHES)
    count = _COLUMNS * max(1, int(room / _panel_inches(kind, panels, alone=False)))
    items = list(panels.items())
    for start in range(0, len(items), count):
        yield dict(items[start : start + count])


def _panel_inches(kind: Kind, panels: ByTitle, alone: bool) -> float:
    if kind.y is not None:
        return kind.extra + (2.1 if alone else 1.75)
    rows = len(_methods(panels))
    return kind.extra + (0.6 + 0.17 * rows if alone else 0.5 + 0.11 * rows)


def _legend_inches(kind: Kind, panels: ByTitle, width: float) -> float:
    # A remark is computed only when the chart is drawn.
    room = " " * _REMARK_LETTERS if kind.remark and len(panels) == 1 else ""
    labels = [*(name + room for name in _methods(panels) if kind.y is not None), *kind.keys]
    return 0.15 + (0.15 * math.ceil(len(labels) / legend_columns(labels, width)) if labels else 0)


def _size(kind: Kind, panels: ByTitle, alone: bool) -> tuple[float, float]:
    width = _WIDE_INCHES / 2 if alone else _WIDE_INCHES
    rows = math.ceil(len(panels) / _COLUMNS)
    return width, rows * _panel_inches(kind, panels, alone) + _legend_inches(kind, panels, width)


def _draw(kind: Kind, panels: ByTitle, alone: bool, whole: Any) -> None:
    figure, methods = whole.figure, _methods(panels)
    whole.remove()
    rows = math.ceil(len(panels) / _COLUMNS)
    columns = math.ceil(len(panels) / rows)
    grid = figure.add_gridspec(rows, columns)
    for i, (title, series) in enumerate(panels.items()):
        axes, first = figure.add_subplot(grid[i]), i % columns == 0
        if not alone:
            axes.set_title(shortened(title, 100 // columns), pad=3)
            axes.tick_params(labelsize=6.5, length=2, pad=2)
            axes.locator_params(nbins=3)
        if kind.y is None:
            names = [shortened(name) for name in methods] if first else []
            axes.set_yticks(range(len(names)), names)
            axes.set_ylim(len(methods) - 0.4, -0.6)
        elif first:
            axes.set_ylabel(kind.y)
        if i + columns >= len(panels):
            axes.set_xlabel(kind.x)
        kind.draw(Panel(axes, series, list(methods), alone))
    _legend(kind, list(methods.values()), alone, axes)


def _legend(kind: Kind, methods: Sequence[Series], alone: bool, axes: Any) -> None:
    from matplotlib.lines import Line2D

    entries: list[tuple[str, Mapping[str, Any]]] = []
    if kind.y is not None:
        for series in methods:
            label = series.name + (kind.remark(series.result) if alone and kind.remark else "")
            entries.append((label, series.style | ({} if kind.lines else {"linestyle": "none"})))
    entries += kind.keys.items()
    if entries:
        handles = [Line2D([], [], **style) for _, style in entries]
        add_legend(axes, handles, [label for label, _ in entries])


def panels_of(comparison: Comparison) -> list[Panels]:
    """Return each league's panels. A method has one look in all of them."""
    looks: dict[str, int] = {}
    return [Panels(league, looks) for league in comparison.leagues]

"""The charts of results. Nothing is drawn until a picture is asked for."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from selbench.analysis.comparison import Comparison
from selbench.analysis.literature import Literature, Published, nearest
from selbench.analysis.result import Result
from selbench.analysis.roc import roc_curve
from selbench.api.blocks import Chart
from selbench.api.predictions import pool
from selbench.display.formatting import metric_title, scale
from selbench.display.painting import FAINT, GREY, colour, line_style, marker, shortened
from selbench.display.panels import Kind, Panel, Panels, panels_of
from selbench.display.search_charts import convergence, fronts

_MOST_FEATURES, _MOST_FEATURES_IN_A_GRID = 15, 10
# With more methods than this, dots for each feature would hide each other.
_MOST_DOTTED = 4
_MOST_PUBLISHED = 6


def result_charts(comparison: Comparison, literature: Literature) -> Iterator[Chart]:
    """Yield the charts of all results. Optimistic ones beside honest ones get only the main few."""
    for place, panels in enumerate(panels_of(comparison)):
        results = panels.league.results
        metrics = {result.manifest.metric for result in results}
        score = metric_title(*metrics) if len(metrics) == 1 else "score"
        kinds = [_scores_kind(panels, literature, score), convergence(results), *fronts(score)]
        if place == 0:
            sizes = Kind("size", "Score against size", _sizes, "features used", score)
            kinds[1:1] = [sizes, _ROC]
            kinds.append(_features_kind(panels))
        for kind in kinds:
            yield from panels.charts(kind)


def _scores_kind(panels: Panels, literature: Literature, score: str) -> Kind:
    published = {
        series[0].result: _published(literature, [each.result for each in series])
        for series in panels.by_title.values()
    }
    most, keys, extra = max(map(len, published.values())), {}, 0.0
    if len(published) == 1:
        extra = 0.27 * most
    elif most:
        keys = {"best published, from another protocol": {"color": GREY, "linestyle": ":"}}

    def draw(panel: Panel) -> None:
        _scores(panel, _published(literature, [each.result for each in panel.series]))

    return Kind("scores", "Scores and 95% intervals", draw, score, keys=keys, extra=extra)


def _published(literature: Literature, results: Sequence[Result]) -> list[Published]:
    first = results[0]
    figures = literature.on(first.manifest, first.dataset)
    figures = [figure for figure in figures if figure.metric == first.manifest.metric]
    shown = nearest(figures, [result.manifest for result in results], _MOST_PUBLISHED)
    return sorted(shown, key=lambda figure: -figure.merit)


def _scores(panel: Panel, figures: Sequence[Published]) -> None:
    axes, unit = panel.axes, scale(panel.series[0].result.manifest.metric)
    rows, colours = [*map(panel.row, panel.series)], [colour(s.look) for s in panel.series]
    scores = [series.result.score for series in panel.series]
    means, lows, highs = unit * np.array([(s.mean, s.low, s.high) for s in scores]).T
    axes.hlines(rows, lows, highs, colors=colours)
    axes.scatter(means, rows, s=12, c=colours, zorder=3)
    axes.grid(axis="x", color=FAINT)
    if figures and panel.alone:
        _add_published(panel, figures, unit)
    elif figures:
        axes.axvline(unit * figures[0].printed.value, color=GREY, linestyle=":")


def _add_published(panel: Panel, figures: Sequence[Published], unit: int) -> None:
    """Give each a row of its own, below ours."""
    axes, start = panel.axes, len(panel.rows)
    rows = start + 0.3 + 1.6 * np.arange(len(figures))
    values, sds = unit * np.array([(f.printed.value, f.sd or 0.0) for f in figures]).T
    axes.errorbar(values, rows, xerr=sds, fmt="s", color=GREY)
    labels = [
        f"{shortened(f.method, 44)}\n"
        + shortened(f"{f.citation} ({f.protocol or 'protocol not stated'})", 44)
        for f in figures
    ]
    axes.set_yticks([*range(start), *rows], [*map(shortened, panel.rows), *labels], fontsize=6)
    axes.axhline(start - 0.5, color=FAINT)
    axes.set_ylim(rows[-1] + 0.9, -0.6)


def _sizes(panel: Panel) -> None:
    for series in panel.series:
        score, size = series.result.score, series.result.n_features
        ends = scale(series.result.manifest.metric) * np.array([score.low, score.mean, score.high])
        look = {"color": colour(series.look), "marker": marker(series.look)}
        panel.axes.plot([size] * 3, ends, markevery=[1], linewidth=0.6, **look)
    panel.axes.set_xlim(left=0)


def _roc_curve(result: Result) -> Any:
    rows = pool(result.predictions)
    return roc_curve(rows.truth == rows.positive, rows.probabilities[0, :, rows.positive])


def _area(result: Result) -> str:
    x, y = _roc_curve(result)
    return f" (area {np.diff(x) @ (y[1:] + y[:-1]) / 2:.2f})"


def _roc(panel: Panel) -> None:
    for series in panel.series:
        panel.axes.plot(*_roc_curve(series.result), **line_style(series.look))
    panel.axes.plot([0, 1], [0, 1], color="#CCCCCC", linewidth=0.7, zorder=0)


_ROC = Kind(
    "roc",
    "ROC curves over all test rows",
    _roc,
    "1 - specificity",
    "sensitivity",
    takes=lambda result: len(result.manifest.data.classes) == 2,
    remark=_area,
    lines=True,
)


def _selects(result: Result) -> bool:
    return result.manifest.selector != "none"


def _features_kind(panels: Panels) -> Kind:
    choosing = [[s for s in own if _selects(s.result)] for own in panels.by_title.values()]
    if max(map(len, choosing)) <= _MOST_DOTTED:
        return Kind("features", "Features chosen", _dots, "% of folds", "", _selects, extra=0.4)
    title = "Features chosen most often, from none of the folds (white) to all (full colour)"
    return Kind("features", title, _shades, "", takes=_selects, extra=0.45)


def _shares(panel: Panel) -> tuple[list[str], Any]:
    """Return the features chosen most often, and series x those features: the share of folds."""
    found = [
        dict(zip(s.result.manifest.data.features, s.result.masks.mean(axis=0), strict=True))
        for s in panel.series
    ]
    names = sorted(found[0], key=lambda name: -sum(own.get(name, 0) for own in found))
    names = names[: _MOST_FEATURES if panel.alone else _MOST_FEATURES_IN_A_GRID]
    labels = list(map(partial(shortened, width=30 if panel.alone else 12), names))
    return labels, np.array([[own.get(name, 0) for name in names] for own in found])


def _dots(panel: Panel) -> None:
    (names, shares), axes = _shares(panel), panel.axes
    for place, (series, own) in enumerate(zip(panel.series, shares, strict=True)):
        y = np.arange(len(names)) + 0.6 * ((place + 0.5) / len(shares) - 0.5)
        axes.plot(100 * own, y, marker(series.look), color=colour(series.look))
    axes.set_yticks(range(len(names)), names)
    axes.set(xlim=(-4, 104), ylim=(len(names) - 0.4, -0.6))
    axes.grid(axis="y", color=FAINT)


def _shades(panel: Panel) -> None:
    from matplotlib.colors import to_rgb

    names, shares = _shares(panel)
    pixels = np.ones((len(panel.rows), len(names), 3))
    for series, own in zip(panel.series, shares, strict=True):
        pixels[panel.row(series)] -= np.outer(own, 1 - np.array(to_rgb(colour(series.look))))
    panel.axes.pcolormesh(range(len(names)), range(len(panel.rows)), pixels, shading="nearest")
    panel.axes.set_xticks(range(len(names)), [shortened(n, 12) for n in names], rotation=90)

"""The charts of results. Nothing is drawn until a picture is asked for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.demsar import critical_difference, mean_ranks
from selbench.analysis.fronts import mean_score, points_by_size
from selbench.analysis.literature import Literature, Published
from selbench.analysis.ranking import Ranking
from selbench.analysis.result import Result, direction
from selbench.api.blocks import Chart
from selbench.api.predictions import pool
from selbench.display.formatting import metric_title, scale, star
from selbench.display.painting import COLOURS, MARKERS, add_legend, line_style, shortened

# By name: the result, after the number of the colour and marker that it has in every chart.
Named = Mapping[str, tuple[int, Result]]

_MOST_SERIES = len(COLOURS)
_MOST_FEATURES = 15
_GREY = "#777777"


def result_charts(comparison: Comparison, literature: Literature) -> Iterator[Chart]:
    """Yield each data set's charts, for its best eight results."""
    keys = [key for key in comparison.keys if key != "dataset"]
    for results in grouped(comparison.results, lambda r: (r.dataset, r.manifest.metric)).values():
        name, metric = results[0].dataset, results[0].manifest.metric
        best = sorted(results, key=lambda r: -direction(metric) * r.score.mean)[:_MOST_SERIES]
        shown = enumerate(r for r in results if r in best)
        named = {comparison.name(r, keys) + star(r.manifest.optimistic): (i, r) for i, r in shown}
        where = name + (f", best {len(best)} of {len(results)}" if len(results) > len(best) else "")
        if any(r.manifest.optimistic for r in best):
            where += " (* optimistic)"
        tall = 2.4 + 0.14 * ((len(named) + 1) // 2)
        figures = [f for f in literature.on(results[0].manifest, name) if f.metric == metric]
        height = 1.1 + 0.17 * len(named) + 0.27 * len(figures)
        draw = partial(_scores, named, figures, metric)
        yield Chart(f"{name}-scores", f"Scores and 95% intervals: {where}", draw, height)
        yield Chart(
            f"{name}-size", f"Score against size: {where}", partial(_sizes, named, metric), tall
        )
        if len(results[0].manifest.data.classes) == 2:
            yield Chart(f"{name}-roc", f"ROC curves: {where}", partial(_roc, named), tall + 0.4)
        if searched := {k: v for k, v in named.items() if v[1].search_score is not None}:
            draw = partial(_convergence, searched, metric)
            yield Chart(f"{name}-convergence", f"Convergence: {where}", draw, tall)
        if fronts := {k: v for k, v in named.items() if v[1].folds[0].search.front}:
            yield Chart(
                f"{name}-fronts", f"Fronts: {where}", partial(_fronts, fronts, metric), tall + 0.2
            )
        if chose := {k: v for k, v in named.items() if v[1].manifest.selector != "none"}:
            rows = min(_MOST_FEATURES, len(results[0].manifest.data.features))
            draw = partial(_frequencies, chose)
            yield Chart(
                f"{name}-features", f"Features chosen: {where}", draw, tall - 1.5 + 0.16 * rows
            )


def rank_charts(ranking: Ranking) -> Iterator[Chart]:
    if ranking.testable and len(ranking.methods) > 2:
        title = f"Ranks over {len(ranking.scores)} data sets. Nemenyi's test cannot tell "
        title += "apart the methods that a bar joins"
        height = 1.3 + 0.2 * len(ranking.methods)
        yield Chart("critical-difference", title, partial(_critical_difference, ranking), height)


def _scores(named: Named, figures: Sequence[Published], metric: str, axes: Any) -> None:
    unit = scale(metric)
    rows = [
        (r.score.mean, r.score.low, r.score.high, shortened(name), 0)
        for name, (_, r) in named.items()
    ]
    for f in figures:
        value, sd = f.printed.value, f.sd or 0.0
        lines = (f.method, f"{f.citation} ({f.protocol or 'protocol not stated'})")
        label = "\n".join(shortened(line, 44) for line in lines)
        rows.append((value, value - sd, value + sd, label, 1))
    rows.sort(key=lambda row: direction(metric) * row[0])
    handles = {}
    for y, (mean, low, high, _, theirs) in enumerate(rows):
        colour = _GREY if theirs else COLOURS[0]
        axes.hlines(y, low * unit, high * unit, color=colour)
        (handles["published" if theirs else "measured here"],) = axes.plot(
            mean * unit, y, MARKERS[theirs], color=colour
        )
    axes.set_yticks(range(len(rows)), [row[3] for row in rows], fontsize=6 if figures else 7.5)
    axes.set(xlabel=metric_title(metric), ylim=(-0.6, len(rows) - 0.4))
    axes.grid(axis="x", color="#E5E5E5")
    if figures:
        add_legend(axes, list(handles.values()), list(handles))


def _sizes(named: Named, metric: str, axes: Any) -> None:
    unit, handles = scale(metric), []
    for i, result in named.values():
        score = result.score
        axes.vlines(result.n_features, score.low * unit, score.high * unit, color=COLOURS[i])
        handles += axes.plot(
            result.n_features, score.mean * unit, MARKERS[i], color=COLOURS[i], markersize=5
        )
    axes.set(xlabel="features used", ylabel=metric_title(metric))
    axes.set_xlim(left=0)
    add_legend(axes, handles, list(named))


def _roc(named: Named, axes: Any) -> None:
    from sklearn.metrics import auc, roc_curve

    handles, labels = [], []
    for name, (i, result) in named.items():
        rows = pool(result.predictions)
        x, y, _ = roc_curve(rows.truth == rows.positive, rows.probabilities[0, :, rows.positive])
        handles += axes.plot(x, y, **line_style(i))
        labels.append(f"{shortened(name, 48)} ({auc(x, y):.2f})")
    axes.plot([0, 1], [0, 1], color="#CCCCCC", linewidth=0.7, zorder=0)
    axes.set(xlabel="1 - specificity (area over all test rows in brackets)", ylabel="sensitivity")
    add_legend(axes, handles, labels)


def _convergence(named: Named, metric: str, axes: Any) -> None:
    sign, handles = direction(metric), []
    for i, result in named.values():
        curves = [np.fmax.accumulate(sign * trace.scores) for trace in result.traces()]
        longest = max(map(len, curves), default=1)
        padded = [
            np.pad(curve, (0, longest - len(curve)), "edge") for curve in curves if len(curve)
        ]
        mean = sign * scale(metric) * np.mean(padded or [np.array([np.nan])], axis=0)
        handles += axes.step(np.arange(1, len(mean) + 1), mean, where="post", **line_style(i))
    axes.set(xscale="log", xlabel="subsets scored", ylabel=f"best inner {metric_title(metric)}")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    add_legend(axes, handles, list(named))


def _fronts(named: Named, metric: str, axes: Any) -> None:
    """Draw, for each size, the mean over the folds of the best searched point within that size."""
    handles, labels = [], []
    for name, (i, result) in named.items():
        by_size = points_by_size(result)
        sizes = list(by_size)
        looks: Any = (("search", "--", "white"), ("held_out", "-", COLOURS[i]))
        for side, line, face in looks:
            means = [scale(metric) * mean_score(row, metric, side) for row in by_size.values()]
            handles += axes.plot(
                sizes, means, line, marker=MARKERS[i], color=COLOURS[i], markerfacecolor=face
            )
            labels.append(f"{name}, {side.replace('_', ' ')}")
    axes.set(xlabel="features, at most", ylabel=metric_title(metric))
    axes.xaxis.get_major_locator().set_params(integer=True)
    add_legend(axes, handles, labels)


def _frequencies(named: Named, axes: Any) -> None:
    shares = [
        dict(zip(r.manifest.data.features, r.masks.mean(axis=0), strict=True))
        for _, r in named.values()
    ]
    names = sorted(shares[0], key=lambda name: -sum(found.get(name, 0) for found in shares))
    names, handles = names[:_MOST_FEATURES], []
    for place, ((i, _), found) in enumerate(zip(named.values(), shares, strict=True)):
        y = np.arange(len(names)) + 0.6 * ((place + 0.5) / len(shares) - 0.5)
        handles += axes.plot(
            [100 * found.get(n, 0) for n in names], y, MARKERS[i], color=COLOURS[i]
        )
    axes.set_yticks(range(len(names)), [shortened(name) for name in names])
    axes.set(xlabel="% of folds", xlim=(-4, 104), ylim=(len(names) - 0.4, -0.6))
    axes.grid(axis="y", color="#E5E5E5")
    add_legend(axes, handles, list(named))


def _critical_difference(ranking: Ranking, axes: Any) -> None:
    ranks, k = mean_ranks(ranking.scores), len(ranking.methods)
    gap, order = critical_difference(len(ranking.scores), k), np.argsort(ranks, kind="stable")
    ordered = ranks[order]
    ends = np.searchsorted(ordered, ordered + gap) - 1
    bars = [(i, end) for i, end in enumerate(ends) if end > i and (i == 0 or end > ends[i - 1])]
    for level, (first, last) in enumerate(bars):
        axes.hlines(
            0.5 + level * 0.5,
            ordered[first] - 0.03,
            ordered[last] + 0.03,
            color="black",
            linewidth=2.5,
        )
    top, half = 1 + len(bars) * 0.5, (k + 1) // 2
    for place, method in enumerate(order):
        left = place < half
        y, edge = top + (place if left else k - 1 - place), 1 if left else k
        axes.plot([ranks[method], ranks[method], edge], [0, y, y], color=COLOURS[0], linewidth=0.8)
        label = f" {shortened(ranking.methods[method], 18)} ({ranks[method]:.2f}) "
        axes.text(edge, y, label, ha="right" if left else "left", va="center", fontsize=7)
    axes.set(
        xlim=(1, k), ylim=(top + half - 0.5, 0), yticks=[], xticks=range(1, k + 1, 1 + k // 12)
    )
    axes.set_xlabel(f"mean rank (critical difference {gap:.2f})")
    axes.xaxis.set(ticks_position="top", label_position="top")
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")

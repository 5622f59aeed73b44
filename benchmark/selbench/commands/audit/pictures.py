"""The charts of an audit."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from selbench.analysis.claims import spread
from selbench.api.arrays import Floats
from selbench.api.blocks import Chart
from selbench.commands.audit.ladder import Rung
from selbench.display.formatting import metric_title, scale, starred_title
from selbench.display.painting import COLOURS, FAINT, add_legend, line_style


def claim_chart(claim: float, metric: str, scores: Mapping[str, Floats]) -> Chart:
    title = "The claim against single runs of the method"
    return Chart("claim", title, partial(_claim, claim, metric, scores), 2.8)


def _claim(claim: float, metric: str, scores: Mapping[str, Floats], axes: Any) -> None:
    unit, handles = scale(metric), []
    edges = np.histogram_bin_edges(np.concatenate([*scores.values(), [claim]]) * unit, 25)
    for i, values in enumerate(scores.values()):
        shares = 100 * np.histogram(values * unit, edges)[0] / len(values)
        handles.append(
            axes.stairs(
                shares, edges, fill=i == 0, alpha=1 if i else 0.6, linewidth=1.1, **line_style(i)
            )
        )
    handles.append(axes.axvline(claim * unit, color="black"))
    axes.set(xlabel=metric_title(metric), ylabel="% of runs")
    add_legend(axes, handles, [*scores, "the claim"])


def ladder_chart(claim: float, metric: str, rungs: Sequence[Rung], reached: Rung | None) -> Chart:
    lines = sum(max(len(rung.slips), 1.5) for rung in rungs)
    draw = partial(_ladder, claim, metric, rungs, reached)
    return Chart("ladder", starred_title("The claim on the ladder of slips"), draw, 1.4 + lines / 7)


def _ladder(
    claim: float, metric: str, rungs: Sequence[Rung], reached: Rung | None, axes: Any
) -> None:
    unit, handles = scale(metric), {}
    heights = np.array([max(len(rung.slips), 1.5) + 0.4 for rung in rungs])
    places = heights.cumsum() - heights / 2
    for y, rung in zip(places, rungs, strict=True):
        mean, reach = rung.scores.mean() * unit, 2 * spread(rung.scores) * unit
        name, colour, marker = "mean ± 2 sd", COLOURS[0], "o"
        if rung is reached:
            name, colour, marker = "the first to reach it", COLOURS[1], "s"
        highest = min(mean + reach, 100) if unit == 100 else mean + reach
        axes.hlines(y, mean - reach, highest, color=colour)
        (handles[name],) = axes.plot(mean, y, marker, color=colour)
    handles["the claim"] = axes.axvline(claim * unit, color="black", linestyle="--")
    labels = ["\n+ ".join(rung.slips) + "*" if rung.slips else "no slip" for rung in rungs]
    axes.set_yticks(places, labels, fontsize=6.5)
    axes.set(xlabel=metric_title(metric), ylim=(0, heights.sum()))
    axes.grid(axis="y", color=FAINT)
    add_legend(axes, list(handles.values()), list(handles))

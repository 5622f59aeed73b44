"""A claim against the scores of single runs, as a chart."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from selbench.api.arrays import Floats
from selbench.api.blocks import Chart
from selbench.display.formatting import metric_title, scale
from selbench.display.painting import add_legend, line_style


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

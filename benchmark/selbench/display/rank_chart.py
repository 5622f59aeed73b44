"""Demšar's diagram of mean ranks."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from selbench.analysis.demsar import critical_difference, mean_ranks
from selbench.analysis.ranking import Ranking
from selbench.api.blocks import Chart
from selbench.display.formatting import star, starred_title
from selbench.display.painting import GREY, shortened


def rank_charts(ranking: Ranking, name: str, subject: str) -> Iterator[Chart]:
    """Yield the diagram, if there is a test. `subject` says in words what was ranked."""
    methods = ranking.methods
    if not ranking.testable or len(methods) < 3:
        return
    optimistic = ranking.results[0].manifest.optimistic
    title = f"Ranks by {subject} over {len(ranking.scores)} data sets"
    if optimistic:
        name, title = f"optimistic-{name}", starred_title(title)
    title += ". Nemenyi's test cannot tell apart the methods that a bar joins"
    width = 3.5 if len(methods) <= 8 and max(map(len, methods)) <= 12 else 7.0
    draw = partial(_critical_difference, ranking, star(optimistic))
    yield Chart(name, title, draw, 0.8 + 0.12 * len(methods), width)


def _critical_difference(ranking: Ranking, mark: str, axes: Any) -> None:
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
        axes.plot([ranks[method], ranks[method], edge], [0, y, y], color=GREY, linewidth=0.8)
        label = f" {shortened(ranking.methods[method], 26)}{mark} ({ranks[method]:.2f}) "
        axes.text(edge, y, label, ha="right" if left else "left", va="center", fontsize=7)
    axes.set(
        xlim=(1, k), ylim=(top + half - 0.5, 0), yticks=[], xticks=range(1, k + 1, 1 + k // 12)
    )
    axes.set_xlabel(f"mean rank (critical difference {gap:.2f})")
    axes.xaxis.set(ticks_position="top", label_position="top")
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")

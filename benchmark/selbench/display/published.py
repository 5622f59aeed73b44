"""Our figures among the published ones. The two were not paired, so they are never tested."""

from collections.abc import Sequence

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.literature import Literature, Published, merit_of, nearest
from selbench.analysis.result import Result
from selbench.api.blocks import Cell, Table
from selbench.display.formatting import (
    EMPTY,
    count_cell,
    metric_name,
    number_cell,
    scale,
    score_cell,
    star,
    star_notes,
)

_MOST_FIGURES = 8
_UNPAIRED = (
    "Published figures come from other splits and protocols, and are not tested against ours."
)


def published_cell(figure: Published) -> Cell:
    """Write a figure with its printed digits, in the unit of our own."""
    printed, unit = figure.printed, scale(figure.metric)
    as_fraction = printed.decimals + 2 if printed.percent else printed.decimals
    decimals = max(0, as_fraction - 2) if unit == 100 else as_fraction
    spread = "" if figure.sd is None else f" ± {figure.sd * unit:.{decimals}f}"
    return Cell(f"{printed.value * unit:.{decimals}f}{spread}", printed.value)


def among_published(
    result: Result, figures: Sequence[Published], everything: bool = False
) -> Table:
    """Return the published figures nearest to a result, or all, with the result in its place."""
    manifest = result.manifest
    own = sum(figure.file is not None for figure in figures)
    shown = nearest(figures, [manifest], len(figures) if everything else max(own, _MOST_FIGURES))
    metrics = list(dict.fromkeys(figure.metric for figure in figures if figure in shown))
    rows = [
        [*line, Cell(metric_name(metric))]
        for metric in metrics
        for line in _lines(result, metric, [f for f in shown if f.metric == metric])
    ]
    columns = ["source", "method", "score", "features", "protocol", "metric"]
    if len(metrics) == 1:
        columns = ["source", "method", metric_name(metrics[0]), "features", "protocol"]
        rows = [row[:-1] for row in rows]
    notes = [*star_notes(manifest.optimistic), _UNPAIRED, *_quoting(shown)]
    if len({min(figure.likeness(manifest), 2) for figure in shown}) > 1:
        notes.append("Those of the same classifier come first, then those of a like protocol.")
    if len(shown) < len(figures):
        notes.append(f"These are {len(shown)} of {len(figures)}; published=all lists them all.")
    return Table(f"Published figures for {result.dataset}", columns, rows, notes)


def _lines(result: Result, metric: str, figures: Sequence[Published]) -> list[list[Cell]]:
    """Return rows by likeness, then by score. The result stands among the most like it."""
    manifest = result.manifest
    ranked = []
    for f in figures:
        size = EMPTY if f.n_features is None else count_cell(f.n_features)
        line = [Cell(f.citation), Cell(f.method), published_cell(f), size, Cell(f.protocol_text)]
        ranked.append((min(f.likeness(manifest), 2), f.merit, line))
    mean = result.estimate(metric).mean
    ours = score_cell(metric, mean, bold=True, mark=star(manifest.optimistic))
    if ours is not EMPTY:
        method = Cell(f"{manifest.selector}, {manifest.classifier}", bold=True)
        size = number_cell(result.n_features, 1)
        line = [Cell("this run", bold=True), method, ours, size, Cell(manifest.protocol)]
        ranked.append((max(likeness for likeness, _, _ in ranked), merit_of(metric, mean), line))
    return [line for _, _, line in sorted(ranked, key=lambda row: row[:2], reverse=True)]


def beside_published(comparison: Comparison, literature: Literature) -> Table | None:
    """Return, for each data set, our best and the median and the best published figure."""
    rows = []
    keys = [key for key in comparison.keys if key != "dataset"]
    for results in grouped(comparison.results, lambda result: result.dataset).values():
        first = results[0]
        figures = [
            f
            for f in literature.on(first.manifest, first.dataset)
            if f.metric == first.manifest.metric
        ]
        if not figures:
            continue
        name = Cell(first.dataset)
        if ours := next((result for result in results if result in comparison.best), None):
            score = score_cell(ours.manifest.metric, ours.score.mean)
            label = Cell(f"our best: {comparison.name(ours, keys)}")
            rows.append([name, label, score, Cell(ours.manifest.protocol)])
        picks = {"best": figures[0], "median": figures[len(figures) // 2]}
        for word, f in list(picks.items())[: len(figures)]:
            label = Cell(f"{word} of {len(figures)}: {f.citation}, {f.method}")
            rows.append([name, label, published_cell(f), Cell(f.protocol_text)])
    columns = ["dataset", "source", "score", "protocol"]
    notes = [
        _UNPAIRED,
        "Our best is as measured. The winner's corrected score allows for the picking.",
    ]
    return Table("Beside published figures", columns, rows, notes, keys=2) if rows else None


def _quoting(figures: Sequence[Published]) -> list[str]:
    quoted = grouped((figure for figure in figures if figure.quoted_by), lambda f: f.quoted_by)
    return [f"{len(found)} of them as quoted by {key}." for key, found in quoted.items()]

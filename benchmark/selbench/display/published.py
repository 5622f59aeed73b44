"""Our figures among the published ones. The two were not paired, so they are never tested."""

from collections.abc import Sequence

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.literature import Literature, Published
from selbench.analysis.result import Result
from selbench.api.blocks import Cell, Table
from selbench.display.formatting import (
    EMPTY,
    metric_name,
    number_cell,
    scale,
    score_cell,
    star,
    star_notes,
)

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


def among_published(result: Result, figures: Sequence[Published]) -> Table:
    """Return all published figures for one result's data, with the result in its place."""
    manifest = result.manifest
    metrics = list(dict.fromkeys(figure.metric for figure in figures))
    rows = []
    for metric in metrics:
        lines = [
            [
                Cell(f.citation),
                Cell(f.method),
                published_cell(f),
                number_cell(f.n_features),
                Cell(f.protocol_text),
            ]
            for f in figures
            if f.metric == metric
        ]
        ours = score_cell(
            metric, result.estimate(metric).mean, bold=True, mark=star(manifest.optimistic)
        )
        if ours is not EMPTY:
            method = Cell(f"{manifest.selector}, {manifest.classifier}", bold=True)
            size = number_cell(result.n_features, 1)
            lines.append([Cell("this run", bold=True), method, ours, size, Cell(manifest.protocol)])
        lines.sort(key=lambda line: -(line[2].value or 0))
        rows += [[*line, Cell(metric_name(metric))] for line in lines]
    columns = ["source", "method", "score", "features", "protocol", "metric"]
    if len(metrics) == 1:
        columns = ["source", "method", metric_name(metrics[0]), "features", "protocol"]
        rows = [row[:-1] for row in rows]
    notes = [*star_notes(manifest.optimistic), _UNPAIRED, *_quoting(figures)]
    return Table(f"Published figures for {result.dataset}", columns, rows, notes)


def beside_published(comparison: Comparison, literature: Literature) -> Table | None:
    """Return, for each data set, our best and the median and the highest published figure."""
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
        picks = {"highest": figures[0], "median": figures[len(figures) // 2]}
        for word, f in list(picks.items())[: len(figures)]:
            label = Cell(f"{word} of {len(figures)}: {f.citation}, {f.method}")
            rows.append([name, label, published_cell(f), Cell(f.protocol_text)])
    columns = ["dataset", "source", "score", "protocol"]
    return Table("Beside published figures", columns, rows, [_UNPAIRED], keys=2) if rows else None


def _quoting(figures: Sequence[Published]) -> list[str]:
    quoted = grouped((figure for figure in figures if figure.quoted_by), lambda f: f.quoted_by)
    return [f"{len(found)} are as {key} quotes them." for key, found in quoted.items()]

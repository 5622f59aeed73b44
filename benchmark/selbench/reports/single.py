"""One result in full."""

import math
from collections.abc import Iterator

import numpy as np

from selbench.contracts.options import value_text
from selbench.contracts.report import Block, Cell, Heading, Paragraph, Table
from selbench.errors import listing
from selbench.reports import cells
from selbench.reports.cells import EMPTY, counted, metric_title, number_cell, score_cell, score_text
from selbench.results.comparison import grouped
from selbench.results.result import Result
from selbench.statistics.stability import stability

_SHOWN = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "f1", "mcc", "roc_auc")
_CUT_SHORT = {"budget": "cut short by the budget", "seconds": "cut short by budget_seconds"}
_MOST_ROWS = 20
_MOST_CLASSES = 10


def single_blocks(result: Result) -> Iterator[Block]:
    manifest, data = result.manifest, result.manifest.data
    yield Heading(f"{manifest.selector} with {manifest.classifier} on {result.dataset}")
    options = " ".join(f"{key}={value_text(manifest.options[key])}" for key in manifest.changed)
    yield Paragraph(
        f"{data.rows:,} rows, {counted(len(data.features), 'feature')}; protocol "
        f"{manifest.protocol}, {counted(result.n_splits, 'split')}. {options}".strip()
    )
    yield from map(Paragraph, data.notes)
    yield _scores(result)
    if len(data.classes) <= _MOST_CLASSES:
        yield _confusion(result)
    if not result.masks.all() or manifest.selector != "none":
        yield _features(result)
    if any(fold.search.front for fold in result.folds):
        yield front_table(result)


def interval_note(result: Result) -> str:
    if result.one_pass:
        return "Intervals: Wilson's for shares, else a jackknife over the test rows."
    if result.textbook:
        return "Intervals: Nadeau-Bengio, in the textbook form."
    return "Intervals: Nadeau-Bengio (at most ten splits count), no narrower than Wilson's."


def search_notes(result: Result) -> Iterator[str]:
    """Yield what a reader must know about how the folds went."""
    said = dict.fromkeys(line for fold in result.folds for line in fold.search.warnings)
    yield from list(said)[:3]
    if result.manifest.balanced:
        yield "One class has over 80% of the rows, so the classes weigh equally (threshold=auto)."


def majority_score(result: Result) -> float | None:
    """Return what always answering the largest class scores, where that is a useful floor."""
    counts = list(result.manifest.data.classes.values())
    floors = {"accuracy": max(counts) / sum(counts), "balanced_accuracy": 1 / len(counts)}
    return (floors | {"roc_auc": 0.5, "mcc": 0.0}).get(result.manifest.metric)


def _scores(result: Result) -> Table:
    manifest = result.manifest
    main, mark = manifest.metric, "*" * manifest.optimistic
    rows, pooled = [], []
    for metric in dict.fromkeys([main, *(m for m in _SHOWN if m in result.metric_names)]):
        found = result.estimate(metric)
        pooled += [cells.metric_name(metric)] * found.pooled
        score = score_cell(metric, found.mean, bold=metric == main, mark=mark)
        rows.append(
            [
                Cell(metric_title(metric), bold=metric == main),
                Cell("undefined") if math.isnan(found.mean) else score,
                cells.interval_cell(metric, found),
                score_cell(metric, result.search_score if metric == main else None),
                score_cell(metric, majority_score(result) if metric == main else None),
            ]
        )
    notes = [cells.OPTIMISTIC] * manifest.optimistic + [interval_note(result)]
    if pooled:
        notes.append(f"Pooled over the folds, as some lack a class: {listing(pooled)}.")
    if manifest.runs > 1:
        figures = (score_text(main, value) for value in result.over_runs.values())
        notes.append("Over {} runs: sd {}, best {}, worst {}.".format(manifest.runs, *figures))
    if result.search_score is not None:
        used = result.evaluations
        notes.append(f"A search scored {used:,.0f} subsets on average. Its own score is no test.")
    for reason, count in result.stops.items():
        ended = _CUT_SHORT.get(reason, f"stopped early ({reason})")
        notes.append(f"{count} of {counted(len(result.folds), 'search', 'searches')} {ended}.")
    title = "optimistic" if manifest.optimistic else "held out"
    columns = ["metric", title, "95% interval", "search's own", "majority class"]
    return Table("Scores", columns, rows, [*notes, *search_notes(result)])


def _confusion(result: Result) -> Table:
    data = result.manifest.data
    rows = [
        [Cell(name), *map(number_cell, counts)]
        for name, counts in zip(data.classes, result.confusion.tolist(), strict=True)
    ]
    notes = [f"The positive class is {data.positive}."] * (len(data.classes) == 2)
    columns = ["true class", *(f"called {name}" for name in data.classes)]
    return Table("Test rows, summed over the folds", columns, rows, notes)


def _features(result: Result) -> Table:
    data, masks = result.manifest.data, result.masks
    shares, final = masks.mean(axis=0), set(result.final.selected if result.final else ())
    order = [j for j in np.argsort(-shares, kind="stable").tolist() if shares[j] or j in final]
    rows = [
        [Cell(data.features[j]), number_cell(100 * shares[j]), Cell("yes") if j in final else EMPTY]
        for j in order[:_MOST_ROWS]
    ]
    notes = [f"{result.n_features:.1f} of {len(data.features)} features in a fold, on average."]
    if len(order) > _MOST_ROWS:
        notes[0] += f" {len(order) - _MOST_ROWS} more were chosen less often, or as often."
    if found := stability(masks):
        notes.append(
            "Stability (Nogueira): {:.2f}, {:.2f} to {:.2f}.".format(found.value, *found.interval)
        )
    if (hits := result.true_features) is not None:
        notes.append(f"It found {hits:.1f} of the {len(data.relevant)} true features, on average.")
    if result.final:
        names = listing(result.names(result.final.selected), 50)
        notes.append(f"Chosen on all rows, so not itself tested: {names}.")
    width = 3 if result.final else 2
    columns = ["feature", "% of folds", "on all rows"]
    return Table("Features chosen", columns[:width], [row[:width] for row in rows], notes)


def front_table(result: Result) -> Table:
    """Return the fronts of all folds by subset size, as the search saw them and held out."""
    points = [point for fold in result.folds for point in fold.search.front]
    metrics = list(points[0].search) or [result.manifest.metric]
    rows = []
    for alike in grouped(
        sorted(points, key=lambda p: len(p.selected)), lambda p: len(p.selected)
    ).values():
        row = [number_cell(len(alike[0].selected)), number_cell(len(alike))]
        for metric in metrics:
            for side in ([p.search for p in alike], [p.held_out for p in alike]):
                values = [v for scores in side if not math.isnan(v := scores.get(metric, math.nan))]
                row.append(score_cell(metric, float(np.mean(values)) if values else None))
        rows.append(row)
    tested = "optimistic" if result.manifest.optimistic else "held out"
    sides = [f"{cells.metric_name(m)}, {side}" for m in metrics for side in ("search", tested)]
    notes = [f"{len(rows) - _MOST_ROWS} larger sizes are not shown."] * (len(rows) > _MOST_ROWS)
    volumes = [
        f.hypervolumes for f in result.folds if f.hypervolumes and np.isfinite(f.hypervolumes).all()
    ]
    if volumes:
        search, held_out = np.mean(volumes, axis=0)
        notes.append(f"Mean hypervolume: {search:.3f} in the search, {held_out:.3f} {tested}.")
    return Table("Fronts, by subset size", ["features", "points", *sides], rows[:_MOST_ROWS], notes)

"""One result in full."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from selbench.analysis.fronts import mean_score, points_by_size
from selbench.analysis.notes import run_notes
from selbench.analysis.result import Result
from selbench.analysis.subgroups import subgroups_of
from selbench.api.blocks import Block, Cell, Heading, Paragraph, Table
from selbench.api.errors import listing
from selbench.api.options import value_text
from selbench.display import formatting
from selbench.display.formatting import (
    EMPTY,
    counted,
    metric_title,
    number_cell,
    score_cell,
    score_text,
    star,
    star_notes,
)
from selbench.display.validation import permutation_text, subgroup_table

# What comes before this heading fits about one screen.
DETAILS = Heading("Details")
_SHOWN = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "f1", "mcc", "roc_auc")
_CUT_SHORT = {
    "budget": "cut short by the budget",
    "seconds": "cut short by budget_seconds",
    "calls": "ended when the calls were used",
}
_MOST_ROWS = 20
_MOST_CLASSES = 10


def single_blocks(result: Result) -> Iterator[Block]:
    manifest, data = result.manifest, result.manifest.data
    yield Heading(f"{manifest.selector} with {manifest.classifier} on {result.dataset}")
    options = " ".join(f"{key}={value_text(manifest.options[key])}" for key in manifest.changed)
    own = manifest.own_test_rows
    rows = f"{data.rows - own:,} rows" + (f" and {own:,} test rows" if own else "")
    yield Paragraph(
        f"{rows}, {counted(len(data.features), 'feature')}; protocol "
        f"{manifest.protocol}, {counted(result.n_splits, 'split')}. {options}".strip()
    )
    yield from map(Paragraph, data.notes)
    yield _scores(result)
    selects = not result.masks.all() or manifest.selector != "none"
    if selects and result.final:
        yield Paragraph(_to_take_away(result, result.final.selected))
    yield DETAILS
    if result.by is not None:
        yield subgroup_table(subgroups_of(result, result.by))
    if len(data.classes) <= _MOST_CLASSES:
        yield _confusion(result)
    if selects:
        yield _features(result)
    if result.folds[0].tuned:
        yield _tuned(result)
    if any(fold.search.front for fold in result.folds):
        yield _front_table(result)


def interval_note(result: Result) -> str:
    by_group = " They count groups, not rows." if result.sample.grouped else ""
    if not result.by_folds(result.manifest.metric):
        wider = ", widened for the overlap of the training rows" if result.n_splits > 1 else ""
        return f"Intervals: Wilson's or a jackknife{wider}.{by_group}"
    if result.textbook:
        return "Intervals: Nadeau-Bengio, in the textbook form."
    return (
        f"Intervals: Nadeau-Bengio (at most ten splits count), no narrower than Wilson's.{by_group}"
    )


def counts_note(results: Sequence[Result]) -> str:
    if any(result.passes > 1 for result in results):
        return "Counts are the test rows of one pass, as the mean over the runs and repeats."
    return "Counts are the test rows of all folds."


def majority_score(result: Result) -> float | None:
    """Return what always answering the largest class scores, where that is a useful floor."""
    counts = [count for count in result.confusion.sum(axis=1).tolist() if count]
    floors = {"accuracy": max(counts) / sum(counts), "balanced_accuracy": 1 / len(counts)}
    return (floors | {"roc_auc": 0.5, "mcc": 0.0}).get(result.manifest.metric)


def _scores(result: Result) -> Table:
    manifest = result.manifest
    main, mark = manifest.metric, star(manifest.optimistic)
    beside = [] if result.all_features is None else [result.all_features]
    rows, pooled = [], []
    for metric in dict.fromkeys([main, *(m for m in _SHOWN if m in result.metric_names)]):
        found = result.estimate(metric)
        if found.pooled:
            pooled.append(formatting.metric_name(metric))
        score = score_cell(metric, found.mean, bold=metric == main, mark=mark)
        rows.append(
            [
                Cell(metric_title(metric), bold=metric == main),
                Cell("undefined") if math.isnan(found.mean) else score,
                formatting.interval_cell(metric, found),
                *(score_cell(metric, own.estimate(metric).mean, mark=mark) for own in beside),
                score_cell(metric, result.search_score if metric == main else None),
            ]
        )
    notes = [*star_notes(manifest.optimistic), interval_note(result)]
    if (floor := majority_score(result)) is not None:
        notes.append(f"Always calling the majority class scores {score_text(main, floor)}.")
    if result.shuffled:
        notes.append(permutation_text(result))
    if pooled:
        notes.append(f"Computed over all folds at once, as some lack a class: {listing(pooled)}.")
    if manifest.runs > 1:
        figures = (score_text(main, value) for value in result.over_runs.values())
        notes.append("Over {} runs: sd {}, best {}, worst {}.".format(manifest.runs, *figures))
    if result.search_score is not None:
        used = counted(round(result.evaluations), "subset")
        if manifest.options.get("calls"):
            used += f" in {np.mean([fold.search.calls or 0 for fold in result.folds]):,.0f} calls"
        notes.append(f"A search scored {used} on average. Its own score is no test.")
    for reason, count in result.stops.items():
        ended = _CUT_SHORT.get(reason, f"stopped early ({reason})")
        notes.append(f"{count} of {counted(len(result.folds), 'search', 'searches')} {ended}.")
    title = "optimistic" if manifest.optimistic else "held out"
    with_all = ["all features"] if beside else []
    columns = ["metric", title, "95% interval", *with_all, "search's own"]
    return Table("Scores", columns, rows, [*notes, *run_notes(result)])


def _to_take_away(result: Result, selected: list[int]) -> str:
    size = f"{len(selected):,} of {counted(len(result.manifest.data.features), 'feature')}"
    names = listing(result.names(selected), 50)
    said = f"It keeps {size}. Chosen on all rows, so not itself tested: {names}."
    if result.manifest.own_test_rows:
        said = f"It keeps {size}. The subset that was tested, and the one to take away: {names}."
    floor = majority_score(result)
    if floor is not None and result.score.low <= floor:
        said += " The score is not clearly above guessing, so this subset is not a finding."
    return said


def _confusion(result: Result) -> Table:
    data = result.manifest.data
    rows = [
        [Cell(name), *map(formatting.count_cell, counts)]
        for name, counts in zip(data.classes, result.confusion.tolist(), strict=True)
    ]
    notes = [counts_note([result])]
    if len(data.classes) == 2:
        notes[0] += f" The positive class is {data.positive}."
    columns = ["true class", *(f"called {name}" for name in data.classes)]
    return Table("Test rows", columns, rows, notes)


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
    if result.stability is not None:
        found = result.stability
        notes.append(
            "Stability (Nogueira): {:.2f}, {:.2f} to {:.2f}.".format(found.value, *found.interval)
        )
    if (hits := result.true_features) is not None:
        notes.append(f"It found {hits:.1f} of the {len(data.relevant)} true features, on average.")
    width = 3 if result.final and not result.manifest.own_test_rows else 2
    columns = ["feature", "% of folds", "on all rows"]
    return Table("Features chosen", columns[:width], [row[:width] for row in rows], notes)


def _tuned(result: Result) -> Table:
    """Return each combination of values that tuning chose, with the folds that chose it."""
    names = list(result.folds[0].tuned or ())
    folds: dict[tuple[str, ...], list[str]] = {}
    for number, fold in enumerate(result.folds, 1):
        values = tuple(map(value_text, (fold.tuned or {}).values()))
        folds.setdefault(values, []).append(str(number))
    commonest = sorted(folds.items(), key=lambda item: -len(item[1]))[:_MOST_ROWS]
    rows = [[*map(Cell, values), Cell(listing(numbers, 12))] for values, numbers in commonest]
    return Table(
        "Values tuned on the inner splits", [*names, "in the folds"], rows, keys=len(names)
    )


def _front_table(result: Result) -> Table:
    """Return, for each size, the folds' best subsets within it: in the search, and held out."""
    by_size = points_by_size(result)
    metrics = list(next(iter(by_size.values()))[0].search) or [result.manifest.metric]
    rows = []
    for size, points in by_size.items():
        row = [number_cell(size)]
        for metric in metrics:
            row.append(score_cell(metric, mean_score(points, metric, "search")))
            row.append(score_cell(metric, mean_score(points, metric, "held_out")))
        rows.append(row)
    tested = "optimistic" if result.manifest.optimistic else "held out"
    sides = [f"{formatting.metric_name(m)}, {side}" for m in metrics for side in ("search", tested)]
    notes = ["Each row is the mean over all folds of the search's best subset within that size."]
    if len(rows) > _MOST_ROWS:
        notes.append(f"{len(rows) - _MOST_ROWS} larger sizes are not shown.")
    volumes = [
        f.hypervolumes for f in result.folds if f.hypervolumes and np.isfinite(f.hypervolumes).all()
    ]
    if volumes:
        search, held_out = np.mean(volumes, axis=0)
        notes.append(f"Mean hypervolume: {search:.3f} in the search, {held_out:.3f} {tested}.")
    return Table("Fronts, by subset size", ["features, at most", *sides], rows[:_MOST_ROWS], notes)

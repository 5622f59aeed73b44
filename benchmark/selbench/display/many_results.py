"""Several results in one table: a row each, or crossed as rows and columns."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.demsar import mean_ranks
from selbench.analysis.notes import run_notes
from selbench.analysis.ranking import Ranking
from selbench.analysis.result import Result, direction
from selbench.api.blocks import Cell, Table
from selbench.api.errors import UserError, listing, suggest
from selbench.display import formatting
from selbench.display.formatting import EMPTY, number_cell, score_cell, score_text, star
from selbench.display.one_result import counts_note, interval_note, majority_score
from selbench.extend.catalogue import catalogue
from selbench.plan.experiment import as_overrides


def _size(result: Result) -> str:
    return f"!{result.n_features:.1f}" if result.cut_short else f"{result.n_features:.1f}"


def _optimism(result: Result) -> Cell:
    metric, own = result.manifest.metric, result.search_score
    return (
        EMPTY if own is None else score_cell(metric, direction(metric) * (own - result.score.mean))
    )


def _true_features(result: Result) -> Cell:
    hits, relevant = result.true_features, result.manifest.data.relevant
    return EMPTY if hits is None else Cell(f"{hits:.1f}/{len(relevant)}", hits)


def _runs(result: Result) -> Cell:
    figures = result.over_runs if result.manifest.runs > 1 else {}
    text = ", ".join(score_text(result.manifest.metric, value) for value in figures.values())
    return Cell(text, figures.get("sd"))


def _hypervolume(side: int) -> Callable[[Result], Cell]:
    def cell(result: Result) -> Cell:
        volumes = [fold.hypervolumes[side] for fold in result.folds if fold.hypervolumes]
        return number_cell(float(np.mean(volumes)) if volumes else None, 3)

    return cell


# What `show=` may name besides metrics, with each column's heading.
MEASURES: dict[str, tuple[str, Callable[[Result], Cell]]] = {
    "interval": ("95% CI", lambda r: formatting.interval_cell(r.manifest.metric, r.score)),
    "features": ("size", lambda r: Cell(_size(r), r.n_features)),
    "optimism": ("optim.", _optimism),
    "stability": (
        "stab.",
        lambda r: number_cell(r.stability.value if r.stability else None, 2),
    ),
    "found": ("true", _true_features),
    "runs": ("runs: sd, best, worst", _runs),
    "time": ("time", lambda r: Cell(formatting.duration(r.seconds), r.seconds)),
    "search": ("search", lambda r: score_cell(r.manifest.metric, r.search_score)),
    "subsets": ("subsets", lambda r: number_cell(r.evaluations)),
    "hv_search": ("HV search", _hypervolume(0)),
    "hv_held_out": ("HV held out", _hypervolume(1)),
}
_LEGEND = {
    "features": "size: features used",
    "optimism": "optim.: how much better the search scored itself",
    "stability": "stab.: Nogueira's stability",
    "found": "true: true features found",
    "time": "time: all folds of one run, on one core",
}


def check_shown(show: Sequence[str]) -> None:
    known = [*MEASURES, "p", "counts", *catalogue().of_kind("metric")]
    for name in show:
        if name not in known:
            raise UserError(f'show has no "{name}"; {suggest(name, known)}')


def long_table(comparison: Comparison, show: Sequence[str], first: Sequence[str] = ()) -> Table:
    """Return a row for each result, grouped by the keys in `first` or else by data set."""
    keys = list(dict.fromkeys([*first, *comparison.keys])) or ["dataset"]
    groups = grouped(comparison.results, lambda r: comparison.label(r, first or ["dataset"]))
    results = [result for group in groups.values() for result in group]
    measured = {
        name: [_measure(comparison, name, r) for r in results] for name in show if name != "counts"
    }
    measured = {name: column for name, column in measured.items() if any(c.text for c in column)}
    rows = [
        [
            *map(Cell, comparison.label(r, keys)),
            _score(comparison, r),
            *(c[i] for c in measured.values()),
        ]
        for i, r in enumerate(results)
    ]
    headings = [MEASURES[n][0] if n in MEASURES else formatting.metric_name(n) for n in measured]
    columns = [*_headings(keys), "score", *headings]
    legend = "; ".join(_LEGEND[name] for name in measured if name in _LEGEND)
    notes = [legend + "."] if legend else []
    notes += dict.fromkeys(map(interval_note, results))
    return Table(_title(comparison), columns, rows, [*notes, *_notes(comparison)], keys=len(keys))


def counts_table(comparison: Comparison) -> Table | None:
    """Return what a score can hide: how each two-class result does on either class."""
    keys, rows = comparison.keys or ["dataset"], []
    positives: dict[str, None] = {}
    for result in comparison.results:
        data = result.manifest.data
        if len(data.classes) == 2:
            order = [code := list(data.classes).index(data.positive), 1 - code]
            counts = result.confusion[np.ix_(order, order)]
            mark = star(result.manifest.optimistic)
            shares = (row[i] / row.sum() if row.any() else None for i, row in enumerate(counts))
            scores = [score_cell("sensitivity", share, mark=mark) for share in shares]
            labels = map(Cell, comparison.label(result, keys))
            rows.append([*labels, *scores, *map(formatting.count_cell, counts.ravel().tolist())])
            positives[f"{data.positive} in {result.dataset}"] = None
    columns = [*_headings(keys), "sensitivity", "specificity", "TP", "FN", "FP", "TN"]
    note = f"{counts_note(comparison.results)} Positive: {listing(positives)}."
    return (
        Table("Either class, in % and in rows", columns, rows, [note], keys=len(keys))
        if rows
        else None
    )


def _headings(keys: Sequence[str]) -> list[str]:
    """Without the dot, a long key can wrap."""
    return [key.replace(".", " ") for key in keys]


def crossed_table(
    comparison: Comparison,
    across: Sequence[str],
    first: Sequence[str],
    ranking: Ranking | None,
    expected: tuple[Sequence[str], Sequence[str]] = ((), ()),
) -> Table:
    """Return the field's standard table. Keys that are not `across` go down, so none is averaged.

    `expected` lists a study's rows and columns, so that a cell without a result is shown as such.
    """
    down = [k for k in dict.fromkeys([*first, "dataset", *comparison.keys]) if k not in across]
    lines = grouped(comparison.results, lambda result: comparison.label(result, down))
    lines = {(name,): [] for name in expected[0]} | lines
    columns = grouped(comparison.results, lambda result: comparison.name(result, across))
    columns = {name: [] for name in expected[1]} | columns
    rows = []
    for label, results in lines.items():
        by_name = {comparison.name(result, across): result for result in results}
        found = (by_name.get(str(name)) for name in columns)
        row = [
            _crossed_cell(comparison, result) if result else Cell("no result") for result in found
        ]
        rows.append([*map(Cell, label), *row])  # type: ignore[call-overload]
    padding, footer = [EMPTY] * (len(down) - 1), []
    if comparison.contrasts:
        counts = (_mark_counts(comparison, results) for results in columns.values())
        footer.append([Cell("win/tie/loss"), *padding, *counts])
    if ranking and len(ranking.scores):
        ranks = dict(zip(ranking.methods, mean_ranks(ranking.scores).tolist(), strict=True))
        footer.append(
            [Cell("mean rank"), *padding, *(number_cell(ranks.get(str(n)), 2) for n in columns)]
        )
    over = "runs" if any(r.manifest.runs > 1 for r in comparison.results) else "splits"
    notes = [f"Mean ± sd over {over} (features used).", *_notes(comparison)]
    headings = [*down, *map(str, columns)]
    return Table(_title(comparison), headings, rows + footer, notes, len(footer), len(down))


def _measure(comparison: Comparison, name: str, result: Result) -> Cell:
    if name == "p":
        p = comparison.contrasts[result].p if result in comparison.contrasts else None
        return EMPTY if p is None else Cell(formatting.p_text(p), p)
    if name in MEASURES:
        return MEASURES[name][1](result)
    return score_cell(name, result.estimate(name).mean, mark=star(result.manifest.optimistic))


def _mark(comparison: Comparison, result: Result) -> str:
    if result.manifest.optimistic:
        return "*"
    return comparison.contrasts[result].mark if result in comparison.contrasts else ""


def _with_mark(comparison: Comparison, result: Result, text: str) -> Cell:
    marked = comparison.contrasts or any(r.manifest.optimistic for r in comparison.results)
    ending = f" {_mark(comparison, result):1}" if marked else ""
    return Cell(text + ending, result.score.mean, result in comparison.best)


def _score(comparison: Comparison, result: Result) -> Cell:
    return _with_mark(comparison, result, score_text(result.manifest.metric, result.score.mean))


def _crossed_cell(comparison: Comparison, result: Result) -> Cell:
    metric = result.manifest.metric
    by_run = any(r.manifest.runs > 1 for r in comparison.results)
    values = result.pass_scores(metric).mean(axis=1) if by_run else result.scores(metric)[0]
    spread = len(values) > 1 and np.isfinite(values).all() and (by_run or not result.one_pass)
    sd = f" ± {score_text(metric, float(values.std(ddof=1)))}" if spread else ""
    size = f"{result.n_features:.1f}" + ("!" if result.cut_short else "")
    text = f"{score_text(metric, result.score.mean)}{sd} ({size})"
    return _with_mark(comparison, result, text)


def _mark_counts(comparison: Comparison, results: list[Result]) -> Cell:
    marks = [_mark(comparison, result) for result in results]
    counts = [marks.count(mark) for mark in "+=-"]
    return Cell("/".join(map(str, counts)), counts[0] - counts[2]) if any(counts) else EMPTY


def _title(comparison: Comparison) -> str:
    metrics = dict.fromkeys(result.manifest.metric for result in comparison.results)
    title = " or ".join(map(formatting.metric_title, metrics))
    common = as_overrides(comparison.common)
    return title[0].upper() + title[1:] + (f" ({common})" if common else "")


def _notes(comparison: Comparison) -> Iterator[str]:
    results = comparison.results
    if any(result.manifest.optimistic for result in results):
        yield formatting.OPTIMISTIC
    yield from _test_notes(comparison)
    if any(result.cut_short for result in results):
        yield "! The budget cut some of its searches short."
    sets = {r.dataset: r for r in results}
    by_metric = grouped(sets.values(), lambda result: result.manifest.metric)
    for alike in list(by_metric.values())[1:]:
        names = listing(result.dataset for result in alike)
        yield f"The score is {formatting.metric_name(alike[0].manifest.metric)} on {names}."
    floors = [
        f"{name} {score_text(r.manifest.metric, floor)}"
        for name, r in sets.items()
        if (floor := majority_score(r)) is not None
    ]
    if floors:
        yield f"Majority class: {listing(floors)}."
    said = [(note, r) for r in results for note in [*r.manifest.data.notes, *run_notes(r)]]
    for note, pairs in grouped(said, lambda pair: pair[0]).items():
        about_data = note in pairs[0][1].manifest.data.notes
        keys = ["dataset"] if about_data else comparison.keys
        yield f"{listing(dict.fromkeys(comparison.name(r, keys) for _, r in pairs), 4)}: {note}"


def _test_notes(comparison: Comparison) -> Iterator[str]:
    if comparison.baseline is None:
        yield "No test: give baseline=NAME to mark the significant differences."
        return
    tests = dict.fromkeys(contrast.test for contrast in comparison.contrasts.values())
    name = comparison.baseline[1]
    if used := " or ".join(filter(None, tests)):
        yield f"+ better, = no clear gap, - worse than {name}: {used}, Holm's correction, 5% level."
    if None in tests:
        yield "? Too little data for a test."
    if not tests:
        yield f"No test: no held-out result shares its splits with one result of {name}."

"""How each quantity is named and written, and what a gap in it does and does not show."""

from dataclasses import dataclass

from selbench.analysis.result import Result
from selbench.analysis.standings import Standings
from selbench.api.blocks import Cell
from selbench.display.formatting import (
    EMPTY,
    capitalised,
    metric_name,
    metric_title,
    scale,
    score_text,
    star,
    starred_title,
)


@dataclass(frozen=True)
class Words:
    """`better` and `worse` complete "it ... than the baseline"."""

    subject: str
    label: str
    decimals: int
    better: str
    worse: str
    meaning: str


_SEARCH = "It was measured on the rows that guided the search, so it says nothing of new rows."
_VOLUME = "Hypervolume is the share of the objectives' space that a front dominates"
_WORDS = {
    "score": Words("score", "score", 3, "generalises better", "generalises worse", ""),
    "fitness": Words(
        "fitness",
        "fitness",
        4,
        "searches better",
        "searches worse",
        "Fitness is the chosen subset's (1 - w) x error + w x share of features kept, where w is "
        f"size_weight: lower is better. {_SEARCH}",
    ),
    "size": Words("subset size", "features", 1, "keeps fewer features", "keeps more", ""),
    "time": Words(
        "time",
        "seconds",
        3,
        "is faster",
        "is slower",
        "Time is that of one run on one core: search, fit and test. It was taken by the clock when "
        "the run was computed, so other work on the machine adds to it.",
    ),
    "hypervolume": Words(
        "hypervolume",
        "hypervolume",
        4,
        "searches better",
        "searches worse",
        f"{_VOLUME}: higher is better. {_SEARCH}",
    ),
    "igd": Words(
        "IGD",
        "IGD",
        4,
        "searches better",
        "searches worse",
        "IGD is the mean distance to a front from the non-dominated union of all these methods' "
        f"fronts on that split: lower is better. {_SEARCH}",
    ),
    "hypervolume_held_out": Words(
        "held-out hypervolume",
        "hypervolume",
        4,
        "generalises better",
        "generalises worse",
        f"{_VOLUME}, here on the test rows: higher is better.",
    ),
}


def _metrics(standings: Standings) -> list[str]:
    return list(dict.fromkeys(r.manifest.metric for r in standings.comparison.results))


def _is_score(standings: Standings) -> bool:
    return standings.quantity.name == "score"


def meaning(standings: Standings) -> str:
    return _WORDS[standings.quantity.name].meaning


def claims(standings: Standings) -> tuple[str, str]:
    """Return the words for a win and for a loss. No optimistic figure speaks of new rows."""
    words = _WORDS[standings.quantity.name]
    if standings.quantity.held_out and standings.comparison.optimistic:
        return "looks better", "looks worse"
    return words.better, words.worse


def subject(standings: Standings) -> str:
    if not _is_score(standings):
        return _WORDS[standings.quantity.name].subject
    metrics = _metrics(standings)
    name = metric_name(metrics[0]) if len(metrics) == 1 else "score"
    return name if standings.comparison.optimistic else f"held-out {name}"


def axis_label(standings: Standings) -> str:
    metrics = _metrics(standings)
    if _is_score(standings) and len(metrics) == 1:
        return metric_title(metrics[0])
    return _WORDS[standings.quantity.name].label


def caption(standings: Standings, rest: str) -> str:
    """Return a table's title: the quantity with its unit, the star if it has one, and the rest."""
    in_percent = all(unit(standings, r) == 100 for r in standings.comparison.results)
    measure = ", %" if in_percent else ", s" if standings.quantity.name == "time" else ""
    start = capitalised(subject(standings)) + measure
    return f"{starred_title(start, standings.comparison.optimistic)}: {rest}"


def table_name(standings: Standings, part: str) -> str:
    starred = "-optimistic" if standings.comparison.optimistic else ""
    return f"{standings.quantity.name}-{part}{starred}"


def unit(standings: Standings, result: Result) -> int:
    return scale(result.manifest.metric) if _is_score(standings) else 1


def figure_cell(standings: Standings, result: Result, value: float | None) -> Cell:
    if value is None:
        return EMPTY
    text = f"{value:.{_WORDS[standings.quantity.name].decimals}f}"
    if _is_score(standings):
        text = score_text(result.manifest.metric, value)
    return Cell(text + star(result.manifest.optimistic), value)

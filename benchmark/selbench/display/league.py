"""A comparison in short: the two claims, a league table, and what the protocol changes."""

from collections.abc import Iterator, Sequence

import numpy as np

from selbench.analysis.comparison import PROTOCOL, apart_from, grouped
from selbench.analysis.ranking import rank_methods
from selbench.analysis.result import Result
from selbench.analysis.standings import Standings
from selbench.api.blocks import Cell, Table
from selbench.display.crossing import tally_cell
from selbench.display.formatting import (
    EMPTY,
    OPTIMISTIC,
    capitalised,
    counted,
    number_cell,
    star,
    star_notes,
    starred_title,
)
from selbench.display.quantity_tables import is_powerless
from selbench.display.quantity_words import axis_label, claims, figure_cell, subject
from selbench.display.rank_table import overall_cell

_APART = "Searching better is not generalising better: only the held-out figures speak of new rows."


def claim_sentences(league: Sequence[Standings]) -> Iterator[str]:
    """Say, from the baseline's side, what the tests of each quantity found."""
    tested = [standings for standings in league if any(standings.tally(standings.contrasts))]
    for standings in tested:
        losses, ties, wins = standings.tally(standings.contrasts)
        (better, worse), (_, name) = claims(standings), standings.comparison.baseline or ("", "")
        start = (
            starred_title(capitalised(subject(standings)), standings.comparison.optimistic) + ":"
        )
        if is_powerless(standings):
            yield f"{start} too few runs or splits for any gap to be significant."
            continue
        yield (
            f"{start} {name} {better} than a rival in {wins} of "
            f"{counted(wins + ties + losses, 'comparison')}, and {worse} in {losses}."
        )
    if any(claims(standings)[0] == "searches better" for standings in tested):
        yield _APART


def league_table(league: Sequence[Standings]) -> Table:
    """Return a row for each method: its mean on each quantity, and how its score ranks."""
    first = league[0]
    methods, mark = grouped(first.comparison.results, first.name), star(first.comparison.optimistic)
    columns = [("method", [Cell(f"{name}{mark}") for name in methods])]
    for standings in league:
        label = axis_label(standings) if standings is first else subject(standings)
        label = {"time": "time, s", "subset size": "size"}.get(label, label)
        columns.append((label, [overall_cell(standings, str(name)) for name in methods]))
        if standings is first:
            ranks = standings.ranking.ranks if standings.ranking else {}
            columns.append(("rank", [number_cell(ranks.get(str(name)), 2) for name in methods]))
            columns.append(("w/t/l", [tally_cell(standings.tally(rs)) for rs in methods.values()]))
    columns.append(("stab.", [_stability(results) for results in methods.values()]))
    columns = [(label, cells) for label, cells in columns if any(cell.text for cell in cells)]
    baseline = first.comparison.baseline
    legend = {
        "rank": f"rank: the mean rank by {subject(first)}",
        "w/t/l": f"w/t/l: its significant wins, ties and losses against {baseline and baseline[1]}",
        "stab.": "stab.: Nogueira's stability, where it is defined",
    }
    explained = "; ".join(legend[label] for label, _ in columns if label in legend)
    datasets = {result.dataset for result in first.comparison.results}
    notes = [*star_notes(bool(mark)), *([f"{explained}."] if explained else [])]
    if left_out := {name for s in league if s.ranking for name in s.ranking.left_out}:
        notes.append(f"Some means leave out {', '.join(sorted(left_out))}; see the ranks.")
    title = starred_title(f"Means over {counted(len(datasets), 'data set')}", bool(mark))
    rows = list(zip(*(cells for _, cells in columns), strict=True))
    name = "league-optimistic" if mark else "league"
    return Table(title, [label for label, _ in columns], rows, notes, name=name)


def _stability(results: Sequence[Result]) -> Cell:
    values = [result.stability.value for result in results if result.stability]
    return number_cell(float(np.mean(values)), 2) if values else EMPTY


def protocols_table(honest: Standings, starred: Standings) -> Table | None:
    """Return the methods that ran under both protocols, ranked among themselves under each."""
    by_method = {apart_from(result, *PROTOCOL): result for result in honest.spreads}
    twins = {
        r: by_method[k] for r in starred.spreads if (k := apart_from(r, *PROTOCOL)) in by_method
    }
    sides = [(honest, list(twins.values())), (starred, list(twins))]
    ours, theirs = (
        rank_methods(side.comparison, side.keys, (), {r: side.merit(r) for r in results})
        for side, results in sides
    )
    if ours is None or theirs is None:
        return None
    ranked = [r for r in theirs.results if twins[r] in ours.results]
    if not ranked:
        return None
    rows = []
    for name, results in grouped(ranked, starred.name).items():
        own = [twins[result] for result in results]
        before, after = ours.ranks[honest.name(own[0])], theirs.ranks[str(name)]
        low, high = _mean(honest, own), _mean(starred, results)
        scores = [
            figure_cell(honest, own[0], low),
            figure_cell(starred, results[0], high),
            figure_cell(honest, own[0], high - low),
        ]
        ranks = [number_cell(before, 2), Cell(f"{after:.2f}*", after)]
        moved = Cell(f"{before - after:+.2f}", before - after)
        rows.append([Cell(honest.name(own[0])), *scores, *ranks, moved])
    columns = ["method", "held out", "optimistic", "gap", "rank", "rank*", "places gained"]
    note = "Ranks are mean ranks. Starred figures are ranked only among themselves."
    over = counted(len({result.dataset for result in ranked}), "data set")
    title = f"Both protocols: {axis_label(honest)}, the mean over {over}"
    return Table(title, columns, rows, [OPTIMISTIC, note], name="protocols")


def _mean(standings: Standings, results: Sequence[Result]) -> float:
    return float(np.mean([standings.spreads[result].mean for result in results]))

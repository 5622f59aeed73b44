"""What the searches spent, and where the contest was not fair."""

from collections.abc import Iterator
from typing import Literal

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.effort import Effort, beside_random, gaps, searching
from selbench.api.blocks import Cell, Table
from selbench.display.formatting import counted, number_cell, star, starred_title
from selbench.display.quantity_tables import front_notes, is_powerless

_UNITS = "A call is a subset asked for, even if it was scored before."


def effort_table(league: Comparison) -> Table | None:
    """Return each searching method's mean effort, if there are several or something is amiss."""
    keys, mark = league.method_keys, star(league.optimistic)
    methods = grouped(searching(league), lambda result: league.name(result, keys))
    remarks = list(fairness(league))
    if len(methods) < 2 and not remarks:
        return None
    rows = []
    for name, results in methods.items():
        effort = Effort.of(results)
        # Without the calls, a record cannot tell how its search ended.
        ends = (None, None) if effort.calls is None else (effort.stalled, effort.cut_off)
        counts = (effort.searches, effort.calls, effort.subsets, *ends)
        rows.append([Cell(f"{name}{mark}"), *map(number_cell, counts)])
    notes = [f"Calls and distinct subsets are means for one search. {_UNITS}"]
    if any(not row[2].text for row in rows):
        notes.append("Empty cells: the result was stored without its calls; run it again.")
    columns = ["method", "searches", "calls", "distinct subsets", "stalled", "cut off"]
    return Table(starred_title("Effort", league.optimistic), columns, rows, [*notes, *remarks])


def fairness(league: Comparison) -> Iterator[str]:
    """Say what a reviewer would object to."""
    yield from _unequal(league)
    keys = league.method_keys
    methods = grouped(searching(league), lambda result: league.name(result, keys))
    efforts = {name: Effort.of(results) for name, results in methods.items()}
    if stalled := [f"{n} in {e.stalled} of {e.searches}" for n, e in efforts.items() if e.stalled]:
        yield f"Searches stalled, asking only for subsets that they had seen: {', '.join(stalled)}."
    if cut := [f"{n} in {e.cut_off} of {e.searches}" for n, e in efforts.items() if e.cut_off]:
        yield (
            f"Searches were cut off before their first full step: {', '.join(cut)}. They show "
            "only their starting point; raise the budget."
        )
    yield from _against_random(league)


def _unequal(league: Comparison) -> Iterator[str]:
    """Either budget is fair to all who used it up, so a gap in the other is only reported."""
    calls, subsets = _widest(league, "calls"), _widest(league, "subsets")
    if calls and subsets:
        yield f"Effort was unequal: {calls}. calls=N sets one limit for all."
    elif subsets and Effort.of(searching(league)).calls is None:
        yield f"Effort was unequal: {subsets}."
    elif subsets:
        yield f"Calls were equal, but distinct subsets were unequal: {subsets}."
    elif calls:
        yield f"Distinct subsets were equal, but calls were unequal: {calls}."


def _widest(league: Comparison, unit: Literal["calls", "subsets"]) -> str | None:
    found = list(gaps(league, unit))
    if not found:
        return None
    gap = min(found, key=lambda gap: gap.low / gap.high)
    least, most = (league.name(result, league.series_keys) for result in (gap.least, gap.most))
    more = len(found) - 1
    others = f" (and unequal on {counted(more, 'more data set')})" if more else ""
    return (
        f"on {gap.least.dataset}, {most} had {gap.high:,.0f} {unit} and {least} "
        f"{gap.low:,.0f}{others}"
    )


def _against_random(league: Comparison) -> Iterator[str]:
    standings = beside_random(league)
    if standings is None or not standings.contrasts:
        return
    methods = grouped(standings.contrasts, standings.name)
    if is_powerless(standings) or all(c.p is None for c in standings.contrasts.values()):
        behind = [
            f"{name} in {count} of {len(results)}"
            for name, results in methods.items()
            if (count := sum(standings.contrasts[result].gain <= 0 for result in results))
        ]
        yield "There are too few runs to show that any method beats random search."
        if behind:
            yield f"Comparisons in which a fitness is not even ahead of it: {', '.join(behind)}."
        return
    never, partly = [], []
    for name, results in methods.items():
        if not (wins := standings.tally(results)[0]):
            never.append(str(name))
        elif wins < len(results):
            partly.append(f"{name} in {len(results) - wins} of {len(results)}")
    if never:
        subject = never[0] if len(never) == 1 else f"Each of {', '.join(never)}"
        yield f"{subject} does not beat random search: its fitness is never clearly better."
        yield from front_notes(standings, (r for name in never for r in methods[name]))
    if partly:
        yield f"Comparisons without a clear win over random search's fitness: {', '.join(partly)}."

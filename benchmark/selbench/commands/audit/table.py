"""Auditing every claim in a file of published figures."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from selbench.analysis import claims
from selbench.analysis.comparison import grouped
from selbench.analysis.literature import Published
from selbench.api.blocks import Block, Cell, Paragraph, Report, Shown, Table
from selbench.api.errors import UserError
from selbench.commands.audit.ladder import Ladder, Runs, climb
from selbench.commands.audit.methods import is_about, settings_for
from selbench.commands.audit.pictures import ladder_chart
from selbench.commands.audit.telling import POSSIBILITIES, rung_name, slip_note
from selbench.commands.audit.verdict import Audit, audit_of, reaches
from selbench.display.formatting import (
    metric_name,
    score_text,
    star,
    star_notes,
    starred_title,
    trouble,
)
from selbench.display.published import published_cell
from selbench.plan.experiment import Skipped, likeness
from selbench.store.codec import to_json

_STAND_IN = (
    "The method that ran may only stand in for the published one. The command's words, or a "
    "column of settings in the file, describe it more closely."
)


@dataclass(frozen=True)
class Audits(Shown):
    """Each claim that could be run, with its audit."""

    claims: list[tuple[Published, Audit]]
    skipped: list[Skipped]

    def document(self) -> dict[str, Any]:
        found = [_names(figure, audit) | audit.document() for figure, audit in self.claims]
        return {"claims": found, "skipped": to_json(self.skipped)}

    def records(self) -> list[dict[str, Any]]:
        """Return one flat row for each claim."""
        flat = ("metric", "claim", "mean", "sd", "runs", "verdict", "optimistic")
        return [
            _names(figure, audit)
            | {key: value for key, value in audit.document().items() if key in flat}
            | {"reached_by": _reached(audit), "explanations": "; ".join(audit.explanations)}
            for figure, audit in self.claims
        ]

    def report(self) -> Report:
        return Report("Audit of published figures", self._blocks, self.document, self.records)

    def _blocks(self) -> Iterator[Block]:
        methods = list(dict.fromkeys(audit.experiment for _, audit in self.claims))
        reached = {s for _, audit in self.claims if audit.reached for s in audit.reached.slips}
        notes = [*star_notes(any(a.optimistic for _, a in self.claims)), *slip_note(reached)]
        notes.append(f"The last column has the first rung that reaches it. {POSSIBILITIES}")
        columns = ["claim", "printed", "run", "ours", "it is", "reached by"]
        by_data = grouped(self.claims, lambda pair: pair[0].dataset)
        for number, (dataset, pairs) in enumerate(by_data.items(), 1):
            rows = [_row(f, audit, methods.index(audit.experiment) + 1) for f, audit in pairs]
            yield Table(
                f"Claims on {dataset}", columns, rows, notes if number == len(by_data) else ()
            )
        runs = [[Cell(str(n), n), Cell(words)] for n, words in enumerate(methods, 1)]
        yield Table("What was run", ["run", "settings"], runs)
        yield Paragraph(_STAND_IN)
        for number, (figure, audit) in enumerate(self.claims, 1):
            if audit.reached is not audit.ladder[0]:
                chart = ladder_chart(audit.claim.value, audit.metric, audit.ladder, audit.reached)
                yield replace(chart, name=f"ladder-{number}", title=starred_title(_name(figure)))
        yield from trouble([], self.skipped)


def audit_table(
    figures: Sequence[Published],
    command: Mapping[str, Any],
    stated: Collection[str],
    tries: int | None,
    runs: Runs,
) -> Audits:
    """Claims about one method share its runs. Slips are tried only where a claim needs one."""
    ladders: dict[Hashable, Ladder] = {}
    planned: dict[Published, Ladder] = {}
    reasons: dict[Published, str] = {}
    for figure in figures:
        try:
            if "dataset" in stated and not is_about(figure, command["dataset"]):
                raise UserError("it is about other data than the command gives")
            settings = settings_for(figure, command, stated)
            key = likeness(settings)
            if key not in ladders:
                ladders[key] = Ladder(settings, tries, runs)
            planned[figure] = ladders[key]
        except UserError as error:
            reasons[figure] = str(error)
    runs.compute(experiment for ladder in ladders.values() for experiment in ladder.own)
    reasons |= {f: why for f, ladder in planned.items() if (why := ladder.trouble)}
    planned = {figure: ladder for figure, ladder in planned.items() if figure not in reasons}
    skipped = [Skipped(_name(figure), reasons[figure]) for figure in figures if figure in reasons]
    if not planned:
        raise UserError(f"no claim can be run; {skipped[0].experiment}: {skipped[0].reason}")
    too_high = [
        ladder
        for figure, ladder in planned.items()
        if not reaches(figure.printed, runs.scores(ladder.own, ladder.metric), ladder.metric)
    ]
    climb(too_high, runs)
    return Audits([(f, audit_of(f.printed, one, runs, [])) for f, one in planned.items()], skipped)


def _name(figure: Published) -> str:
    return f"{figure.citation}: {figure.method} on {figure.dataset}"


def _names(figure: Published, audit: Audit) -> dict[str, Any]:
    names = {name: getattr(figure, name) for name in ("citation", "dataset", "method")}
    return names | {"experiment": audit.experiment}


def _reached(audit: Audit) -> str:
    return "nothing" if audit.reached is None else rung_name(audit.reached)


def _row(figure: Published, audit: Audit, run: int) -> list[Cell]:
    mean, sd = float(audit.scores.mean()), claims.spread(audit.scores)
    ours = " ± ".join(score_text(audit.metric, value) for value in (mean, sd))
    metric = "" if audit.metric == "accuracy" else f" ({metric_name(audit.metric)})"
    return [
        Cell(f"{figure.citation}: {figure.method}{metric}"),
        Cell(published_cell(figure).text.partition(" ")[0], figure.printed.value),
        Cell(str(run), run),
        Cell(ours + star(audit.optimistic), mean),
        Cell(audit.verdict),
        Cell(_reached(audit)),
    ]

"""The findings of an audit, worded as possibilities."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from selbench.analysis import claims
from selbench.analysis.claims import Printed, Verdict
from selbench.analysis.result import direction
from selbench.api.arrays import Floats
from selbench.api.blocks import Block, Cell, Heading, Paragraph, Report, Shown, Table
from selbench.commands.audit.histogram import claim_chart
from selbench.display import formatting
from selbench.display.formatting import star, star_notes

# More tries than anyone makes by hand or in a loop over seeds.
_MOST_LUCK = 1000
_PLACES = {
    "exact": "is exactly what every run gives",
    "consistent": "is consistent with the method: within two sd of its runs",
    "above": "is above what the method gives",
    "below": "is below what the method gives",
}


@dataclass(frozen=True, eq=False)
class Slip:
    """An ordinary mistake, the override that makes it, and the scores that it gives."""

    override: str
    words: str
    scores: Floats


@dataclass(frozen=True, eq=False)
class Audit(Shown):
    """`scores` are single runs of the method as described. `possible` tried `test_sizes`."""

    experiment: str
    metric: str
    claim: Printed
    scores: Floats
    test_sizes: list[int]
    possible: bool | None
    slips: list[Slip]
    optimistic: bool

    @property
    def verdict(self) -> Verdict:
        return claims.verdict(self.claim, self.scores)

    @property
    def tries_by_luck(self) -> float:
        return claims.tries_by_luck(self.claim, self.scores, direction(self.metric) > 0)

    @property
    def explanations(self) -> list[str]:
        """The slips that would give the claim. Empty if it needs none."""
        if self.verdict in ("exact", "consistent"):
            return []
        found = [f"{slip.words} ({slip.override})" for slip in self.slips if self._fits(slip)]
        luck = self.tries_by_luck
        if 2 <= luck <= _MOST_LUCK:
            found.append(f"reporting the best of about {luck:,.0f} splits")
        return found

    def document(self) -> dict[str, Any]:
        luck = self.tries_by_luck
        return {
            "claim": self.claim.value,
            "mean": float(self.scores.mean()),
            "sd": claims.spread(self.scores),
            "share_at_or_above": claims.share_at_or_above(self.claim, self.scores),
            "possible": self.possible,
            "verdict": self.verdict,
            "metric": self.metric,
            "optimistic": self.optimistic,
            "runs": len(self.scores),
            "tries_by_luck": luck if math.isfinite(luck) else None,
            "explanations": self.explanations,
            "alternatives": self.records()[1:],
        }

    def records(self) -> list[dict[str, Any]]:
        """Return a flat row for the method as described, and one for each slip."""
        return [
            {
                "reading": slip.words,
                "override": slip.override,
                "mean": float(slip.scores.mean()),
                "sd": claims.spread(slip.scores),
                "runs": len(slip.scores),
                "verdict": claims.verdict(self.claim, slip.scores),
            }
            for slip in (Slip("", "as described" + star(self.optimistic), self.scores), *self.slips)
        ]

    def report(self) -> Report:
        return Report("Audit of a claim", self._blocks, self.document, self.records)

    def _fits(self, slip: Slip) -> bool:
        seen = (
            slip.scores.min() - self.claim.slack
            <= self.claim.value
            <= slip.scores.max() + self.claim.slack
        )
        return seen or claims.verdict(self.claim, slip.scores) in ("exact", "consistent")

    def _blocks(self) -> Iterator[Block]:
        metric, claim = self.metric, f"{self.claim}%" if self.claim.percent else str(self.claim)
        yield Heading(
            f"The claim of {claim} {formatting.metric_name(metric)} {_PLACES[self.verdict]}"
        )
        yield Paragraph(self.experiment)
        rows = [
            [
                Cell(row["reading"]),
                formatting.score_cell(metric, row["mean"]),
                formatting.score_cell(metric, row["sd"]),
                formatting.number_cell(row["runs"]),
                Cell(row["verdict"]),
            ]
            for row in self.records()
        ]
        columns = ["the method", "mean", "sd", "runs", "the claim is"]
        title = "Single runs, in %" if formatting.scale(metric) == 100 else "Single runs"
        yield Table(title, columns, rows, star_notes(self.optimistic))
        yield from map(Paragraph, filter(None, (self._luck(), self._count(), self._causes())))
        near = {
            slip.words: slip.scores for slip in self.slips if self._fits(slip) and self.explanations
        }
        yield claim_chart(self.claim.value, metric, {"as described": self.scores} | near)

    def _luck(self) -> str:
        n, luck = len(self.scores), self.tries_by_luck
        reached = round(n * claims.share_at_or_above(self.claim, self.scores))
        start = f"{reached} of {n} runs were at or above the claim."
        if luck > 1e6:
            return f"{start} No realistic number of tries would reach it by luck."
        return f"{start} Reaching it by luck would take about {float(f'{luck:.2g}'):,g} tries."

    def _count(self) -> str:
        sizes = " or ".join(map(str, self.test_sizes))
        if self.possible is None:
            return (
                "Whether it is a whole count of rows was not checked. That takes an accuracy from "
                "one split of a stated size (protocol.train or test_rows)."
            )
        if self.possible:
            return f"At its printed precision it is possible as a count out of {sizes} rows."
        return f"No count out of {sizes} rows gives it. It may be a misprint, or a mean of runs."

    def _causes(self) -> str:
        if self.verdict in ("exact", "consistent"):
            return ""
        other = "Other data, preparation or settings could also explain it."
        if not self.explanations:
            return f"None of the ordinary slips tried here gives such a figure. {other}"
        causes = ", or from ".join(self.explanations)
        return (
            f"Such a figure could come from {causes}. These are possibilities, not findings. "
            f"{other}"
        )

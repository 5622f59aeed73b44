"""What a paper needs from a study: its tables, figures, methods paragraph and references."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from selbench.analysis.comparison import Comparison, comparison_of, grouped
from selbench.analysis.literature import Literature, Published
from selbench.analysis.outcome import Failure, Outcome
from selbench.api.blocks import Block, Heading, Paragraph, Report, Shown, Table
from selbench.api.errors import listing
from selbench.api.options import values_of
from selbench.commands.study.baseline import find_baseline
from selbench.commands.study.prose import bibliography, methods_paragraph
from selbench.commands.study.regenerate import Recipe
from selbench.commands.study.setup_tables import datasets_table, settings_table
from selbench.display.charts import result_charts
from selbench.display.compared import Compared
from selbench.display.effort import fairness
from selbench.display.formatting import EMPTY, starred_title, trouble
from selbench.display.many_results import counts_table, long_table
from selbench.display.overview import provenance
from selbench.display.published import published_cell
from selbench.display.view import View
from selbench.display.winners import winner_blocks
from selbench.extend.catalogue import catalogue
from selbench.plan.experiment import Experiment

# What a study compares unless it says otherwise.
_USUAL = ("score", "size")


@dataclass(frozen=True)
class Study(Shown):
    """A study's own cells, and nothing else that the store holds."""

    title: str
    experiments: Sequence[Experiment]
    outcome: Outcome
    view: View
    recipe: Recipe | None = None

    def __post_init__(self) -> None:
        baseline = find_baseline(self.experiments, self.view.baseline)
        asked = {"baseline": baseline, "compare": self.view.compare or _USUAL}
        outcome = replace(self.outcome, view=values_of(self.view) | asked)
        object.__setattr__(self, "outcome", outcome)

    @property
    def failures(self) -> list[Failure]:
        return self.outcome.failures

    def report(self) -> Report:
        shown, facts = self._shown, provenance(self._shown.results)
        report = Report(self.title, self._blocks, shown.document, shown.records, facts, self._files)
        return replace(report, predictions=shown.prediction_records, typeset=True)

    def summary(self) -> Report:
        """Return the findings alone."""
        return replace(self.report(), blocks=self._summary)

    @cached_property
    def _shown(self) -> Outcome:
        return self.outcome.with_intervals(self.view.interval)

    @cached_property
    def _labels(self) -> tuple[list[str], list[str]]:
        datasets = dict.fromkeys(str(e.dataset_label) for e in self.experiments)
        return list(datasets), list(dict.fromkeys(str(e.method_label) for e in self.experiments))

    @cached_property
    def _comparison(self) -> Comparison:
        shown = self._shown
        complete = not (shown.failures or shown.skipped)
        return comparison_of(shown.results, shown.view["baseline"], complete)

    @cached_property
    def _compared(self) -> Compared:
        return Compared(self._comparison, self.view.compare or _USUAL, expected=self._labels)

    @cached_property
    def _literature(self) -> Literature:
        return self.view.shown_literature()

    @cached_property
    def _published(self) -> dict[str, Published]:
        """The best published figure for each data set that has one."""
        found: dict[str, Published] = {}
        for result in self.outcome.results:
            for figure in self._literature.on(result.manifest, result.dataset):
                if figure.metric == result.manifest.metric:
                    found.setdefault(result.dataset, figure)
        return found

    @cached_property
    def _parts(self) -> dict[str, list[Block]]:
        """The pieces that also get a file each."""
        if not self.outcome.results:
            return {}
        compared, comparison = self._compared, self._comparison
        means = {name: list(compared.means(name)) for name in compared.names}
        means["score"][0] = self._beside_published(means["score"][0])
        parts: dict[str, list[Block]] = {
            "findings": list(compared.findings()),
            "ranks": [table for name in compared.names for table in compared.ranks(name)],
            "winners": list(winner_blocks(comparison.leagues[0])),
            "protocols": list(compared.protocols()),
            "effort": list(compared.effort()),
            "details": list(self._details()),
            "datasets": [datasets_table(self.outcome.results)],
            "settings": [settings_table(self.experiments)],
            "methods": [Paragraph(methods_paragraph(self.experiments, compared))],
        }
        return parts | {_file(name): [*means[name], *compared.spreads(name)] for name in means}

    def _details(self) -> Iterator[Table]:
        for league in self._comparison.leagues:
            counts = counts_table(league) if "counts" in self.view.show else None
            for table in filter(None, [long_table(league, self.view.show), counts]):
                yield replace(table, title=starred_title(table.title, league.optimistic))

    def _summary(self) -> Iterator[Block]:
        if self.outcome.results:
            yield from self._parts["findings"]
            yield from map(Paragraph, fairness(self._comparison.leagues[0]))
            yield from self._parts["protocols"]
        yield from trouble(self.outcome.failures, self.outcome.skipped)

    def _blocks(self) -> Iterator[Block]:
        if self.outcome.results:
            for heading, blocks in self._sections():
                if blocks:
                    yield from [Heading(heading), *blocks]
        yield from trouble(self.outcome.failures, self.outcome.skipped)

    def _sections(self) -> Iterator[tuple[str, list[Block]]]:
        """The long tables, with a row for each cell, come last."""
        parts, compared, spreads = self._parts, self._compared, []
        yield "Findings", [*parts["findings"], *parts["effort"], *parts["protocols"]]
        for name in compared.names:
            own, count = parts[_file(name)], len(list(compared.means(name)))
            tables, charts = [*own[:count], *compared.ranks(name)], [*compared.charts(name)]
            if name == "score":
                tables += parts["winners"]
            yield compared.heading(name), [*tables, *charts]
            spreads += own[count:]
        yield "More figures", list(result_charts(self._comparison, self._literature))
        yield "Methods", [*parts["methods"], *parts["datasets"], *parts["settings"]]
        yield "Details", [*spreads, *parts["details"]]

    def _files(self) -> dict[str, str | bytes]:
        cited = bibliography(self._literature, self._published.values(), self.experiments)
        tidy = Report(self.title, list, dict, self._shown.comparisons)
        files: dict[str, str | bytes] = {
            "references.bib": cited,
            "comparisons.csv": catalogue().build("format", "csv").render(tidy, False),
        }
        for kind in ("latex", "markdown", "html"):
            chosen = catalogue().build("format", kind)
            for name, blocks in self._parts.items():
                if blocks:
                    piece = Report(f"{self.title}: {name}", blocks.copy, dict, list)
                    files[name + chosen.suffix] = chosen.render(piece, False)
        return files | (self.recipe.written(self.outcome.results) if self.recipe else {})

    def _beside_published(self, table: Table | Paragraph) -> Table | Paragraph:
        if not self._published or not isinstance(table, Table):
            return table
        body = len(table.rows) - table.footer
        rows = [
            [
                *row,
                published_cell(figure)
                if i < body and (figure := self._published.get(row[0].text))
                else EMPTY,
            ]
            for i, row in enumerate(table.rows)
        ]
        sources = grouped(
            self._published.items(),
            lambda item: f"{item[1].citation}, {item[1].method}; protocol: {item[1].protocol_text}",
        )
        cited = (
            f"{listing(name for name, _ in items)}: {source}." for source, items in sources.items()
        )
        note = f"Published: the best on record, not paired with ours. {' '.join(cited)}"
        return replace(
            table, columns=[*table.columns, "published"], rows=rows, notes=[*table.notes, note]
        )


def _file(quantity: str) -> str:
    return "results" if quantity == "score" else quantity

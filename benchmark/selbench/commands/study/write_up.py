"""What a paper needs from a study: its tables, figures, methods paragraph and references."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.literature import Literature, Published, load_literature
from selbench.analysis.outcome import Failure, Outcome
from selbench.analysis.ranking import Ranking, rank_methods
from selbench.api.blocks import Block, Cell, Heading, Paragraph, Report, Shown, Table
from selbench.api.errors import listing
from selbench.commands.study.prose import bibliography, methods_paragraph
from selbench.display import charts
from selbench.display.formatting import EMPTY, number_cell, trouble
from selbench.display.many_results import counts_table, crossed_table, long_table
from selbench.display.overview import provenance
from selbench.display.published import published_cell
from selbench.display.rank_table import ranking_table
from selbench.display.view import View
from selbench.extend.catalogue import catalogue
from selbench.plan.experiment import Experiment, as_overrides


@dataclass(frozen=True)
class Study(Shown):
    """A study's own cells, and nothing else that the store holds."""

    title: str
    experiments: Sequence[Experiment]
    outcome: Outcome
    view: View

    @property
    def failures(self) -> list[Failure]:
        return self.outcome.failures

    def report(self) -> Report:
        shown = self.outcome.with_intervals(self.view.interval)
        facts = provenance(shown.results)
        return Report(self.title, self._blocks, shown.document, shown.records, facts, self._files)

    @cached_property
    def _labels(self) -> tuple[list[str], list[str]]:
        datasets = dict.fromkeys(str(e.dataset_label) for e in self.experiments)
        return list(datasets), list(dict.fromkeys(str(e.method_label) for e in self.experiments))

    @cached_property
    def _comparison(self) -> Comparison:
        results = self.outcome.with_intervals(self.view.interval).results
        failed = self.view.baseline not in {result.method for result in results}
        known = self.view.baseline in self._labels[1]
        return Comparison(results, None if failed and known else self.view.baseline)

    @cached_property
    def _ranking(self) -> Ranking | None:
        return rank_methods(self._comparison, ["method"], self._labels[0])

    @cached_property
    def _literature(self) -> Literature:
        return load_literature(self.view.literature)

    @cached_property
    def _published(self) -> dict[str, Published]:
        """The highest published figure for each data set that has one."""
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
        ranks: list[Block] = [ranking_table(self._ranking)] if self._ranking else []
        counts = counts_table(self._comparison) if "counts" in self.view.show else None
        text = methods_paragraph(self.experiments, self._comparison, self._ranking)
        return {
            "results": [self._results_table()],
            "ranks": ranks,
            "details": [long_table(self._comparison, self.view.show), *filter(None, [counts])],
            "datasets": [self._datasets_table()],
            "settings": [self._settings_table()],
            "methods": [Paragraph(text)],
        }

    def _blocks(self) -> Iterator[Block]:
        for name, blocks in self._parts.items():
            if name == "methods":
                yield Heading("Methods")
            yield from blocks
        yield from trouble(self.outcome.failures, self.outcome.skipped)
        if self._ranking:
            yield from charts.rank_charts(self._ranking)
        yield from charts.result_charts(self._comparison, self._literature)

    def _files(self) -> dict[str, str]:
        files = {"references.bib": bibliography(self._literature, self._published.values())}
        for kind in ("latex", "markdown", "html"):
            chosen = catalogue().build("format", kind)
            for name, blocks in self._parts.items():
                if blocks:
                    piece = Report(f"{self.title}: {name}", blocks.copy, dict, list)
                    files[name + chosen.suffix] = chosen.render(piece, False)
        return files

    def _results_table(self) -> Table:
        table = crossed_table(self._comparison, ["method"], (), self._ranking, self._labels)
        if not self._published:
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
        note = f"Published: the highest on record, not paired with ours. {' '.join(cited)}"
        return replace(
            table, columns=[*table.columns, "published"], rows=rows, notes=[*table.notes, note]
        )

    def _datasets_table(self) -> Table:
        rows, credits = [], []
        for name, data in {r.dataset: r.manifest.data for r in self.outcome.results}.items():
            counts = [data.rows, len(data.features), len(data.classes)]
            largest = 100 * max(data.classes.values()) / data.rows
            rows.append([Cell(name), *map(number_cell, counts), number_cell(largest, 1)])
            if data.credit:
                credits.append(f"{name}: {data.credit}")
        columns = ["data set", "rows", "features", "classes", "largest class, %"]
        return Table("Data sets", columns, rows, credits)

    def _settings_table(self) -> Table:
        """List each method's choices with all their options, and once what all methods share."""
        settings = {}
        for label, alike in grouped(self.experiments, lambda e: e.method_label).items():
            each = [_settings_of(experiment) for experiment in alike]
            settings[str(label)] = {
                k: v for k, v in each[0].items() if all(e.get(k) == v for e in each)
            }
        first = next(iter(settings.values()))
        shared = {k: v for k, v in first.items() if all(s.get(k) == v for s in settings.values())}
        rows = [
            [Cell(label), Cell(" ".join(v for k, v in found.items() if k not in shared))]
            for label, found in settings.items()
        ]
        return Table(
            "Settings",
            ["method", "settings"],
            [*rows, [Cell("all"), Cell(" ".join(shared.values()))]],
            footer=1,
        )


def _settings_of(experiment: Experiment) -> dict[str, str]:
    """Return a short text for each choice with its options, and for each changed setting."""
    options, found = experiment.options(), {}
    for group, choice in experiment.choices.items():
        own = {k.partition(".")[2]: v for k, v in options.items() if k.startswith(f"{group}.")}
        words = as_overrides(
            {key: value for key, value in own.items() if value not in (None, [], {})}
        )
        found[group] = f"{group}={choice.name}" + (f" ({words})" if words else "")
    del found["dataset"]
    changed = experiment.options(changed=True) | {"seed": experiment.settings.seed}
    return {k: as_overrides({k: v}) for k, v in changed.items() if "." not in k} | found

"""`reproduce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from selbench.commands.keywords import execution_of, nested
from selbench.config.schema import check_keys, declared
from selbench.errors import Unavailable, UserError
from selbench.experiments.experiment import Experiment, Skipped, reseeded
from selbench.experiments.loading import load_dataset
from selbench.literature.files import located
from selbench.literature.paper import Paper, known_papers, load_paper, paper_path
from selbench.literature.published import load_literature
from selbench.literature.reproduction import Reproducer, TrialKey, trials_of
from selbench.reports.papers import Reproduction
from selbench.results.outcome import Outcome
from selbench.running.execution import Execution
from selbench.running.runner import Progress, run_experiments

Trials = dict[TrialKey, list[Experiment]]


def reproduce(
    *papers: str | Path, literature: Sequence[Path] = (), **settings: Any
) -> Reproduction:
    """Recompute papers' tables: those named or given as files, or else all that are known.

    `settings` say how to run: `store`, `workers` and so on; `dataset__path` is your copy of data.
    """
    values = nested(settings)
    check_keys(values, ["dataset"], [Execution])
    paths = list(map(Path, literature))
    return reproduce_papers(papers, execution_of(values), paths, None, values.get("dataset"))


def reproduce_papers(
    names: Sequence[str | Path],
    execution: Execution,
    literature: Sequence[Path] = (),
    progress: Progress | None = None,
    dataset: dict[str, Any] | None = None,
) -> Reproduction:
    """A paper whose data is not on this machine is skipped, unless it is the only one."""
    for name in dataset or ():
        if not declared(f"dataset.{name}"):
            raise UserError("a paper fixes its data set; dataset.path=FILE gives your own copy")
    known = load_literature(literature)
    paths = [paper_path(name) for name in names] or list(known_papers().values())
    planned: list[tuple[Paper, Trials]] = []
    skipped = []
    for path in paths:
        paper = load_paper(path, dataset or {})
        try:
            planned.append((paper, _trials(paper, path)))
        except Unavailable as reason:
            if len(paths) == 1:
                raise
            skipped.append(Skipped(paper.key, str(reason)))
    experiments = [e for _, trials in planned for runs in trials.values() for e in runs]
    outcome = Outcome([], [], [], 0, 0)
    if experiments:
        outcome = run_experiments(experiments, execution, (), progress, listed=False, strict=True)
    results = {result.experiment: result for result in outcome.results}
    reproduced = []
    for paper, trials in planned:
        if all(experiment in results for runs in trials.values() for experiment in runs):
            own = {key: [results[e] for e in runs] for key, runs in trials.items()}
            reproduced.append(Reproducer(paper, own, known).reproduced())
    return Reproduction(reproduced, outcome.failures, skipped)


def _trials(paper: Paper, path: Path) -> Trials:
    """Return the single runs of each trial. Raise `Unavailable` if their data is not here."""
    with located(path):
        firsts = {key: paper.experiment(*key) for key in trials_of(paper)}
    sources = (experiment.choices["dataset"] for experiment in firsts.values())
    for source in {repr(source): source for source in sources}.values():
        load_dataset(source)
    return {key: reseeded(e, paper.experiments[key[0]].seeds) for key, e in firsts.items()}

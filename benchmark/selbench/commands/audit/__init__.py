"""audit claim=0.841 [the method, as for a run] [test_rows=N] [tries=N]

Run the method as described many times, and say where the claim falls and what could give it.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from selbench.analysis.claims import is_whole_count, read_printed
from selbench.analysis.literature import is_share
from selbench.analysis.result import Result
from selbench.api.arrays import Floats
from selbench.api.errors import ExperimentFailed
from selbench.api.options import REQUIRED, configure, option, options_of, values_of
from selbench.commands.audit.verdict import Audit, Slip
from selbench.commands.request import Request, output_of, with_data
from selbench.config.schema import experiment_part, part
from selbench.display.formatting import metric_name
from selbench.execution.engines import Execution
from selbench.execution.runner import Progress, run_experiments
from selbench.plan.experiment import Experiment, experiment_from, input_files, reseeded
from selbench.plan.job import Job, Planner
from selbench.plan.wishes import name_and_options, nested

# By default about this many folds run as described, and a third of them if each is a search.
_FOLDS, _FEWEST_TRIES, _MOST_TRIES, _TRIES_OF_A_SLIP = 300, 5, 100, 20
_OTHER_METRICS = ("accuracy", "roc_auc", "balanced_accuracy", "f1", "sensitivity", "specificity")


@dataclass(frozen=True)
class Claim:
    claim: str | float = option(REQUIRED, "the published figure, as printed: 0.841 or 84.1%")
    test_rows: int | None = option(None, "the size of its one test set, if stated", at_least=1)
    tries: int | None = option(
        None, "single runs to make; by default 5 to 100", at_least=2, at_most=10_000
    )


def perform(request: Request) -> Audit:
    values = request.composed([Claim])
    described = experiment_from(experiment_part(values, [Claim]))
    output, execution = output_of(values, input_files([described])), request.execution(values)
    with request.progress() as progress:
        found = _audit(values, _states_train(request), execution, progress)
    request.answer(found.report(), output)
    return found


def audit(X: Any = None, y: Any = None, /, **settings: Any) -> Audit:
    """Audit `claim=` against the method that the other keywords describe, as for `run`."""
    return perform(Request(keywords=with_data(X, y, settings)))


def _states_train(request: Request) -> bool:
    """A default split size is not the claim's."""
    _, options = name_and_options(nested(request.keywords).get("protocol"))
    return "train" in options or any("protocol.train=" in word for word in request.words)


def _audit(
    values: Mapping[str, Any], states_train: bool, execution: Execution, progress: Progress | None
) -> Audit:
    claim = configure(Claim, part(values, Claim))
    settings: dict[str, Any] = experiment_part(values, [Claim]) | {"final_subset": False}
    if experiment_from(settings).settings.metric == "auto":
        settings["metric"] = "accuracy"
    described = experiment_from(settings)
    job = Planner().job(described)
    metric = job.manifest.metric
    printed = read_printed(claim.claim, "claim", share=is_share(metric))
    folds = _FOLDS // (3 if job.method.searches else 1)
    tries = claim.tries or min(max(folds // len(job.manifest.folds), _FEWEST_TRIES), _MOST_TRIES)
    slips = {name: reseeded(e, min(tries, _TRIES_OF_A_SLIP)) for name, e in _slips(settings, job)}
    own = reseeded(described, tries)
    everything = [*own, *(experiment for runs in slips.values() for experiment in runs)]
    outcome = run_experiments(everything, execution, progress=progress, listed=False)
    if outcome.failures:
        raise ExperimentFailed(f"{outcome.failures[0].experiment}: {outcome.failures[0].error}")
    results = {result.experiment: result for result in outcome.results}

    def scores(runs: list[Experiment], name: str) -> Floats:
        return _scores([results[experiment] for experiment in runs if experiment in results], name)

    others = [name for name in _OTHER_METRICS if name != metric and is_share(metric)]
    if job.dataset.n_classes > 2:
        others = [name for name in others if name not in ("sensitivity", "specificity")]
    found = [Slip(*name, scores(runs, metric)) for name, runs in slips.items()]
    found += [Slip(f"metric={n}", f"reporting {metric_name(n)}", scores(own, n)) for n in others]
    sizes = _test_sizes(claim, job, states_train) if metric == "accuracy" else []
    possible = any(is_whole_count(printed, size) for size in sizes) if sizes else None
    usable = [slip for slip in found if len(slip.scores)]
    return Audit(
        str(described),
        metric,
        printed,
        scores(own, metric),
        sizes,
        possible,
        usable,
        job.manifest.optimistic,
    )


def _scores(results: list[Result], metric: str) -> Floats:
    """Return one score for each independent search of each result."""
    found = np.ravel([result.pass_scores(metric).mean(axis=1) for result in results])
    return np.asarray(found[np.isfinite(found)])


def _slips(settings: Mapping[str, Any], job: Job) -> Iterator[tuple[tuple[str, str], Experiment]]:
    """Yield the method with each ordinary mistake in its protocol."""
    if job.manifest.optimistic:
        return
    name = ("protocol=resubstitution", "scoring on the training rows")
    yield name, experiment_from({**settings, "protocol": "resubstitution"})
    protocol = job.experiment.component("protocol")
    cls: type = type(protocol)
    chooses = job.method.prefilter is not None or job.manifest.selector not in ("none", "fixed")
    if "select_on" in options_of(cls) and chooses:
        ways = {"all": "selecting features on all rows"}
        if job.method.searches:
            ways["test"] = "picking the subset by its test score"
        for where, words in ways.items():
            leaky = {"name": cls} | values_of(protocol) | {"select_on": where}
            yield (
                (f"protocol.select_on={where}", words),
                experiment_from({**settings, "protocol": leaky}),
            )


def _test_sizes(claim: Claim, job: Job, states_train: bool) -> list[int]:
    """Return the sizes that the claim's one test set can have had, if the claim tells."""
    if claim.test_rows:
        return [claim.test_rows]
    sizes = [len(unit.split.test) for unit in job.units()]
    rows, share = job.dataset.n_rows, job.manifest.options.get("protocol.train")
    if sizes in ([rows], [1] * rows):
        return [rows]
    if len(sizes) > 1 or (share and not states_train):
        return []
    if share:
        exact = round(rows * (1 - share), 6)
        return sorted({math.floor(exact), math.ceil(exact)} - {0})
    return sizes if job.dataset.given_folds is not None else []

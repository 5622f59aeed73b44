"""`audit`: run a method as described, many times, and see where a claim falls."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from selbench.commands.keywords import execution_of, nested, with_data
from selbench.config.schema import experiment_part, part
from selbench.contracts.arrays import Floats
from selbench.contracts.components import trait
from selbench.contracts.options import REQUIRED, configure, option, options_of, values_of
from selbench.errors import ExperimentFailed
from selbench.experiments.experiment import Experiment, experiment_from, reseeded
from selbench.experiments.job import Job, Planner
from selbench.literature.published import is_share
from selbench.reports.audit import Audit, Slip
from selbench.reports.cells import metric_name
from selbench.results.result import Result
from selbench.running.execution import Execution
from selbench.running.runner import Progress, run_experiments
from selbench.statistics.claims import is_whole_count, read_printed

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


def audit(X: Any = None, y: Any = None, /, **settings: Any) -> Audit:
    """Audit `claim=` against the method that the other keywords describe, as for `run`."""
    values = nested(with_data(X, y, settings))
    protocol = values.get("protocol")
    stated = [f"protocol.{key}" for key in protocol] if isinstance(protocol, Mapping) else []
    return audit_claim(values, stated, execution_of(values))


def audit_claim(
    values: Mapping[str, Any],
    stated: Collection[str],
    execution: Execution,
    progress: Progress | None = None,
) -> Audit:
    """`stated` are the keys that the user gave: a default split size is not the claim's."""
    claim = configure(Claim, part(values, Claim))
    settings: dict[str, Any] = experiment_part(values, [Claim]) | {"final_subset": False}
    if settings.get("metric", "auto") == "auto":
        settings["metric"] = "accuracy"
    described, metric = experiment_from(settings), str(settings["metric"])
    printed = read_printed(claim.claim, "claim", share=is_share(metric))
    job = Planner().job(described)
    folds = _FOLDS // (3 if trait(job.method.selector, "searches") else 1)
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
    sizes = _test_sizes(claim, job, stated) if metric == "accuracy" else []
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
    if "select_on" in options_of(cls) and job.manifest.selector not in ("none", "fixed"):
        ways = {
            "all": "selecting features on all rows",
            "test": "picking the subset by its test score",
        }
        for where, words in list(ways.items())[: 1 + trait(job.method.selector, "searches")]:
            leaky = {"name": cls} | values_of(protocol) | {"select_on": where}
            yield (
                (f"protocol.select_on={where}", words),
                experiment_from({**settings, "protocol": leaky}),
            )


def _test_sizes(claim: Claim, job: Job, stated: Collection[str]) -> list[int]:
    """Return the sizes that the claim's one test set can have had, if the claim tells."""
    if claim.test_rows:
        return [claim.test_rows]
    sizes = [len(unit.split.test) for unit in job.units()]
    rows, share = job.dataset.n_rows, job.manifest.options.get("protocol.train")
    if sizes in ([rows], [1] * rows):
        return [rows]
    if len(sizes) > 1 or (share and "protocol.train" not in stated):
        return []
    if share:
        exact = round(rows * (1 - share), 6)
        return sorted({math.floor(exact), math.ceil(exact)} - {0})
    return sizes if job.dataset.given_folds is not None else []

"""Which interval a metric gets, and which test a pair of results. docs/statistics.md says why."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from selbench.analysis import intervals, paired
from selbench.analysis.intervals import Estimate
from selbench.api.arrays import Floats
from selbench.api.components import trait

if TYPE_CHECKING:
    from selbench.analysis.result import Result

CORRECTED_T = "Nadeau-Bengio corrected paired t-test"
JACKKNIFE_T = "paired jackknife t-test"
GROUPED_T = f"{CORRECTED_T}, no bolder than a jackknife over the groups"
MCNEMAR = "McNemar's exact test"


def estimate(result: "Result", name: str, metric: Any) -> Estimate:
    """Return a metric's mean, and an interval that spans each of those that apply."""
    scores, sample = result.scores(name).mean(axis=0), result.sample
    complete, several = bool(np.isfinite(scores).all()), result.n_splits > 1
    by_folds = result.by_folds(name)
    mean = float(scores.mean() if complete else result.pass_scores(name).mean())
    pooled = several and not complete
    if by_folds and result.textbook:
        return Estimate(mean, *intervals.corrected_interval(scores, result.test_ratio, True))
    if math.isnan(mean) or (metric is not None and sample.is_too_small(trait(metric, "per_row"))):
        return Estimate(mean, math.nan, math.nan, pooled)
    ends: list[float] = []
    if by_folds:
        ends += intervals.corrected_interval(scores, result.test_ratio)
    trials = sample.trials(metric, result.positive)
    if trials is not None:
        reused = several and not by_folds
        ends += intervals.wilson_interval(mean, trials / intervals.REUSE if reused else trials)
    is_plain_share = trials is not None and not trait(metric, "needs_probabilities")
    if metric is not None and (sample.grouped or not (by_folds or is_plain_share)):
        error = intervals.jackknife_error(sample.left_out(metric), widened=several)
        half = intervals.t_quantile(sample.degrees) * error
        ends += [mean - half, mean + half]
    if not ends or np.isnan(ends).any():
        return Estimate(mean, math.nan, math.nan, pooled)
    lowest, highest = trait(metric, "bounds")
    return Estimate(mean, max(min(ends), lowest), min(max(ends), highest), pooled)


def paired_test(
    first: "Result", second: "Result", name: str, metric: Any
) -> tuple[float, str] | None:
    """Return the p of the gap between two results on the same splits, and the test's name."""
    sample = first.sample
    if metric is not None and sample.is_too_small(trait(metric, "per_row")):
        return None
    if name == "accuracy" and first.n_splits == 1 and not sample.grouped:
        ours, theirs = _share_right(first), _share_right(second)
        only = (round(float(ours @ (1 - theirs))), round(float(theirs @ (1 - ours))))
        return paired.mcnemar_test(*only), MCNEMAR
    errors, by_folds = [], first.by_folds(name) and second.by_folds(name)
    if by_folds:
        gaps = first.scores(name).mean(axis=0) - second.scores(name).mean(axis=0)
        if first.textbook or not sample.grouped:
            return paired.corrected_t_test(gaps, first.test_ratio, first.textbook)[1], CORRECTED_T
        errors.append(intervals.corrected_error(gaps, first.test_ratio))
    if metric is None:
        return None
    # Even on one split, two equally good methods give models that differ by their training rows.
    left_out = sample.left_out(metric) - second.sample.left_out(metric)
    errors.append((intervals.jackknife_error(left_out, widened=True), sample.degrees))
    gap = float(first.pass_scores(name).mean() - second.pass_scores(name).mean())
    if not np.isfinite([gap, *left_out]).all():
        return None
    # A few units may agree by luck, so two more are imagined: one that only each method gets.
    trials = sample.trials(metric, first.positive)
    doubt = math.sqrt(2) / trials if trials else 0.0
    p = max(paired.t_test(gap, math.hypot(error, doubt), degrees)[1] for error, degrees in errors)
    return p, GROUPED_T if by_folds else JACKKNIFE_T


def _share_right(result: "Result") -> Floats:
    """Return for each test row the share of the runs that get it right."""
    return np.asarray(np.mean([run.labels[0] == run.truth for run in result.sample.runs], axis=0))

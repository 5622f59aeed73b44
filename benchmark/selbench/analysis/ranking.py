"""Methods ranked over several data sets. A data set is one block, whatever else varies on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from selbench.analysis.comparison import Comparison, grouped
from selbench.analysis.result import Result, direction
from selbench.api.arrays import Floats

# With fewer, Wilcoxon's test cannot reach 5%, and Friedman's approximation is poor.
FEWEST_DATASETS = 6
_CONTEXT = ("dataset", "protocol", "metric", "seed", "version", "date")


@dataclass(frozen=True, eq=False)
class Ranking:
    """`scores` is data sets x methods, higher better. `left_out` gives a reason by data set."""

    methods: list[str]
    scores: Floats
    control: int | None
    left_out: dict[str, str]
    averaged_over: list[str]

    @property
    def testable(self) -> bool:
        return len(self.scores) >= FEWEST_DATASETS


def method_keys(comparison: Comparison) -> list[str]:
    """Return the keys that name a method: the baseline's or the selector's, or else all others."""
    keys = [key for key in comparison.keys if key.partition(".")[0] not in _CONTEXT]
    group = comparison.baseline[0].partition(".")[0] if comparison.baseline else "selector"
    if not any(key.partition(".")[0] == group for key in keys):
        return keys
    other = {"selector": "classifier", "classifier": "selector"}.get(group)
    return [key for key in keys if key.partition(".")[0] != other]


def rank_methods(
    comparison: Comparison, keys: Sequence[str], datasets: Sequence[str] = ()
) -> Ranking | None:
    """Rank the methods that `keys` name. `datasets` were expected, even if they have no result."""
    honest = [r for r in comparison.results if not (r.manifest.optimistic or r.superseded)]
    methods = grouped(honest, lambda result: comparison.name(result, keys))
    blocks = grouped(honest, lambda result: result.manifest.data.fingerprint).values()
    present = {result.dataset for result in honest}
    if len(methods) < 2 or len(present.union(datasets)) < 2:
        return None
    rest = [key for key in comparison.keys if key not in keys and key != "dataset"]
    if comparison.values("date"):
        # Every result then has a version and a date of its own, and only the newest are here.
        rest = [key for key in rest if key not in ("version", "date")]
    rows, left_out = [], {name: "no held-out result" for name in datasets if name not in present}
    for block in blocks:
        if reason := _obstacle(comparison, block, keys, rest, len(methods)):
            left_out[block[0].dataset] = reason
            continue
        cells = grouped(block, lambda result: comparison.name(result, keys))
        sign = direction(block[0].manifest.metric)
        rows.append([sign * np.mean([r.score.mean for r in cells[name]]) for name in methods])
    controls = [i for i, rs in enumerate(methods.values()) if all(map(comparison.is_baseline, rs))]
    scores = np.array(rows).reshape(-1, len(methods))
    control = controls[0] if len(controls) == 1 else None
    return Ranking(list(map(str, methods)), scores, control, left_out, rest)


def _obstacle(
    comparison: Comparison, block: list[Result], keys: Sequence[str], rest: list[str], count: int
) -> str | None:
    apart = [key for key in rest if key.partition(".")[0] in ("protocol", "metric", "version")]
    if len({(comparison.label(r, apart), r.manifest.metric) for r in block}) > 1:
        return "its results differ in protocol, metric or version"
    for results in grouped(block, lambda result: comparison.label(result, rest)).values():
        if len({comparison.name(r, keys) for r in results if not np.isnan(r.score.mean)}) < count:
            return "a method has no result on it"
    return None

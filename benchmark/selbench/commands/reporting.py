"""`report`, and turning any command's answer into text and files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from selbench.config.schema import check_keys, part
from selbench.contracts.options import configure, value_text
from selbench.contracts.report import Report
from selbench.errors import UserError, suggest
from selbench.experiments.experiment import Skipped, as_overrides
from selbench.experiments.manifest import Manifest
from selbench.reports.forecast import forecast_report
from selbench.reports.outcome import outcome_report
from selbench.reports.view import View
from selbench.reports.writing import Output, deliver
from selbench.results.outcome import Outcome
from selbench.results.result import Result, load_result
from selbench.running.forecast import Forecast
from selbench.store.store import Store

_NAMES = ("dataset", "selector", "classifier", "protocol")


def report(store: str | Path = "selbench-results", **filters: Any) -> Outcome:
    """Return the store's results whose names and options match. Nothing is computed.

    A list gives several values that may match: `selector=["ga", "none"]`.
    """
    root = Path(store).expanduser()
    opened = Store(root)
    manifests = list(opened.manifests())
    if not manifests:
        raise UserError(f"there are no experiments in {root}; run one first, or give store=DIR")
    for key, wanted in filters.items():
        manifests = _matching(manifests, key if "." in key else key.replace("__", ".", 1), wanted)
    # The same folds can be listed twice, under options that change nothing about them.
    distinct = {(m.dataset, m.selector, tuple(m.folds)): m for m in manifests}
    results, incomplete = [], []
    for manifest in distinct.values():
        if result := load_result(manifest, opened):
            results.append(result)
            continue
        stored = sum(opened.fold(key) is not None for key in manifest.folds)
        words = as_overrides({key: _facts(manifest)[key] for key in (*_NAMES, *manifest.changed)})
        reason = f"only {stored} of its {len(manifest.folds)} folds are stored; run it again"
        incomplete.append(Skipped(words, reason))
    return Outcome(results, [], incomplete, 0, sum(len(result.folds) for result in results))


def render(answer: Any, format: str = "table", **view: Any) -> str:
    """Return any command's answer as text. `view` takes `baseline`, `columns` and the like."""
    return Output(format).chosen().render(as_report(answer, configure(View, view)), False)


def save(answer: Any, out: str | Path, **options: Any) -> None:
    """Write any command's answer to a file, or in every format and with charts to a folder."""
    check_keys(options, (), [Output, View])
    output = configure(Output, part(options, Output) | {"out": out})
    deliver(as_report(answer, configure(View, part(options, View))), output, folder_by_default=True)


def as_report(answer: Any, view: View) -> Report:
    if isinstance(answer, Result):
        answer = Outcome([answer], [], [], 0, len(answer.folds))
    if isinstance(answer, Outcome):
        return outcome_report(answer, view)
    found: Report = forecast_report(answer) if isinstance(answer, Forecast) else answer.report()
    return found


def _facts(manifest: Manifest) -> dict[str, Any]:
    names = {name: getattr(manifest, name) for name in (*_NAMES, "metric", "version", "optimistic")}
    return manifest.options | names


def _matching(manifests: list[Manifest], key: str, wanted: Any) -> list[Manifest]:
    facts: list[Mapping[str, Any]] = list(map(_facts, manifests))
    known = dict.fromkeys(name for found in facts for name in found)
    if key not in known:
        raise UserError(f'no stored experiment has the option "{key}"; {suggest(key, known)}')
    options = [wanted, *wanted] if isinstance(wanted, list) else [wanted]
    texts = set(map(value_text, options))
    kept = [
        manifest
        for manifest, found in zip(manifests, facts, strict=True)
        # As in a sweep, a component's option applies to the choices that have it.
        if (key not in found and "." in key)
        or value_text(found.get(key)) in texts
        or found.get(key) in options
        or (key == "dataset" and manifest.source in texts)
    ]
    if not kept:
        stored = dict.fromkeys(value_text(found[key]) for found in facts if key in found)
        hint = suggest(value_text(wanted), stored)
        raise UserError(f"no stored experiment matches {key}={value_text(wanted)}; {hint}")
    return kept

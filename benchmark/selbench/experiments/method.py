"""Fitting an experiment's settings to its data set, and checking that the parts go together."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from selbench.contracts.components import Context, Metric, trait
from selbench.contracts.dataset import Dataset
from selbench.contracts.selection import Limits
from selbench.contracts.splits import Split
from selbench.errors import Unfit, UserError, suggest
from selbench.evaluation.estimators import weighs_classes
from selbench.evaluation.fold import Method
from selbench.evaluation.predict import Learner
from selbench.evaluation.scorer import Goal
from selbench.evaluation.seeds import derive_rng
from selbench.experiments.costs import feature_costs
from selbench.experiments.experiment import Experiment
from selbench.experiments.settings import Settings
from selbench.registry.catalogue import catalogue

_SUBSET_OBJECTIVES = ("features", "cost")


def splits_of(experiment: Experiment, dataset: Dataset) -> Iterator[Split]:
    """Yield the protocol's splits. They depend on the seed, the data and the protocol alone."""
    rng = derive_rng("splits", experiment.settings.seed)
    for split in experiment.component("protocol").splits(dataset, rng):
        train, test = (np.asarray(rows) for rows in (split.train, split.test))
        for rows in (train, test):
            whole = rows.ndim == 1 and len(rows) and rows.dtype.kind in "iu"
            if not whole or rows.min() < 0 or rows.max() >= dataset.n_rows:
                raise Unfit(
                    f"protocol={experiment.choices['protocol'].name} must give training and test "
                    f"rows as numbers from 0 to {dataset.n_rows - 1}, at least one of each"
                )
        yield replace(split, train=train.astype(np.int64), test=test.astype(np.int64))


def method_for(experiment: Experiment, dataset: Dataset) -> Method:
    """Return the method, or raise `Unfit` with the reason why it cannot run on this data."""
    settings, choices = experiment.settings, experiment.choices
    selector, classifier = experiment.component("selector"), experiment.component("classifier")
    searcher = choices.get("search_classifier", choices["classifier"])
    goal = _goal(settings, selector, dataset)
    if settings.threshold not in ("auto", "none") and dataset.n_classes != 2:
        raise Unfit(f"threshold needs two classes, and {dataset.name} has {dataset.n_classes}")
    inner = experiment.component("inner")
    tune = settings.threshold == "tuned"
    on_inner = [searcher] * trait(selector, "searches") + [choices["classifier"]] * tune
    for choice in on_inner if trait(inner, "out_of_bag") else ():
        if not trait(choice.component, "out_of_bag"):
            raise Unfit(f"inner=oob needs a forest with bootstrap; use inner=cv for {choice.name}")
    splits = partial(splits_of, experiment, dataset)
    context = Context(
        dataset,
        searcher.component,
        tuple(goal.metrics),
        goal.limits,
        goal.budget,
        goal.costs is not None,
        splits,
    )
    for group, choice in choices.items():
        if hasattr(choice.component, "check") and (group != "inner" or on_inner):
            choice.component.check(context)
    balance = settings.threshold in ("auto", "tuned") and dataset.lopsided
    balance = balance and goal.metric != "accuracy"
    threshold = settings.threshold if isinstance(settings.threshold, float) else None
    learner, searching = (
        Learner(component, balance and not _weighs_itself(component), threshold)
        for component in (classifier, searcher.component)
    )
    always = [name for name, cls in catalogue().of_kind("metric").items() if trait(cls, "always")]
    return Method(
        selector,
        searching,
        inner,
        goal,
        learner,
        tune,
        _metrics(always) | dict(goal.metrics),
        settings.seed,
    )


def _weighs_itself(classifier: Any) -> bool:
    if hasattr(classifier, "class_weight") or hasattr(classifier, "batch"):
        return bool(trait(classifier, "class_weight"))
    return weighs_classes(classifier.build(0))


def _goal(settings: Settings, selector: object, dataset: Dataset) -> Goal:
    metric = settings.metric
    if metric == "auto":
        metric = "balanced_accuracy" if dataset.lopsided else "accuracy"
    objectives = tuple(metric if n == "metric" else n for n in trait(selector, "objectives"))
    known = ["metric", *_SUBSET_OBJECTIVES, *catalogue().of_kind("metric")]
    for name in objectives:
        if name not in known:
            raise UserError(f'selector.objectives has no "{name}"; {suggest(name, known)}')
    if "cost" in objectives and settings.costs is None:
        raise UserError("the objective cost needs costs=FILE, a table of features and their costs")
    return Goal(
        metric,
        _metrics([metric, *(name for name in objectives if name not in _SUBSET_OBJECTIVES)]),
        objectives,
        _limits(settings, dataset),
        None if settings.costs is None else feature_costs(settings.costs, dataset),
        settings.size_weight,
        settings.budget,
        settings.budget_seconds,
        settings.patience,
    )


def _metrics(names: list[str]) -> dict[str, Metric]:
    return {name: catalogue().build("metric", name) for name in names}


def _limits(settings: Settings, dataset: Dataset) -> Limits:
    keep = dataset.mask_of(settings.keep_features)
    most = min(settings.max_features or dataset.n_features, dataset.n_features)
    if settings.min_features > most:
        raise Unfit(f"min_features is {settings.min_features}, but {dataset.name} has only {most}")
    if keep.sum() > most:
        raise Unfit(f"keep_features names {keep.sum()} features, but max_features is {most}")
    return Limits(max(settings.min_features, int(keep.sum())), most, keep)

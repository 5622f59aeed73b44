"""The built-in components. They register through the same hooks as any plugin."""

from collections.abc import Iterable
from pathlib import Path

import selbench_conf
import selbench_data
from selbench import Components, hookimpl
from selbench_plugins.classifiers import kmeans, random_forest, sklearn_forest
from selbench_plugins.datasets import pima, shipped
from selbench_plugins.formats import json, table
from selbench_plugins.metrics import counts, probabilities
from selbench_plugins.protocols import cv, resubstitution, split
from selbench_plugins.rankers import information_gain
from selbench_plugins.selectors import entropy, fixed, ga, none, nsga2


@hookimpl
def selbench_datasets() -> Components:
    return shipped.shipped() | {"pima": pima.Pima}


@hookimpl
def selbench_classifiers() -> Components:
    return {
        "random_forest": random_forest.RandomForest,
        "kmeans": kmeans.KMeans,
        "sklearn_forest": sklearn_forest.SklearnForest,
    }


@hookimpl
def selbench_selectors() -> Components:
    return {
        "entropy_forward": entropy.EntropyForward,
        "entropy_backward": entropy.EntropyBackward,
        "ga": ga.GeneticAlgorithm,
        "nsga2": nsga2.Nsga2,
        "sms_emoa": nsga2.SmsEmoa,
        "nsga3": nsga2.Nsga3,
        "none": none.AllFeatures,
        "fixed": fixed.Fixed,
    }


@hookimpl
def selbench_rankers() -> Components:
    return {
        "information_gain": information_gain.InformationGain,
        "gain_ratio": information_gain.GainRatio,
    }


@hookimpl
def selbench_protocols() -> Components:
    return {
        "cv": cv.Cv,
        "split": split.PercentageSplit,
        "resubstitution": resubstitution.Resubstitution,
    }


@hookimpl
def selbench_inners() -> Components:
    return {
        "cv": cv.InnerCv,
        "split": split.InnerSplit,
        "oob": resubstitution.OutOfBag,
        "resubstitution": resubstitution.InnerResubstitution,
    }


@hookimpl
def selbench_metrics() -> Components:
    return {
        "accuracy": counts.Accuracy,
        "balanced_accuracy": counts.BalancedAccuracy,
        "sensitivity": counts.Sensitivity,
        "specificity": counts.Specificity,
        "precision": counts.Precision,
        "npv": counts.Npv,
        "f1": counts.F1,
        "mcc": counts.Mcc,
        "roc_auc": probabilities.RocAuc,
        "pr_auc": probabilities.PrAuc,
        "log_loss": probabilities.LogLoss,
    }


@hookimpl
def selbench_formats() -> Components:
    return {
        "table": table.TerminalTable,
        "json": json.Json,
    }


@hookimpl
def selbench_literature() -> Iterable[Path]:
    return sorted(Path(selbench_data.__path__[0], "literature").glob("*.yaml"))


@hookimpl
def selbench_papers() -> Iterable[Path]:
    return sorted(Path(selbench_conf.__path__[0], "paper").glob("*.yaml"))

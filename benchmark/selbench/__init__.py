"""Leak-free benchmarks of feature selection and classification on tables.

Everything that a plugin or a script needs is exported here.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from selbench import tables, toolkit
from selbench.api.arrays import Floats, Ints, Mask, Rng
from selbench.api.blocks import Cell, Chart, Format, Heading, Paragraph, Report, Table, printable
from selbench.api.compiling import first_use, kernel, kernel_step
from selbench.api.components import (
    BatchClassifier,
    BatchPredictor,
    Context,
    EstimatorClassifier,
    Metric,
    Model,
    Ranker,
    Resampler,
    Scorer,
    Selector,
    Source,
    Splitter,
)
from selbench.api.dataset import Dataset
from selbench.api.errors import (
    ExperimentFailed,
    Remark,
    Unavailable,
    Unfit,
    UserError,
    listing,
    suggest,
)
from selbench.api.options import REQUIRED, Column, option
from selbench.api.predictions import Predictions
from selbench.api.selection import Limits, SearchOver, Selection
from selbench.api.train_test import PreparedSplit, Split
from selbench.extend.hooks import Components, hookimpl
from selbench.pipeline.prepare import prepare, split_id, training_rows
from selbench.pipeline.wrapped import fit_estimator
from selbench.tables.cells import RawTable
from selbench.tables.files import Reader
from selbench.tables.frames import dataset_of
from selbench.tables.table_options import ReadOptions, TableOptions

if TYPE_CHECKING:
    from selbench.analysis.outcome import Outcome
    from selbench.analysis.result import Result
    from selbench.commands.answers import render, save
    from selbench.commands.audit import audit
    from selbench.commands.describe import describe
    from selbench.commands.plugins import check_plugin, new_plugin, plugins
    from selbench.commands.plugins.checks import plugin_checks
    from selbench.commands.report import report
    from selbench.commands.reproduce import reproduce
    from selbench.commands.run import dry_run, run, sweep
    from selbench.commands.splits import splits
    from selbench.commands.study import study
    from selbench.commands.transformer import FeatureSelector
    from selbench.display.painting import picture
    from selbench.pipeline.records import Fold
    from selbench.plan.manifest import Manifest

# Loaded on first use, so that a plugin or a worker does not pay for them.
_LAZY = {
    "analysis.outcome": ("Outcome",),
    "analysis.result": ("Result",),
    "commands.answers": ("render", "save"),
    "commands.audit": ("audit",),
    "commands.describe": ("describe",),
    "commands.plugins": ("check_plugin", "new_plugin", "plugins"),
    "commands.plugins.checks": ("plugin_checks",),
    "commands.report": ("report",),
    "commands.reproduce": ("reproduce",),
    "commands.run": ("dry_run", "run", "sweep"),
    "commands.splits": ("splits",),
    "commands.study": ("study",),
    "commands.transformer": ("FeatureSelector",),
    "display.painting": ("picture",),
    "pipeline.records": ("Fold",),
    "plan.manifest": ("Manifest",),
}

__all__ = [
    "REQUIRED",
    "BatchClassifier",
    "BatchPredictor",
    "Cell",
    "Chart",
    "Column",
    "Components",
    "Context",
    "Dataset",
    "EstimatorClassifier",
    "ExperimentFailed",
    "FeatureSelector",
    "Floats",
    "Fold",
    "Format",
    "Heading",
    "Ints",
    "Limits",
    "Manifest",
    "Mask",
    "Metric",
    "Model",
    "Outcome",
    "Paragraph",
    "Predictions",
    "PreparedSplit",
    "Ranker",
    "RawTable",
    "ReadOptions",
    "Reader",
    "Remark",
    "Report",
    "Resampler",
    "Result",
    "Rng",
    "Scorer",
    "SearchOver",
    "Selection",
    "Selector",
    "Source",
    "Split",
    "Splitter",
    "Table",
    "TableOptions",
    "Unavailable",
    "Unfit",
    "UserError",
    "audit",
    "check_plugin",
    "dataset_of",
    "describe",
    "dry_run",
    "first_use",
    "fit_estimator",
    "hookimpl",
    "kernel",
    "kernel_step",
    "listing",
    "new_plugin",
    "option",
    "picture",
    "plugin_checks",
    "plugins",
    "prepare",
    "printable",
    "render",
    "report",
    "reproduce",
    "run",
    "save",
    "split_id",
    "splits",
    "study",
    "suggest",
    "sweep",
    "tables",
    "toolkit",
    "training_rows",
]


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"selbench.{module}"), name)
    raise AttributeError(f"module 'selbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

"""Leak-free benchmarks of feature selection and classification on tables.

Everything that a plugin or a script needs is exported here.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from selbench import tables
from selbench.compiling import first_use, kernel, kernel_step
from selbench.contracts.arrays import Floats, Ints, Mask, Rng
from selbench.contracts.components import BatchPredictor, Context, Ranker, Scorer
from selbench.contracts.dataset import MOST_CELLS, Dataset
from selbench.contracts.options import REQUIRED, Column, option
from selbench.contracts.predictions import Predictions
from selbench.contracts.report import Cell, Chart, Heading, Paragraph, Report, Table, printable
from selbench.contracts.selection import Limits, SearchOver, Selection
from selbench.contracts.splits import PreparedSplit, SelectOn, Split
from selbench.errors import (
    ExperimentFailed,
    Remark,
    Unavailable,
    Unfit,
    UserError,
    listing,
    suggest,
)
from selbench.evaluation.estimators import fit_estimator
from selbench.evaluation.prepare import prepare, split_id, training_rows
from selbench.registry.hooks import Components, hookimpl
from selbench.tables.cells import Cells
from selbench.tables.frames import dataset_of
from selbench.tables.options import ReadOptions, TableOptions

if TYPE_CHECKING:
    from selbench.authoring.checks import check_plugin, plugin_checks
    from selbench.authoring.listing import plugins
    from selbench.authoring.scaffold import new_plugin
    from selbench.commands.auditing import audit
    from selbench.commands.describing import describe
    from selbench.commands.exporting import splits
    from selbench.commands.reporting import render, report, save
    from selbench.commands.reproducing import reproduce
    from selbench.commands.running import dry_run, run, sweep
    from selbench.commands.studying import study
    from selbench.commands.transformer import FeatureSelector
    from selbench.reports.painting import picture
    from selbench.results.outcome import Outcome
    from selbench.results.result import Result

# Loaded on first use, so that a plugin or a worker does not pay for them.
_LAZY = {
    "authoring.checks": ("check_plugin", "plugin_checks"),
    "authoring.listing": ("plugins",),
    "authoring.scaffold": ("new_plugin",),
    "commands.auditing": ("audit",),
    "commands.describing": ("describe",),
    "commands.exporting": ("splits",),
    "commands.reporting": ("render", "report", "save"),
    "commands.reproducing": ("reproduce",),
    "commands.running": ("dry_run", "run", "sweep"),
    "commands.studying": ("study",),
    "commands.transformer": ("FeatureSelector",),
    "reports.painting": ("picture",),
    "results.outcome": ("Outcome",),
    "results.result": ("Result",),
}

__all__ = [
    "MOST_CELLS",
    "REQUIRED",
    "BatchPredictor",
    "Cell",
    "Cells",
    "Chart",
    "Column",
    "Components",
    "Context",
    "Dataset",
    "ExperimentFailed",
    "FeatureSelector",
    "Floats",
    "Heading",
    "Ints",
    "Limits",
    "Mask",
    "Outcome",
    "Paragraph",
    "Predictions",
    "PreparedSplit",
    "Ranker",
    "ReadOptions",
    "Remark",
    "Report",
    "Result",
    "Rng",
    "Scorer",
    "SearchOver",
    "SelectOn",
    "Selection",
    "Split",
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
    "training_rows",
]


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"selbench.{module}"), name)
    raise AttributeError(f"module 'selbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

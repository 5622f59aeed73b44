"""What is sent to a worker, and what comes back."""

import importlib
import pickle
import sys
import traceback
from collections.abc import Mapping
from dataclasses import dataclass

from selbench.api.components import offers, trait
from selbench.api.dataset import Dataset
from selbench.api.errors import UserError
from selbench.api.predictions import Predictions
from selbench.extend.discovery import LOOSE_PREFIX
from selbench.pipeline.fold import assess, select
from selbench.pipeline.method import Method
from selbench.pipeline.records import Fold, Search, Trace
from selbench.plan.job import Unit
from selbench.plan.versions import check_same_code


@dataclass(frozen=True, eq=False)
class Task:
    """All that one fold needs. `search` is its selection, if the store has that already."""

    dataset: Dataset
    method: Method
    unit: Unit
    code: Mapping[str, str]
    search: Search | None = None


@dataclass(frozen=True, eq=False)
class Answer:
    """As much as was finished. `searched` is set only if the search ran in this task."""

    searched: tuple[Search, Trace] | None = None
    tested: tuple[Fold, Predictions] | None = None
    error: str | None = None
    details: str = ""

    @property
    def seconds(self) -> float:
        return sum(part[0].seconds for part in (self.searched, self.tested) if part)


def warm_up(method: Method) -> None:
    """Import and compile first, so that neither counts as a fold's time."""
    for component in method.components:
        for module in trait(component, "imports"):
            importlib.import_module(module)
        if offers(component, "build") and not offers(component, "batch"):
            component.build(0)


def compute(task: Task) -> Answer:
    """Do the task in this process."""
    searched = None
    try:
        warm_up(task.method)
        search, unit = task.search, task.unit
        if search is None:
            searched = select(task.dataset, unit.split, task.method, unit.run)
            search = searched[0]
        if unit.fold_key is None:
            return Answer(searched)
        return Answer(searched, assess(task.dataset, unit.split, task.method, search))
    except (Exception, SystemExit) as error:
        return Answer(searched, None, error_line(error), traceback.format_exc())


def compute_pickled(payload: bytes, only_warm_up: bool = False) -> Answer:
    """Do a task that another process sent."""
    try:
        task = pickle.loads(payload)
        check_same_code(task.code)
        if only_warm_up:
            warm_up(task.method)
            return Answer()
    except Exception as error:
        return Answer(error=error_line(error), details=traceback.format_exc())
    return compute(task)


def with_file_names(details: str, method: Method) -> str:
    """Put the loose plugins' files back in a traceback: code sent by value loses its file name."""
    names = (type(component).__module__ for component in method.components)
    files = {str(sys.modules[name].__file__) for name in names if name.startswith(LOOSE_PREFIX)}
    return details.replace("<dynamic-code>", " or ".join(sorted(files))) if files else details


def error_line(error: BaseException) -> str:
    text = str(error).strip().partition("\n")[0]
    return text if isinstance(error, UserError) else f"{type(error).__name__}: {text}"

"""What is sent to a worker, and what comes back."""

import importlib
import pickle
import sys
import traceback
from dataclasses import dataclass, field, replace
from functools import cache

from selbench.api.components import offers, trait
from selbench.api.dataset import Dataset
from selbench.api.errors import UserError
from selbench.api.predictions import Predictions
from selbench.extend.discovery import LOOSE_PREFIX
from selbench.pipeline.fold import assess, select
from selbench.pipeline.method import Method
from selbench.pipeline.records import Fold, Search, Trace
from selbench.plan.job import Unit
from selbench.plan.keys.code import Code
from selbench.plan.keys.inputs import UNKNOWN, Inputs
from selbench.plan.keys.observed import observing, preparing
from selbench.plan.keys.watching import listen
from selbench.plan.versions import check_same_code, library_build

_OTHER_CODE = "a worker's import of your modules differs from what is loaded here"
# The descriptions that this process's own imports have matched. It imports nothing twice.
_CONFIRMED: set[str] = set()
_build_here = cache(library_build)


@dataclass(frozen=True, eq=False)
class Task:
    """All that one fold needs. `search` is its selection, if the store has that already.

    `as_loaded` is set once a worker has found other code in the user's modules than the command
    has loaded. It is the method pickled with that code, or empty if that cannot be done.
    """

    dataset: Dataset
    method: Method
    unit: Unit
    code: Code
    search: Search | None = None
    as_loaded: bytes | None = None


@dataclass(frozen=True, eq=False)
class Answer:
    """As much as was finished. `searched` is set only if the search ran in this task.

    `inputs` are what it read. With `other_code` nothing was done, and the task needs `as_loaded`.
    """

    searched: tuple[Search, Trace] | None = None
    tested: tuple[Fold, Predictions] | None = None
    error: str | None = None
    details: str = ""
    inputs: Inputs = field(default_factory=dict)
    other_code: bool = False

    @property
    def seconds(self) -> float:
        return sum(part[0].seconds for part in (self.searched, self.tested) if part)


def warm_up(method: Method) -> None:
    """Import and compile first, so that neither counts as a fold's time."""
    with preparing():
        for component in method.components:
            for module in trait(component, "imports"):
                importlib.import_module(module)
            if offers(component, "build") and not offers(component, "batch"):
                component.build(0)


def compute(task: Task) -> Answer:
    """Do the task in this process."""
    try:
        warm_up(task.method)
    except (Exception, SystemExit) as error:
        return Answer(error=error_line(error), details=traceback.format_exc())
    with observing(task.code.expected) as inputs:
        answer = _attempt(task)
    return replace(answer, inputs={**inputs, **task.code.doubts})


def _attempt(task: Task) -> Answer:
    searched = None
    try:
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
    listen()
    try:
        task = pickle.loads(payload)
        check_same_code(task.code.versions)
        if task.as_loaded:
            task = replace(task, method=pickle.loads(task.as_loaded))
        same = _has_same_code(task)
        if not same and task.as_loaded is None:
            return Answer(other_code=True)
        if only_warm_up:
            warm_up(task.method)
            return Answer()
    except Exception as error:
        return Answer(error=error_line(error), details=traceback.format_exc())
    answer = compute(task)
    others = [name for name, build in task.code.builds.items() if _build_here(name) != build]
    if same and not others:
        return answer
    reason = f"a worker has another build of {others[0]}" if others else _OTHER_CODE
    return replace(answer, inputs={**answer.inputs, UNKNOWN: reason})


def _has_same_code(task: Task) -> bool:
    code = task.code
    if not code.own or code.doubts or code.description in _CONFIRMED:
        return True
    same = code.describes(task.method)
    if same and task.as_loaded is None:
        _CONFIRMED.add(code.description)
    return same


def with_file_names(details: str, method: Method) -> str:
    """Put the loose plugins' files back in a traceback: code sent by value loses its file name."""
    names = (type(component).__module__ for component in method.components)
    files = {str(sys.modules[name].__file__) for name in names if name.startswith(LOOSE_PREFIX)}
    return details.replace("<dynamic-code>", " or ".join(sorted(files))) if files else details


def error_line(error: BaseException) -> str:
    text = str(error).strip().partition("\n")[0]
    return text if isinstance(error, UserError) else f"{type(error).__name__}: {text}"

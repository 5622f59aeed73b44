"""`study`."""

from pathlib import Path
from typing import Any

from selbench.commands.keywords import execution_of, nested
from selbench.config.composer import Composer
from selbench.config.schema import check_keys, part
from selbench.config.study import load_study
from selbench.contracts.options import configure
from selbench.reports.study import Study
from selbench.reports.view import View
from selbench.running.execution import Execution
from selbench.running.runner import run_experiments


def study(path: str | Path, *overrides: str, **settings: Any) -> Study:
    """Run a study file. `overrides` apply to every cell; `settings` say how to run and show it."""
    given = nested(settings)
    check_keys(given, (), [Execution, View])
    plan = load_study(Path(path).expanduser(), Composer.for_folders(), overrides)
    values = plan.run_wide | given
    view = configure(View, part(values, View))
    return Study(
        plan.title, plan.experiments, run_experiments(plan.experiments, execution_of(values)), view
    )

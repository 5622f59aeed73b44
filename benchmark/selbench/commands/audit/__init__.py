"""audit claim=0.841 [the method, as for a run] [test_rows=N] [tries=N], or audit literature=FILE

Run the method as described many times, and then with ordinary slips. Say where the claim falls and
what could give it. With literature=FILE and no claim, do so for each figure in the file.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from selbench.analysis.claims import read_printed
from selbench.analysis.literature import is_share, load_literature
from selbench.api.errors import ExperimentFailed, UserError
from selbench.api.options import configure, option
from selbench.commands.audit.ladder import Ladder, Runs, climb
from selbench.commands.audit.table import Audits, audit_table
from selbench.commands.audit.verdict import Audit, audit_of
from selbench.commands.request import Request, output_of, with_data
from selbench.config.schema import experiment_part, part
from selbench.display.view import View
from selbench.plan.experiment import experiment_from, input_files
from selbench.plan.job import Job
from selbench.plan.settings import GROUPS, default_choices
from selbench.plan.wishes import dotted, name_and_options, nested


@dataclass(frozen=True)
class Claim:
    claim: str | float | None = option(
        None, "the published figure, as printed: 0.841 or 84.1%; or give literature=FILE"
    )
    test_rows: int | None = option(None, "the size of its one test set, if stated", at_least=1)
    tries: int | None = option(
        None, "single runs to make; by default 5 to 100", at_least=2, at_most=10_000
    )


def perform(request: Request) -> Audit | Audits:
    values = request.composed([Claim])
    settings, claim = experiment_part(values, [Claim]), configure(Claim, part(values, Claim))
    files = configure(View, part(values, View)).literature
    if claim.claim is None and not files:
        raise UserError(
            "give claim=... (the figure as printed: 0.841 or 84.1%), or literature=FILE"
        )
    output = output_of(values, [*input_files([experiment_from(settings)]), *files])
    execution = request.execution(values)
    found: Audit | Audits
    with request.progress() as progress:
        runs = Runs(execution, progress)
        if claim.claim is not None:
            found = _audit(claim.claim, claim, settings, _states_train(request), runs)
        elif figures := [f for f in load_literature(files).figures if f.file in files]:
            found = audit_table(figures, settings, _stated(request, settings), claim.tries, runs)
        else:
            raise UserError(f"{files[0]} has no figures to audit")
    request.answer(found.report(), output)
    return found


def audit(X: Any = None, y: Any = None, /, **settings: Any) -> Any:
    """Audit `claim=` against the method that the other keywords describe, as for `run`.

    Return an `Audit`; or with `literature=` and no claim, `Audits` of each figure in that file.
    """
    return perform(Request(keywords=with_data(X, y, settings)))


def _audit(
    figure: str | float, claim: Claim, settings: Mapping[str, Any], states_train: bool, runs: Runs
) -> Audit:
    ladder = Ladder(settings, claim.tries, runs)
    printed = read_printed(figure, "claim", share=is_share(ladder.metric))
    climb([ladder], runs)
    if ladder.trouble:
        raise ExperimentFailed(f"{ladder.described}: {ladder.trouble}")
    return audit_of(printed, ladder, runs, _test_sizes(claim, ladder.job, states_train))


def _stated(request: Request, settings: Mapping[str, Any]) -> set[str]:
    """Return the groups that the user has set, by a word or through a config file."""
    keys = [word.lstrip("+~").partition("=")[0] for word in request.words]
    given = {key.partition(".")[0] for key in (*keys, *map(dotted, request.keywords))}
    for group in GROUPS.keys() - given:
        if name_and_options(settings.get(group))[0] not in (None, default_choices()[group]):
            given.add(group)
    return given


def _states_train(request: Request) -> bool:
    """A default split size is not the claim's."""
    _, options = name_and_options(nested(request.keywords).get("protocol"))
    return "train" in options or any("protocol.train=" in word for word in request.words)


def _test_sizes(claim: Claim, job: Job, states_train: bool) -> list[int]:
    """Return the sizes that the claim's one test set can have had, if the claim tells."""
    if claim.test_rows:
        return [claim.test_rows]
    sizes = [len(unit.split.test) for unit in job.units()]
    rows, share = job.dataset.n_rows, job.manifest.options.get("protocol.train")
    if sizes in ([rows], [1] * rows):
        return [rows]
    if len(sizes) > 1 or (share and not states_train):
        return []
    if share:
        exact = round(rows * (1 - share), 6)
        return sorted({math.floor(exact), math.ceil(exact)} - {0})
    return sizes if job.dataset.given_folds is not None else []

"""Write docs/options.md from the declared options: python docs/make_options.py"""

from pathlib import Path

import selbench
from selbench.api.options import options_of
from selbench.commands.audit import Claim
from selbench.commands.plugins.listing import options_table
from selbench.commands.report import History
from selbench.commands.study.caution import Consent
from selbench.display.view import View
from selbench.display.writing import Output
from selbench.execution.engines import Dask, Execution
from selbench.extend.catalogue import KINDS, catalogue
from selbench.plan.settings import Settings

GENERAL = {
    "The experiment": Settings,
    "Running": Execution,
    "engine=dask": Dask,
    "Output": Output,
    "The table": View,
    "report": History,
    "study": Consent,
    "audit": Claim,
}


def blocks():
    yield selbench.Heading("General options")
    yield from (options_table(title, cls) for title, cls in GENERAL.items())
    for kind in KINDS:
        entries = [e for e in catalogue().entries if (e.kind, e.origin) == (kind, "selbench")]
        rows = [[selbench.Cell(entry.name), selbench.Cell(entry.summary)] for entry in entries]
        yield selbench.Heading(kind)
        yield selbench.Table("Choices", ["name", "what it is"], rows)
        alike = {}
        for entry in entries:
            if options := options_of(entry.cls):
                alike.setdefault(repr(options), []).append(entry)
        for same in alike.values():
            yield options_table(", ".join(entry.name for entry in same), same[0].cls)


def page():
    body = (
        catalogue()
        .build("format", "markdown")
        .render(selbench.Report("", blocks, dict, list), False)
    )
    return (
        "# Options\n\n`python docs/make_options.py` writes this page. Give a component's option as "
        "`GROUP.OPTION=VALUE`.\n`selbench plugins list NAME` shows the same for any plugin.\n\n"
        + body
    )


if __name__ == "__main__":
    Path(__file__).with_name("options.md").write_text(page(), encoding="utf-8")

"""plugins list [KIND or NAME] | new NAME [kind=selector] | check NAME [OPTION=VALUE ...]

List the components, write a plugin package to start from, or test a component.
"""

from selbench.authoring.listing import plugins
from selbench.authoring.scaffold import new_plugin
from selbench.cli.call import Call
from selbench.cli.terminal import say, show
from selbench.commands.keywords import nested
from selbench.config.schema import check_keys, part
from selbench.contracts.options import configure, options_of
from selbench.errors import UserError
from selbench.registry.catalogue import KINDS
from selbench.reports.writing import Output


def run(call: Call) -> int:
    action, *names = call.names or ["list"]
    values = nested(call.values())
    output, kind = configure(Output, part(values, Output)), values.pop("kind", None)
    if action == "list":
        check_keys(values, (), [Output])
        show(plugins(*names, *filter(None, [kind])).report(), output, call.stdout)
        return 0
    if action not in ("new", "check") or len(names) != 1:
        raise UserError("use: selbench plugins list, plugins new NAME or plugins check NAME")
    if action == "new":
        check_keys(values, ["out"], ())
        root = new_plugin(names[0], kind or "selector", output.out)
        say(f"Wrote {root}. Next: pip install -e ./{root} && selbench plugins check {names[0]}")
        return 0
    from selbench.authoring.checks import check_plugin

    options = {key: value for key, value in values.items() if key not in options_of(Output)}
    for group in options.keys() & KINDS.keys():
        if isinstance(options[group], dict):
            kind, options = group, options.pop(group) | options
    checked = check_plugin(names[0], kind, **options)
    show(checked.report(), output, call.stdout)
    return int(not checked.passed)

"""The command line as Hydra reads it: its flags, a run, or a sweep."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from hydra import version as hydra_version
from hydra._internal.hydra import Hydra
from hydra._internal.utils import get_args_parser
from hydra.core.global_hydra import GlobalHydra

from selbench.cli.call import Call
from selbench.config.composer import user_errors
from selbench.config.schema import experiment_part
from selbench.errors import UserError
from selbench.experiments.experiment import check_options


def dispatch(argv: list[str], stdout: Any, named: Callable[[str, Call, bool], int]) -> int:
    """Return the exit status. `named` runs a command that has a name, or shows its help."""
    with redirect_stdout(stdout), _unchecked_help():
        parser = _parser()
        args = parser.parse_intermixed_args(argv)
    words = list(args.overrides)
    command = words.pop(0) if words and "=" not in words[0] and words[0][:1] != "~" else None
    call = Call(words, stdout, args.config_name or "config", args.config_dir, args.config_path)
    if command is not None:
        if args.multirun or args.cfg or args.info:
            raise UserError(f"{command} takes neither -m, --cfg nor --info")
        return named(command, call, args.help)
    hydra_version.setbase("1.3")
    hydra = Hydra("selbench", call.composer.loader)
    GlobalHydra.instance().initialize(hydra)
    try:
        with user_errors():
            if args.shell_completion or args.help or args.hydra_help or args.cfg or args.info:
                with redirect_stdout(stdout):
                    _inform(hydra, call, parser, args)
                return 0
            return _run(hydra, call, args.multirun)
    finally:
        GlobalHydra.instance().clear()


def _run(hydra: Hydra, call: Call, multirun: bool) -> int:
    from selbench.cli.app import App

    app, composer, words = App(call.stdout), call.composer, call.words
    # Only a preset or the user's own configs can ask for a sweep, and asking takes a while.
    presets = call.config_dir or call.config_path or any(word.startswith("+") for word in words)
    if multirun or "hydra.mode=MULTIRUN" in words or (presets and composer.asks_for_a_sweep(words)):
        words = [*composer.normalised(words, sweeping=True), "hydra.mode=MULTIRUN"]
        hydra.multirun(call.config_name, app, words, with_log_configuration=False)
    else:
        hydra.run(call.config_name, app, composer.single(words), with_log_configuration=False)
    return app.status


def _inform(hydra: Hydra, call: Call, parser: argparse.ArgumentParser, args: Any) -> None:
    if args.shell_completion:
        with _unchecked_help():
            hydra.shell_completion(call.config_name, call.words)
        return
    args.overrides = words = call.composer.single(call.words)
    if args.help:
        hydra.app_help(call.config_name, parser, args)
    elif args.hydra_help:
        hydra.hydra_help(call.config_name, parser, args)
    elif args.info:
        hydra.show_info(args.info, call.config_name, words)
    else:
        check_options(experiment_part(call.composed()))
        hydra.show_cfg(call.config_name, words, args.cfg, args.package, args.resolve)


@contextmanager
def _unchecked_help() -> Iterator[None]:
    """Python 3.14 checks help texts, and chokes on the lazy one in each parser that Hydra makes."""
    parsers: Any = argparse.ArgumentParser
    check = getattr(parsers, "_check_help", None)
    parsers._check_help = lambda *_: None
    try:
        yield
    finally:
        parsers._check_help = check


def _parser() -> argparse.ArgumentParser:
    parser = get_args_parser()
    parser.prog, parser.usage = "selbench", "selbench [COMMAND] [-m] [KEY=VALUE ...] (see --help)"
    for action in parser._actions:
        if isinstance(action, argparse._VersionAction):
            from importlib.metadata import version

            action.version = f"selbench {version('selbench')}"
    return parser

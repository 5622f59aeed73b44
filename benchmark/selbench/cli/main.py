"""The entry point: read the arguments, run a command, and turn errors into exit statuses."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from hydra import version as hydra_version
from hydra._internal.hydra import Hydra
from hydra._internal.utils import get_args_parser
from hydra.core.global_hydra import GlobalHydra
from hydra.types import RunMode

from selbench.cli.app import App
from selbench.cli.subcommands import COMMANDS, Call
from selbench.cli.terminal import USERS_ERRORS, MessageHandler, complain, say
from selbench.config.composer import Composer, search_path, user_errors
from selbench.config.schema import experiment_part
from selbench.errors import UserError, suggest
from selbench.experiments.experiment import check_options


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0, or 1 if an experiment failed, or 2 for bad input."""
    stdout, log, handler = sys.stdout, logging.getLogger("selbench"), MessageHandler()
    if argv is None:
        _own_the_process()
    log.addHandler(handler)
    try:
        # What a plugin prints must not end up among the results.
        with redirect_stdout(sys.stderr):
            return _dispatch(sys.argv[1:] if argv is None else list(argv), stdout)
    except USERS_ERRORS as error:
        return complain(error)
    except KeyboardInterrupt:
        say("selbench: interrupted. The same command goes on from the finished folds.")
        return 130
    finally:
        log.removeHandler(handler)
        GlobalHydra.instance().clear()


def _own_the_process() -> None:
    # Helper processes must not import from the current folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    # A batch system ends a job with SIGTERM. It should stop the workers as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stream: Any = sys.stdout
    stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _dispatch(argv: list[str], stdout: Any) -> int:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    words, config_name = list(args.overrides), args.config_name or "config"
    hydra_version.setbase("1.3")
    hydra = Hydra.create_main_hydra2("selbench", search_path(args.config_dir, args.config_path))
    composer = Composer(hydra.config_loader, config_name)
    if args.shell_completion:
        with redirect_stdout(stdout):
            hydra.shell_completion(config_name, words)
        return 0
    if words and "=" not in words[0] and not words[0].startswith("~"):
        name = words.pop(0)
        if name not in COMMANDS:
            raise UserError(f'there is no command "{name}"; {suggest(name, COMMANDS)}')
        if args.help:
            print(f"selbench {COMMANDS[name].__doc__}", file=stdout)
            return 0
        if args.multirun or args.cfg or args.info:
            raise UserError(f"{name} takes neither -m, --cfg nor --info")
        return COMMANDS[name](Call(words, composer, stdout))
    sweeping = args.multirun or _asks_for_a_sweep(words, composer)
    args.overrides = words = (
        composer.normalised(words, True) if sweeping else composer.single(words)
    )
    if args.help or args.hydra_help or args.cfg or args.info:
        with redirect_stdout(stdout), user_errors():
            _inform(hydra, config_name, parser, args, composer)
        return 0
    app = App(stdout)
    with user_errors():
        if sweeping:
            hydra.multirun(
                config_name, app, [*words, "hydra.mode=MULTIRUN"], with_log_configuration=False
            )
        else:
            hydra.run(config_name, app, words, with_log_configuration=False)
    return app.status


def _asks_for_a_sweep(words: list[str], composer: Composer) -> bool:
    """Say whether `hydra.mode` is MULTIRUN, on the command line or in a config file."""
    if "hydra.mode=MULTIRUN" in words:
        return True
    words = composer.normalised(words, sweeping=True)
    single = [word for word in words if not word.startswith("++") and not composer.sweeps([word])]
    about_hydra = composer.compose(single)["hydra"] or {}
    return about_hydra.get("mode") in ("MULTIRUN", RunMode.MULTIRUN)


def _inform(hydra: Hydra, config_name: str, parser: Any, args: Any, composer: Composer) -> None:
    if args.help:
        hydra.app_help(config_name, parser, args)
    elif args.hydra_help:
        hydra.hydra_help(config_name, parser, args)
    elif args.info:
        hydra.show_info(args.info, config_name, args.overrides)
    else:
        values = composer.compose(args.overrides)
        del values["hydra"]
        check_options(experiment_part(values))
        hydra.show_cfg(config_name, args.overrides, args.cfg, args.package, args.resolve)


def _parser() -> argparse.ArgumentParser:
    """Return Hydra's parser. Python 3.14 checks help texts, and chokes on Hydra's lazy one."""
    check = getattr(argparse.ArgumentParser, "_check_help", None)
    try:
        argparse.ArgumentParser._check_help = lambda *_: None  # type: ignore[attr-defined]
        parser = get_args_parser()
    finally:
        argparse.ArgumentParser._check_help = check  # type: ignore[attr-defined]
    parser.prog, parser.usage = "selbench", "selbench [COMMAND] [-m] [KEY=VALUE ...] (see --help)"
    for action in parser._actions:
        if isinstance(action, argparse._VersionAction):
            from importlib.metadata import version

            action.version = f"selbench {version('selbench')}"
    return parser

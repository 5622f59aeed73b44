"""The command line as Hydra reads it: its flags, a run, or a sweep."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from hydra import version as hydra_version
from hydra._internal.hydra import Hydra
from hydra._internal.utils import get_args_parser
from hydra.core.global_hydra import GlobalHydra

from selbench.api.errors import UserError
from selbench.config.composer import Composer, user_errors
from selbench.config.schema import Folders, experiment_part
from selbench.config.sweeping import HydraTask, Runner
from selbench.plan.experiment import check_options


class CommandLine:
    """`command` is None for a run or a sweep. `words` are the other arguments, flags aside."""

    def __init__(self, argv: list[str], stdout: Any) -> None:
        with redirect_stdout(stdout), _unchecked_help():
            self._parser = _parser()
            self._flags = flags = self._parser.parse_intermixed_args(argv)
        self._stdout, self.words = stdout, list(flags.overrides)
        is_named = self.words and "=" not in self.words[0] and not self.words[0].startswith("~")
        self.command = self.words.pop(0) if is_named else None
        self.folders = Folders(flags.config_dir, flags.config_path, flags.config_name or "config")
        self.wants_help = bool(flags.help)
        if self.command is not None and (flags.multirun or flags.cfg or flags.info):
            raise UserError(f"{self.command} takes neither -m, --cfg nor --info")

    def run(self, runner: Runner) -> None:
        """Compose the jobs and hand them to `runner`, or show what one of the flags asks for."""
        flags, composer = self._flags, Composer.for_folders(self.folders)
        hydra_version.setbase("1.3")
        hydra = Hydra("selbench", composer.loader)
        GlobalHydra.instance().initialize(hydra)
        informs = (
            flags.shell_completion or flags.help or flags.hydra_help or flags.cfg or flags.info
        )
        try:
            with user_errors():
                if informs:
                    with redirect_stdout(self._stdout):
                        self._inform(hydra, composer)
                else:
                    self._start(hydra, composer, HydraTask(runner))
        finally:
            GlobalHydra.instance().clear()

    def _start(self, hydra: Hydra, composer: Composer, task: HydraTask) -> None:
        words, folders = self.words, self.folders
        # Only a preset or the user's own configs can ask for a sweep, and asking takes a while.
        presets = folders.config_dir or folders.config_path or any(w[:1] == "+" for w in words)
        is_sweep = self._flags.multirun or "hydra.mode=MULTIRUN" in words
        if is_sweep or (presets and composer.asks_for_a_sweep(words)):
            words = [*composer.normalised(words, sweeping=True), "hydra.mode=MULTIRUN"]
            hydra.multirun(folders.config_name, task, words, with_log_configuration=False)
        else:
            words = composer.single(words)
            hydra.run(folders.config_name, task, words, with_log_configuration=False)

    def _inform(self, hydra: Hydra, composer: Composer) -> None:
        flags, name = self._flags, self.folders.config_name
        if flags.shell_completion:
            with _unchecked_help():
                hydra.shell_completion(name, self.words)
            return
        flags.overrides = words = composer.single(self.words)
        if flags.help:
            hydra.app_help(name, self._parser, flags)
        elif flags.hydra_help:
            hydra.hydra_help(name, self._parser, flags)
        elif flags.info:
            hydra.show_info(flags.info, name, words)
        else:
            check_options(experiment_part(composer.compose(words)))
            hydra.show_cfg(name, words, flags.cfg, flags.package, flags.resolve)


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

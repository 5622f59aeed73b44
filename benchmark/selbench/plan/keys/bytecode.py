"""What compiled code does and what it refers to, without its comments, docstrings and layout."""

import dis
import inspect
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import resolve_name
from itertools import takewhile
from types import CodeType
from typing import Any

from selbench.plan.versions import digest

# A module, and the one name that is taken from it, or "" for all of it.
Import = tuple[str, str]

_IDLE = ("NOP", "EXTENDED_ARG", "RESUME", "NOT_TAKEN")
_LAYOUT = ("__doc__", "__firstlineno__")
_JUMPS = frozenset((*dis.hasjrel, *dis.hasjabs))


@dataclass(frozen=True)
class Reading:
    """A piece of code, with the functions and classes that are written inside it.

    `chains` are the globals that it loads, each with the attributes that it then takes.
    `names` has every global and attribute, and `texts` every constant string.
    """

    digest: str
    chains: tuple[tuple[str, ...], ...]
    names: frozenset[str]
    texts: frozenset[str]
    relative_imports: frozenset[Import]

    def imports(self, package: str | None) -> Iterator[Import]:
        """Yield what it imports, if it is part of `package`."""
        for module, name in self.relative_imports:
            if not module.startswith("."):
                yield module, name
            elif package and len(module) - len(module.lstrip(".")) <= package.count(".") + 1:
                yield resolve_name(module, package), name


@lru_cache(maxsize=4096)
def read_code(code: CodeType) -> Reading:
    steps = _steps(code)
    constants = [code.co_consts[s.arg or 0] for s in steps if s.opcode in dis.hasconst]
    inner = [read_code(constant) for constant in constants if isinstance(constant, CodeType)]
    return Reading(
        digest(_listing(code, steps)),
        tuple(sorted({*_chains(steps)}.union(*(part.chains for part in inner)))),
        frozenset(code.co_names).union(*(part.names for part in inner)),
        frozenset(_texts(tuple(constants))).union(*(part.texts for part in inner)),
        frozenset(_imports(steps)).union(*(part.relative_imports for part in inner)),
    )


def _steps(code: CodeType) -> list[dis.Instruction]:
    steps: list[dis.Instruction] = []
    for step in dis.get_instructions(code):
        sets_layout = step.opname == "STORE_NAME" and step.argval in _LAYOUT
        if sets_layout and steps[-1].opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
            steps.pop()
        elif step.opname not in _IDLE:
            steps.append(step)
    return steps


def _listing(code: CodeType, steps: list[dis.Instruction]) -> list[Any]:
    """A docstring shifts every offset and every constant's number, so neither is used."""
    offsets = [step.offset for step in steps]

    def argument(step: dis.Instruction) -> Any:
        if step.opcode in dis.hasconst:
            return _constant(code.co_consts[step.arg or 0])
        if step.opcode in _JUMPS:
            return bisect_left(offsets, step.argval)
        return step.argrepr or step.arg

    handlers = [
        [*(bisect_left(offsets, at) for at in (entry.start, entry.end, entry.target)), entry.depth]
        for entry in dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
    ]
    counts = [code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount]
    stars = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    return [counts, stars, code.co_varnames, handlers, [[s.opname, argument(s)] for s in steps]]


def _constant(value: Any) -> Any:
    if isinstance(value, CodeType):
        return read_code(value).digest
    if isinstance(value, tuple):
        return list(map(_constant, value))
    if isinstance(value, frozenset):
        return {"set": sorted(str(_constant(item)) for item in value)}
    return repr(value)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | frozenset):
        for item in value:
            yield from _texts(item)


def _chains(steps: list[dis.Instruction]) -> Iterator[tuple[str, ...]]:
    for place, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            later = (steps[i] for i in range(place + 1, len(steps)))
            taken = takewhile(lambda s: s.opname in ("LOAD_ATTR", "LOAD_METHOD"), later)
            yield step.argval, *(attribute.argval for attribute in taken)


def _imports(steps: list[dis.Instruction]) -> Iterator[Import]:
    for place, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            level, names = steps[place - 2].argval, steps[place - 1].argval
            module = "." * level + step.argval
            if names:
                yield from ((module, "" if name == "*" else name) for name in names)
            else:
                yield from ((module, ""), (module.partition(".")[0], ""))
